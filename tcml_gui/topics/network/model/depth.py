"""Signals and gradients in deep untrained networks: the variance recursion beside a simulation."""

import numpy as np

from tcml_gui.core.results.result import Result, costly, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.inexact import Simulated
from tcml_gui.engine.networks.multilayer import ACTIVATIONS, Multilayer
from tcml_gui.engine.networks.propagation import LayerMoments, simulate_moments, variance_recursion
from tcml_gui.topics.network.params import SCALES, Params

NETWORKS = 30
SCALE_GRID = np.linspace(*SCALES, 28)


class Depth(Result[Params]):
    """Random networks of many equally wide layers."""

    @stage
    def theory(self) -> LayerMoments:
        return variance_recursion(ACTIVATIONS[self.p.activation], self.p.deep_scale, self.p.layers)

    def gradients_at(self, scales: Array) -> Array:
        return variance_recursion(ACTIVATIONS[self.p.activation], scales, self.p.layers).gradient[:, 0]

    @stage
    def gradient_by_scale(self) -> Array:
        return self.gradients_at(SCALE_GRID)

    @costly()
    def simulation(self) -> LayerMoments:
        network = Multilayer(self.p.units, (self.p.units,) * self.p.layers, ACTIVATIONS[self.p.activation])
        return simulate_moments(network, self.p.deep_scale, NETWORKS, self.p.seed)

    @property
    def is_wide(self) -> bool:
        return self.p.units >= max(50, 5 * self.p.layers)

    @readout("Last q, theory", Role.TRUTH, digits=3)
    def theory_variance(self) -> float:
        """The variance of a net input in the last hidden layer, by the recursion."""
        return float(self.theory.variance[-1])

    @readout("Last q, simulated", Role.EXPERIMENT, digits=3)
    def simulated_variance(self) -> Simulated:
        """The mean over the random networks."""
        return Simulated.mean(self.simulation.variance[:, -1])

    @readout("First ‖δ‖², theory", Role.TRUTH, digits=3)
    def theory_gradient(self) -> float:
        """The squared length of the output's gradient by the net inputs of layer 1, by the recursion."""
        return float(self.theory.gradient[0])

    @readout("First ‖δ‖², simulated", Role.EXPERIMENT, digits=3)
    def simulated_gradient(self) -> Simulated:
        """The mean over the random networks."""
        return Simulated.mean(self.simulation.gradient[:, 0])

    @notice("depth")
    def no_training_data(self) -> str | None:
        if self.p.origin is None:
            return None
        return "These networks are untrained and all get the same input, so this view leaves the table aside."

    @notice("depth")
    def narrow_remark(self) -> str | None:
        if self.is_wide:
            return None
        return (
            "The layers are narrow for this depth. Single networks can be far from the recursion, "
            f"and so can the mean of {NETWORKS}."
        )
