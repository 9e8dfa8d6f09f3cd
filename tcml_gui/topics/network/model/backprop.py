"""Back-propagation of one example through a network that is small enough to follow by hand."""

from typing import NamedTuple

import numpy as np

from tcml_gui.core.results.result import Result, costly, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.networks.multilayer import ACTIVATIONS, ForwardPass, Multilayer
from tcml_gui.engine.networks.training import LOSSES, NetworkError, finite_differences, relative_error
from tcml_gui.topics.network.params import DIFFERENCE_STEPS, Params

PHASES = (
    "the input",
    "forward: layer 1",
    "forward: layer 2",
    "forward: the output",
    "backward: the output",
    "backward: layer 2",
    "backward: layer 1",
    "the gradient",
)
CHECKED_STEPS = np.geomspace(*DIFFERENCE_STEPS, 37)


class Connection(NamedTuple):
    """Where a weight lies. All count from 0, and a bias comes after the last source."""

    layer: int
    source: int
    unit: int


class Backprop(Result[Params]):
    """Both passes, and their check by finite differences."""

    @stage
    def network(self) -> Multilayer:
        return Multilayer(2, (2, 2), ACTIVATIONS[self.p.activation])

    @stage
    def connections(self) -> list[Connection]:
        sizes = self.network.sizes
        return [Connection(k, *pair) for k in range(3) for pair in np.ndindex(sizes[k] + 1, sizes[k + 1])]

    @property
    def chosen(self) -> Connection:
        return self.connections[self.p.weight - 1]

    @stage
    def w(self) -> Array:
        return np.array(self.p.weights)

    @stage
    def error(self) -> NetworkError:
        return NetworkError(
            self.network, LOSSES["squared"], np.array([self.p.example]), np.array([self.p.target])
        )

    @stage
    def forward(self) -> ForwardPass:
        return self.network.forward(self.w, self.error.x)

    @stage
    def deltas(self) -> list[Array]:
        return [
            delta[0] for delta in self.network.backward(self.forward, self.forward.output - self.p.target)
        ]

    @stage
    def gradient(self) -> Array:
        return self.error.gradient(self.w)

    @property
    def chosen_input(self) -> float:
        """The activation that the chosen weight multiplies, which is 1 for a bias."""
        return float(np.append(self.forward.activations[self.chosen.layer], 1)[self.chosen.source])

    def errors_along(self, values: Array) -> Array:
        """Return R with the chosen weight set to each value."""
        weights = np.tile(self.w, (len(values), 1))
        weights[:, self.p.weight - 1] = values
        return self.error.loss.value(self.network.forward(weights, self.error.x).output[:, 0], self.error.y)

    def mismatch(self, step: float) -> float:
        return relative_error(self.gradient, finite_differences(self.error, self.w, step))

    def mismatches_at(self, steps: Array) -> Array:
        return np.array([self.mismatch(step) for step in steps])

    @costly()
    def mismatches(self) -> Array:
        return self.mismatches_at(CHECKED_STEPS)

    def crosses_a_corner(self, step: float) -> bool:
        """Tell whether a change of one weight by ±step switches a ReLU on or off."""
        if self.p.activation != "relu":
            return False
        shifts = step * np.vstack([np.eye(len(self.w)), -np.eye(len(self.w))])
        shifted = self.network.forward(self.w + shifts, self.error.x).activations
        return any(np.any((a > 0) != (b > 0)) for a, b in zip(shifted, self.forward.activations, strict=True))

    @readout("Output g")
    def network_output(self) -> float:
        """The result of the forward pass."""
        return float(self.forward.output[0])

    @readout("Error R", Role.ESTIMATE)
    def example_error(self) -> float:
        """½ (g − y)² for this one example."""
        return self.error.value(self.w)

    @readout("∂R/∂w", Role.TRUTH)
    def weight_gradient(self) -> float:
        """For the chosen weight, by back-propagation."""
        return float(self.gradient[self.p.weight - 1])

    @readout("Relative error", Role.EXPERIMENT, digits=2)
    def gradient_error(self) -> float:
        """‖a − b‖ / (‖a‖ + ‖b‖), for the gradients by back-propagation and by central differences."""
        return self.mismatch(self.p.difference_step)

    @notice("backprop")
    def table_unused(self) -> str | None:
        if self.p.origin is None:
            return None
        return "This view follows one example through a small fixed network, so it leaves the table aside."

    @notice("backprop")
    def corner_remark(self) -> str | None:
        if self.crosses_a_corner(self.p.difference_step):
            return "A step of size h crosses the corner of a ReLU, where R has no derivative. There the check can fail."
        return None
