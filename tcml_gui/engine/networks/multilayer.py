"""A fully connected network with one linear output, and its exact derivatives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from tcml_gui.engine.base import Array


class Activation(NamedTuple):
    """A unit's function a = f(z). Its first and second derivatives are given as functions of a."""

    value: Callable[[Array], Array]
    slope: Callable[[Array], Array]
    curvature: Callable[[Array], Array]


def scaled_tanh(gain: float) -> Activation:
    """Return tanh(gain z)."""
    return Activation(
        lambda z: np.tanh(gain * z), lambda a: gain * (1 - a * a), lambda a: -2 * gain**2 * a * (1 - a * a)
    )


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda a: 1 - a * a, lambda a: -2 * a * (1 - a * a)),
    "relu": Activation(lambda z: np.maximum(z, 0), np.sign, np.zeros_like),
    "sigmoid": Activation(expit, lambda a: a * (1 - a), lambda a: a * (1 - a) * (1 - 2 * a)),
    "linear": Activation(lambda z: z, np.ones_like, np.zeros_like),
}


class Layer(NamedTuple):
    """The weights into one layer of units."""

    matrix: Array  # (…, inputs, units)
    bias: Array  # (…, 1, units)


class ForwardPass(NamedTuple):
    """What back-propagation needs to remember. Each array has a row for each example."""

    layers: list[Layer]
    activations: list[Array]  # the inputs, then each hidden layer
    output: Array

    def net_input(self, index: int) -> Array:
        """Return z of the units that the layer with this index feeds."""
        matrix, bias = self.layers[index]
        return np.asarray(self.activations[index] @ matrix + bias)


@dataclass(frozen=True)
class Multilayer:
    """The network g(x; w). The weights come layer by layer: input by input, and then the biases.

    Weights of the shape (k, W) stand for k networks, which are evaluated at once.
    """

    inputs: int
    hidden: tuple[int, ...]
    activation: Activation

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return (self.inputs, *self.hidden, 1)

    @cached_property
    def _blocks(self) -> list[tuple[slice, tuple[int, int]]]:
        """Where each layer's weights lie, and their shape with the biases as the last row."""
        shapes = [(before + 1, units) for before, units in pairwise(self.sizes)]
        ends = pairwise([0, *accumulate(rows * units for rows, units in shapes)])
        return [(slice(*span), shape) for span, shape in zip(ends, shapes, strict=True)]

    @property
    def weight_count(self) -> int:
        return int(self._blocks[-1][0].stop)

    def layers(self, w: Array) -> list[Layer]:
        """Return the layers as views into w."""
        layers, stack = [], w.shape[:-1]
        for span, shape in self._blocks:
            block = w[..., span].reshape(stack + shape)
            layers.append(Layer(block[..., :-1, :], block[..., -1:, :]))
        return layers

    def random_weights(self, scale: float, rng: np.random.Generator) -> Array:
        """Draw each weight from N(0, scale² / the number of its unit's inputs). The biases are zero."""
        w = np.zeros(self.weight_count)
        for matrix, _ in self.layers(w):
            matrix[:] = rng.normal(0, scale / np.sqrt(len(matrix)), matrix.shape)
        return w

    def forward(self, w: Array, x: Array) -> ForwardPass:
        layers, activations = self.layers(w), [x]
        for matrix, bias in layers[:-1]:
            activations.append(self.activation.value(activations[-1] @ matrix + bias))
        output = activations[-1] @ layers[-1].matrix + layers[-1].bias
        return ForwardPass(layers, activations, output[..., 0])

    def backward(self, forward: ForwardPass, by_output: Array) -> list[Array]:
        """Back-propagate ∂R/∂g. Return δ = ∂R/∂z for each layer, from the first hidden one to the output."""
        deltas = [by_output[..., None]]
        for layer, a in zip(forward.layers[:0:-1], forward.activations[:0:-1], strict=True):
            deltas.append(self.activation.slope(a) * (deltas[-1] @ layer.matrix.mT))
        return deltas[::-1]

    def gradient(self, forward: ForwardPass, by_output: Array) -> Array:
        """Return ∂R/∂w: each weight's input times the δ of its unit, summed over the examples."""
        pairs = zip(forward.activations, self.backward(forward, by_output), strict=True)
        return _flatten([(a.mT @ delta, delta.sum(axis=-2)) for a, delta in pairs])

    def jacobian(self, forward: ForwardPass) -> Array:
        """Return ∂g/∂w of one network, a row for each example."""
        pairs = zip(forward.activations, self.backward(forward, np.ones(len(forward.output))), strict=True)
        return _flatten([(a[:, :, None] * delta[:, None], delta) for a, delta in pairs])

    def hessian_product(
        self, forward: ForwardPass, by_output: Array, output_curvature: Array
    ) -> Callable[[Array], Array]:
        """Return v ↦ Hv, given ∂R/∂g and ∂²R/∂g² for each example.

        Both passes are differentiated along v; `dz`, `da` and `d_delta` are those derivatives.
        See Pearlmutter (1994), Fast exact multiplication by the Hessian.
        """
        layers, a, _ = forward
        deltas = self.backward(forward, by_output)
        hidden = range(1, len(layers))
        slopes = {k: self.activation.slope(a[k]) for k in hidden}
        bends = {k: self.activation.curvature(a[k]) * (deltas[k] @ layers[k].matrix.T) for k in hidden}

        def product(v: Array) -> Array:
            along = self.layers(v)
            dz, da = [a[0] @ along[0].matrix + along[0].bias], [np.zeros_like(a[0])]
            for k in hidden:
                da.append(slopes[k] * dz[-1])
                dz.append(da[k] @ layers[k].matrix + a[k] @ along[k].matrix + along[k].bias)
            d_delta, parts = output_curvature[:, None] * dz[-1], []
            for k in reversed(range(len(layers))):
                parts.append((a[k].T @ d_delta + da[k].T @ deltas[k], d_delta.sum(axis=0)))
                if k:
                    arriving = d_delta @ layers[k].matrix.T + deltas[k] @ along[k].matrix.T
                    d_delta = slopes[k] * arriving + bends[k] * dz[k - 1]
            return _flatten(parts[::-1])

        return product


def _flatten(layers: Sequence[tuple[Array, Array]]) -> Array:
    """Put a matrix and a vector of biases for each layer into the order of the weights."""
    parts = [part for matrix, bias in layers for part in (matrix.reshape(*bias.shape[:-1], -1), bias)]
    return np.concatenate(parts, axis=-1)
