"""The results of the view `annealing`."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, costly, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.inexact import Simulated
from tcml_gui.engine.optimize.landscapes import boltzmann_mean, quadrature
from tcml_gui.engine.progress import checkpoint
from tcml_gui.topics.global_search.model.setup import SearchSetup
from tcml_gui.topics.global_search.params import SURFACE, Params

WALKERS = 200


class AnnealingRuns(Result[Params]):
    """Many runs of simulated annealing, beside the Boltzmann distribution."""

    setup = Part(SearchSetup)

    @costly()
    def walkers(self) -> tuple[Array, Array]:
        """Return the positions and errors of many annealing runs from the start: (steps, walkers, …)."""
        rounds = self.setup.rounds(
            "annealing", self.setup.landscape, WALKERS, self.p.budget, start=self.p.start
        )
        positions, errors = [], []
        for count, step in enumerate(rounds):
            checkpoint(count / self.p.budget)
            positions.append(step.held[:, 0])
            errors.append(step.held_values[:, 0])
        return np.array(positions), np.array(errors)

    @stage
    def schedule(self) -> Array:
        """Return the temperature at the start and after each jump."""
        temperatures = self.setup.temperatures(self.p.budget)
        return np.append(temperatures[0], temperatures)

    @stage
    def jump_index(self) -> int:
        return min(self.step, self.p.budget - 1)

    @costly()
    def cells(self) -> tuple[Array, Array]:
        return quadrature(self.setup.landscape)

    @costly()
    def finer_cells(self) -> tuple[Array, Array]:
        return quadrature(self.setup.landscape, 5)

    def _boltzmann_means(self, temperatures: Array) -> Array:
        """Return the mean errors. On a typed surface, one that a finer quadrature does not confirm is NaN."""
        means = boltzmann_mean(*self.cells, temperatures)
        if not SURFACE.is_typed(self.p.surface):
            return means
        allowed = 0.01 * abs(means - self.setup.surface.lowest) + 1e-9 * (1 + abs(means))
        return np.where(
            abs(boltzmann_mean(*self.finer_cells, temperatures) - means) <= allowed, means, np.nan
        )

    def equilibrium_at(self, jumps: Array) -> Array:
        """Return the Boltzmann mean error at the temperature of each jump."""
        return self._boltzmann_means(self.schedule[jumps])

    @costly()
    def equilibrium(self) -> tuple[Array, Array]:
        jumps = np.linspace(0, self.p.budget - 1, 14).round().astype(int)
        return jumps, self.equilibrium_at(jumps)

    @readout("Temperature T", digits=3)
    def temperature(self) -> float:
        """At the jump shown."""
        return float(self.schedule[self.jump_index])

    @readout("Mean error of the walkers", Role.EXPERIMENT, digits=3)
    def walker_error(self) -> float:
        """Of 200 runs at the jump shown."""
        return Simulated.mean(self.walkers[1][self.jump_index])

    @readout("Boltzmann's mean", Role.TRUTH, digits=3)
    def boltzmann_error(self) -> float:
        """The mean error under p ∝ exp(−R/T), by quadrature."""
        if np.isnan(mean := self._boltzmann_means(np.array([self.temperature]))[0]):
            raise Unavailable("At this temperature, the distribution is too narrow to be integrated.")
        return float(mean)

    @readout("End near the optimum", Role.EXPERIMENT, percent=True)
    def walkers_home(self) -> float:
        """The fraction of the walkers within 0.2 of it after the last jump."""
        return Simulated.proportion(np.hypot(*(self.walkers[0][-1] - self.setup.surface.target).T) < 0.2)
