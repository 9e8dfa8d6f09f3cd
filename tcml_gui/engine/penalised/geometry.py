"""Two coefficients under a budget: where the error ellipse touches the diamond or the disc (Figure 9.18)."""

from dataclasses import dataclass

import numpy as np

from tcml_gui.engine.base import Array, directions

_CORNERS = np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1]])


@dataclass(frozen=True)
class Budget:
    """The b with ``alpha |b|_1 + (1 - alpha) |b|^2`` no larger than it is at (reach, 0)."""

    alpha: float
    reach: float

    def cost(self, b: Array) -> float:
        return float(self.alpha * np.abs(b).sum() + (1 - self.alpha) * (b @ b))

    @property
    def allowed(self) -> float:
        return self.cost(np.array([self.reach, 0]))

    def edge(self, quarters: Array) -> Array:
        """Return the points of the edge at angles in quarter turns, so that corners are whole numbers."""
        rays = directions(quarters * np.pi / 2).round(14)
        linear = self.alpha * np.abs(rays).sum(axis=1)
        radius = 2 * self.allowed / (linear + np.sqrt(linear**2 + 4 * (1 - self.alpha) * self.allowed))
        return np.asarray(rays * radius[:, None] + 0.0)

    def nearest(self, best: Array, gram: Array) -> Array:
        """Return the allowed b with the least error ``(b - best)' gram (b - best)``."""
        if self.cost(best) <= self.allowed:
            return best
        centre = 0.0
        for spacing in (2.0**-7, 2.0**-15, 2.0**-23):  # binary fractions hit the corners exactly
            quarters = centre + spacing * np.arange(-256, 257)
            gap = self.edge(quarters) - best
            centre = quarters[np.argmin(np.vecdot(gap @ gram, gap))]
        return np.asarray(self.edge(np.array([centre]))[0])

    def normal_cones(self, gram: Array) -> tuple[Array, Array]:
        """Return the corners (4, 2) and the rays (4, 2, 2) between which each corner is the answer.

        There the error's downhill direction lies between the normals of the two edges that meet.
        """
        outward = (self.alpha + 2 * (1 - self.alpha) * self.reach) * _CORNERS
        sideways = self.alpha * np.roll(_CORNERS, 1, axis=0)
        rays = np.stack([outward + sideways, outward - sideways], axis=1) @ np.linalg.inv(gram)
        return self.reach * _CORNERS, rays / np.linalg.norm(rays, axis=2, keepdims=True)
