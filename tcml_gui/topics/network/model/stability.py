"""The largest eigenvalue of the Hessian along a run of gradient descent."""

import numpy as np

from tcml_gui.core.results.result import Part, Result, costly, notice, readout, stage
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.base import Array
from tcml_gui.engine.networks.training import largest_eigenvalue, train
from tcml_gui.engine.optimize.descent import Method
from tcml_gui.engine.optimize.directions import steepest
from tcml_gui.engine.optimize.rates import FixedRate
from tcml_gui.engine.progress import checkpoint
from tcml_gui.topics.network.model.setup import DIVERGED, LearningCurve, Setup, even_moments
from tcml_gui.topics.network.params import Params


class Stability(Result[Params]):
    """Gradient descent on all the examples, with a fixed learning rate."""

    setup = Part(Setup)

    @stage
    def moments(self) -> Array:
        """The steps at which λmax is computed."""
        return even_moments(self.p.descent_steps, 60)

    @property
    def position(self) -> int:
        return min(self.step, len(self.moments) - 1)

    @costly()
    def curve(self) -> LearningCurve:
        method = Method(steepest, FixedRate(self.p.descent_rate))
        steps = self.effort(self.p.descent_steps, least=max(self.p.descent_steps // 3, 500))
        run = train(self.setup.error, self.setup.start, method, np.arange(steps + 1))
        return LearningCurve.of(run, self.setup.error)

    @costly()
    def eigenpairs(self) -> list[tuple[float, Array]]:
        weights, pairs = self.curve.run.weights, []
        for w in weights[self.moments[self.moments < len(weights)]]:
            checkpoint()
            pairs.append(largest_eigenvalue(self.setup.error.hessian_product(w), len(w)))
        return pairs

    @property
    def weights(self) -> Array:
        return self.curve.weights_at(self.moments[self.position])

    @property
    def eigenpair(self) -> tuple[float, Array]:
        self.curve.require(self.moments[self.position])
        return self.eigenpairs[min(self.position, len(self.eigenpairs) - 1)]

    @readout("λmax", Role.ESTIMATE, digits=3)
    def sharpness(self) -> float:
        """The largest eigenvalue of the Hessian at this step, from Hessian-vector products."""
        return self.eigenpair[0]

    @readout("Limit 2/η", Role.BOUND, digits=3)
    def stability_limit(self) -> float:
        """On a quadratic error, gradient descent diverges if λmax is larger."""
        return 2 / self.p.descent_rate

    @readout("Training error R", digits=3)
    def descent_error(self) -> float:
        """The mean loss at this step."""
        return self.setup.error.value(self.weights)

    @readout("Steps that raise R")
    def rises(self) -> int:
        """In the whole run."""
        return self.curve.run.rises

    @notice("stability")
    def stability_remark(self) -> str | None:
        if self.value("curve") and self.curve.run.diverged:
            return DIVERGED
        if self.p.activation == "relu":
            return (
                "The Hessian does not see the corners of ReLUs, so R can rise even while λmax is below 2/η."
            )
        return None
