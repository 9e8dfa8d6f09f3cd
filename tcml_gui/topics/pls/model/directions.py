"""Three directions through one set of points."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine import latent
from tcml_gui.engine.base import Array
from tcml_gui.engine.first_directions import first_angles, least_squares_slopes, projection_objectives
from tcml_gui.engine.penalised.scaling import standardise
from tcml_gui.topics._shared.table_design import POINTS, TableDesign
from tcml_gui.topics.pls.model.responses import ResponseColumns
from tcml_gui.topics.pls.params import Params

ANGLES = np.linspace(0, 180, 181)


class FirstDirections(Result[Params]):
    """The directions of PCA, PLS and CCA through one set of points."""

    data = Part(TableDesign)
    responses = Part(ResponseColumns)

    @stage
    def point_names(self) -> tuple[str, str, str]:
        """Name the two predictors and the response."""
        if not self.p.from_table:
            return "x₁", "x₂", "y"
        numeric, asked = set(self.table.numeric_names), (self.p.first, self.p.second)
        spare = (name for name in self.data.design.predictors if name in numeric and name not in asked)
        first, second = (name if name in numeric else next(spare, None) for name in asked)
        if first is None or second is None:
            raise Unavailable("A cloud needs two predictors that are numbers. The other views take any.")
        return first, second, self.responses.response_names[0]

    @notice("directions")
    def about_the_cloud(self) -> str | None:
        if not self.p.from_table or self.p.points is not None:
            return None
        sampled = (
            f" A random {POINTS} of {self.data.design.n:,} rows are used."
            if self.data.design.n > POINTS
            else ""
        )
        return f"Standardised columns of {self.table.name}, whose true β is unknown.{sampled}"

    @stage
    def points(self) -> Array:
        p = self.p
        if p.points is not None:
            return np.reshape(p.points, (-1, 3))
        if p.from_table:
            columns = [
                self.table.numbers(name)[self.data.design.rows[self.data.rows]]
                for name in self.point_names[:2]
            ]
            rows = np.column_stack([*columns, self.responses.Y[self.data.rows, 0]])
            rows = rows[np.isfinite(rows).all(axis=1)]
            return standardise(rows)[0] if len(rows) else rows
        variances, axes = np.linalg.eigh(p.covariance)
        root = axes * np.sqrt(variances) @ axes.T  # the symmetric root moves the points smoothly
        return latent.signal_cloud(root, np.array(p.signal), p.noise, p.samples, p.seed)

    @stage
    def slopes(self) -> Array:
        """Those that give an added point its response: the true ones, or for a table the fitted ones."""
        if self.p.from_table and len(self.points):
            return least_squares_slopes(self.points[:, :2], self.points[:, 2])
        return np.array(self.p.signal)

    @stage
    def centred(self) -> tuple[Array, Array]:
        if len(self.points) >= 3:
            centred = self.points - self.points.mean(axis=0)
            if np.linalg.norm(centred[:, 2] @ centred[:, :2]) > 1e-9 * len(centred):
                return centred[:, :2], centred[:, 2:]
        raise Unavailable("The directions need three points, and a response that varies with them.")

    @stage
    def directions(self) -> dict[str, float]:
        """Return each method's first direction, in degrees."""
        return first_angles(*self.centred)

    def objectives(self, degrees: Array | float) -> Array:
        """Return the variance of Xw, and its squared covariance and correlation with y."""
        return projection_objectives(*self.centred, degrees)

    def relative_objectives(self, degrees: Array) -> Array:
        curves = self.objectives(degrees)
        return np.asarray(
            curves / self.objectives(np.array(list(self.directions.values()))).diagonal()[:, None]
        )

    @stage
    def objective_curves(self) -> Array:
        return self.relative_objectives(ANGLES)

    @readout("R² along PCA", Role.ORANGE, percent=True)
    def r2_pca(self) -> float:
        """The fraction of y that the direction of largest variance explains: PCR with one component."""
        return float(self.objectives(self.directions["PCA"])[2])

    @readout("R² along PLS", Role.BLUE, percent=True)
    def r2_pls(self) -> float:
        """The fraction of y that the direction of largest covariance explains."""
        return float(self.objectives(self.directions["PLS"])[2])

    @readout("R² along CCA", Role.GREEN, percent=True)
    def r2_cca(self) -> float:
        """The fraction of y that the direction of largest correlation explains: as much as least squares."""
        return float(self.objectives(self.directions["CCA"])[2])

    @readout("R² along yours", Role.USER, percent=True)
    def r2_yours(self) -> float:
        """The squared correlation of y with the projection on your direction."""
        return float(self.objectives(self.p.angle)[2])
