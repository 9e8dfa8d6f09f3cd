"""Random networks, which tend to a Gaussian process."""

import math

import numpy as np

from tcml_gui.core.results.result import Part, Result, costly, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.inexact import Simulated
from tcml_gui.engine.kernels.coverage import REACH
from tcml_gui.engine.kernels.gaussian_process import (
    CosineNetworks,
    unit_variance,
)
from tcml_gui.engine.progress import checkpoint
from tcml_gui.topics.gaussian_process.model.process import GRID, Prior
from tcml_gui.topics.gaussian_process.params import Params

DOT_UNITS = (1, 3, 10, 30, 100, 300, 1000)
DISTANCES = np.linspace(0.25, REACH, 12)
_NETWORKS = 100


class Networks(Result[Params]):
    """Random networks with one hidden layer."""

    prior = Part(Prior)

    def _draw(self, units: int, count: int) -> CosineNetworks:
        return CosineNetworks.draw(self.prior.kernel, units, count, self.p.seed, shared=self.p.shared)

    def _error(self, units: int) -> Simulated:
        checkpoint()
        errors = self._draw(units, _NETWORKS).kernels(DISTANCES) - self.prior.kernel.at(DISTANCES)
        return Simulated.mean(np.mean(errors**2, axis=1)).root()

    def curves_at(self, x: Array) -> tuple[Array, Array]:
        """The outputs and the kernels of three networks."""
        networks = self._draw(self.p.units, 3)
        return networks.outputs(x), networks.kernels(x)

    @costly(lambda r: r.p.units > 150)
    def curves(self) -> tuple[Array, Array]:
        return self.curves_at(GRID)

    @costly()
    def dots(self) -> Array:
        return np.array([(units, self._error(units)) for units in DOT_UNITS])

    @costly(lambda r: r.p.units > 60)
    def simulation(self) -> Simulated:
        return self._error(self.p.units)

    @stage
    def one_unit_error(self) -> float:
        return math.sqrt(unit_variance(self.prior.kernel, DISTANCES).mean())

    @readout("Error in theory", Role.TRUTH)
    def theory_error(self) -> float:
        """The root mean square difference between a network's kernel and its limit, for independent units."""
        return self.one_unit_error / math.sqrt(self.p.units)

    @readout("Error of 100 networks", Role.EXPERIMENT)
    def network_error(self) -> Simulated:
        """The same, simulated. Both are taken over 12 distances from 0.25 to 3."""
        return self.simulation
