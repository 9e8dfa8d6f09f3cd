"""The network, its first weights and its error, which all views that train it share."""

from typing import NamedTuple

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, readout, stage
from tcml_gui.engine.base import Array, stream
from tcml_gui.engine.networks.multilayer import ACTIVATIONS, Multilayer
from tcml_gui.engine.networks.training import LOSSES, NetworkError, Run
from tcml_gui.topics._shared.svm_points import PointResult
from tcml_gui.topics.network.params import Params

DIVERGED = "The weights have diverged. Lower the learning rate."


def even_moments(steps: int, most: int) -> Array:
    """Return the start, and up to `most` evenly spread steps."""
    return np.unique(np.linspace(0, steps, most + 1).round().astype(int))


class LearningCurve(NamedTuple):
    """A run with its mean loss on all the training examples at each recorded moment."""

    run: Run
    errors: Array

    @classmethod
    def of(cls, run: Run, error: NetworkError) -> "LearningCurve":
        return cls(run, error.mean_losses(run.weights))

    def require(self, position: int) -> int:
        """Return a position, unless the run diverged before it. A rough first run gives its last."""
        if position >= len(self.errors) and self.run.diverged:
            raise Unavailable(DIVERGED)
        return min(position, len(self.errors) - 1)

    def weights_at(self, position: int) -> Array:
        return np.asarray(self.run.weights[self.require(position)])


class Setup(Result[Params]):
    """The network before training."""

    data = Part(PointResult)

    @stage
    def network(self) -> Multilayer:
        return Multilayer(2, (self.p.width,) * self.p.depth, ACTIVATIONS[self.p.activation])

    @stage
    def start(self) -> Array:
        return self.network.random_weights(self.p.scale, stream(self.p.seed, 11))

    @stage
    def error(self) -> NetworkError:
        return NetworkError(self.network, LOSSES[self.p.loss], *self.data.sample)

    @readout("Weights W")
    def weight_count(self) -> int:
        """With the biases."""
        return self.network.weight_count
