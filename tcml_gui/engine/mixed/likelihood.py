"""The likelihood of a mixed model and its gradient, by integrating out one tier of effects at a time.

Write Var y = σ²V with V = I + ZΔZᵀ, so that Δ = G/σ². Eliminating the tiers from Henderson's
equations (9.157) leaves [X y]ᵀV⁻¹[X y] and ln det V. Going back through them gives the posterior
moments of the effects, and with those the gradient. Δ is never inverted, so it may be singular.

Every array has a first axis over candidates for Δ, which are all evaluated at once.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.linear.matrices import invert_upper, times_own_transpose
from tcml_gui.engine.mixed.blocks import Blocks, TermColumns, Tier
from tcml_gui.engine.progress import checkpoint

Ratios = Sequence[Array]  # Δ of each term, (candidates, k, k), for its whitened columns
LARGE_BLOCK = 100  # effects; from here a symmetric factorisation saves time


@dataclass(frozen=True, eq=False)
class Elimination:
    """Generalised least squares (9.141) at given variance ratios, in the units of `Blocks`."""

    blocks: Blocks
    ratios: Ratios
    inverses: list[Array]  # of each tier: (I + AΔ)⁻¹, with A its own cross-products
    squares: list[Array]  # of each tier: A, with all earlier effects integrated out
    crosses: list[Array]  # of each tier: the rest of its strip, with its own effects integrated out too
    log_det: Array  # ln det V
    information: Array  # XᵀV⁻¹X
    covariance: Array  # its inverse
    beta: Array
    rss: Array  # rᵀV⁻¹r

    def deviance(self, variance: Array, *, reml: bool) -> Array:
        """Return −2 ln L at the noise variance σ²; for REML, L is the likelihood of Ky (9.137)."""
        blocks = self.blocks
        total = self.log_det - blocks.log_weights
        if reml:
            scales = np.log(np.abs(np.diag(blocks.triangle)[:-1])).sum()
            total = total + np.linalg.slogdet(self.information)[1] + 2 * scales
        spread = blocks.dof(reml) * np.log(2 * np.pi * blocks.unit * variance)
        return np.asarray(total + spread + self.rss / variance)

    def fixed_moments(self, variance: Array, *, reml: bool) -> Array:
        """Return E ccᵀ/σ² for c = (β, −1). REML integrates over β, so it adds the uncertainty of β."""
        c = np.concatenate([self.beta, np.full((len(self.beta), 1), -1.0)], axis=1)
        moments: Array = c[:, :, None] * c[:, None, :] / variance[:, None, None]
        if reml:
            moments[:, :-1, :-1] += self.covariance
        return moments


@dataclass(frozen=True, eq=False)
class Moments:
    """The gradient of the deviance in a term's Δ is `expected − observed`, as in (9.139)."""

    expected: list[Array]  # of each term, (candidates, k, k)
    observed: list[Array]
    squares: list[Array]  # of each term, (candidates, groups, k, k): E uuᵀ/σ²
    with_response: list[Array]  # of each term, (candidates, groups, k): E u c_last/σ²


def eliminate(blocks: Blocks, ratios: Ratios) -> Elimination:
    candidates = len(ratios[0])
    pending = [tier.strip[None] for tier in blocks.tiers]
    log_det = np.zeros(candidates)
    inverses, squares, crosses = [], [], []
    for position, tier in enumerate(blocks.tiers[:-1]):
        checkpoint()
        strip, k = pending[position], tier.width
        inverse, own_log_det = _invert(tier, ratios, strip[..., :k])
        log_det = log_det + own_log_det
        inverses.append(inverse)
        squares.append(strip[..., :k])
        crosses.append(inverse @ strip[..., k:])
        gain = _times_ratio(tier, ratios, crosses[-1])
        if tier.crossing:
            absorbed = tier.crossing.absorbed(_times_ratio(tier, ratios, inverse), gain)
            pending[position + 1] = np.subtract(pending[position + 1], absorbed, out=absorbed)
        start = 0
        for later, parent in enumerate(tier.parents, len(pending) - len(tier.parents)):
            count, width, _ = blocks.tiers[later].strip.shape
            left, right = gain[..., start : start + width], strip[..., k + start :]
            pending[later] = pending[later] - _sum_by_parent(left, right, parent, count)
            start += width
    gram = pending[-1][:, 0]
    information = gram[:, :-1, :-1]
    covariance = np.linalg.inv(information)
    beta = (covariance @ gram[:, :-1, -1:])[..., 0]
    rss = gram[:, -1, -1] - np.vecdot(beta, gram[:, -1, :-1])
    return Elimination(
        blocks, ratios, inverses, squares, crosses, log_det, information, covariance, beta, rss
    )


def moments(done: Elimination, fixed_moments: Array) -> Moments:
    """Carry second moments from the fixed effects back to every tier (9.152, without n × n matrices)."""
    tiers, ratios = done.blocks.tiers, done.ratios
    known = {len(tiers) - 1: fixed_moments[:, None]}
    found: dict[int, tuple[Array, ...]] = {}
    for position in reversed(range(len(tiers) - 1)):
        checkpoint()
        tier, inverse, cross = tiers[position], done.inverses[position], done.crosses[position]
        carried = np.zeros_like(cross)
        start = 0
        for later, parent in enumerate(tier.parents, len(tiers) - len(tier.parents)):
            strip, width = known[later], tiers[later].width
            stop = start + width
            carried[..., start:] += _times_parent(cross[..., start:stop], strip, parent)
            if stop < cross.shape[-1]:
                carried[..., start:stop] += _times_parent(cross[..., stop:], strip[..., width:].mT, parent)
            start = stop
        observed = carried @ cross.mT
        if tier.crossing:
            squares, with_fixed = tier.crossing.carried(known[position + 1])
            through = inverse @ with_fixed
            observed += through @ cross.mT + cross @ through.mT + inverse @ squares @ inverse.mT
            carried += through
        inner = np.concatenate([inverse, -carried], axis=-1)
        inner[..., : tier.width] += _times_ratio(tier, ratios, observed.mT).mT
        known[position] = strip = _times_ratio(tier, ratios, inner)
        for slot in tier.slots:
            found[slot.term] = (
                (_rows_by_group(inverse, slot) @ _rows_by_group(done.squares[position], slot).mT).sum(axis=1),
                _diagonal_blocks(observed, slot).sum(axis=1),
                _diagonal_blocks(strip, slot),
                strip[:, :, slot.span, -1].reshape(len(strip), -1, slot.size),
            )
    return Moments(*([found[term][part] for term in range(len(ratios))] for part in range(4)))


def _invert(tier: Tier, ratios: Ratios, A: Array) -> tuple[Array, Array]:
    """Return (I + AΔ)⁻¹ of each block, and the sum of their log determinants."""
    if A.shape[:2] == (1, 1) and tier.width >= LARGE_BLOCK:
        with suppress(np.linalg.LinAlgError):  # a huge Δ can magnify the rounding of A beyond I
            return _invert_by_cholesky(tier, ratios, A)
    inflation = _times_ratio(tier, ratios, A).mT + np.eye(tier.width)
    if tier.width == 1:
        return 1 / inflation, np.log(np.abs(inflation)).sum(axis=(1, 2, 3))
    return np.linalg.inv(inflation), np.linalg.slogdet(inflation)[1].sum(axis=1)


def _invert_by_cholesky(tier: Tier, ratios: Ratios, A: Array) -> tuple[Array, Array]:
    """With Δ = ΛΛᵀ, I + AΔ is Λ⁻ᵀ(I + ΛᵀAΛ)Λᵀ. Orthogonal columns keep this exact for a tiny Λ."""
    roots, inverse_roots = [], []
    for ratio in ratios:
        values, vectors = np.linalg.eigh(ratio)
        lengths = np.sqrt(np.maximum(values, 1e-60))[:, None]
        roots.append(vectors * lengths)
        inverse_roots.append(vectors / lengths)
    transposed = [root.mT for root in roots]
    symmetric = _times_ratio(tier, transposed, _times_ratio(tier, transposed, A).mT)[0, 0]
    symmetric[np.diag_indices(tier.width)] += 1
    triangle = invert_upper(np.linalg.cholesky(symmetric, upper=True))
    inverse = times_own_transpose(triangle)[None, None]
    inverse = _times_ratio(tier, inverse_roots, _times_ratio(tier, roots, inverse.mT).mT)
    return inverse, -2 * np.log(triangle.diagonal()).sum(keepdims=True)


def _times_ratio(tier: Tier, ratios: Ratios, matrix: Array) -> Array:
    """Multiply each block from the left by the tier's block-diagonal Δ."""
    if all(slot.size == 1 for slot in tier.slots):
        diagonal = np.concatenate(
            [ratios[slot.term].repeat(slot.count, axis=1) for slot in tier.slots], axis=1
        )
        return np.asarray(diagonal[:, None] * matrix)
    parts = []
    for slot in tier.slots:
        product = ratios[slot.term][:, None] @ _rows_by_group(matrix, slot)
        parts.append(product.reshape(len(product), matrix.shape[1], -1, matrix.shape[-1]))
    return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=2)


def _rows_by_group(matrix: Array, slot: TermColumns) -> Array:
    """Return a term's rows as (candidates, groups, k, columns)."""
    return matrix[:, :, slot.span].reshape(len(matrix), -1, slot.size, matrix.shape[-1])


def _stacked(blocks: Array) -> Array:
    return blocks.reshape(len(blocks), 1, -1, blocks.shape[-1])


def _sum_by_parent(left: Array, right: Array, parent: Array, count: int) -> Array:
    if count == 1:
        return np.asarray(_stacked(left).mT @ _stacked(right))
    sums = np.zeros((len(left), count, left.shape[-1], right.shape[-1]))
    np.add.at(sums.swapaxes(0, 1), parent, (left.mT @ right).swapaxes(0, 1))
    return sums


def _times_parent(left: Array, right: Array, parent: Array) -> Array:
    if right.shape[1] == 1:
        return np.asarray(_stacked(left) @ right).reshape(*left.shape[:-1], -1)
    return np.asarray(left @ right[:, parent])


def _diagonal_blocks(matrix: Array, slot: TermColumns) -> Array:
    """Return the k × k block of each of a term's groups."""
    square = matrix[:, :, slot.span, slot.span]
    if slot.count == 1:
        return square
    by_group = square.reshape(len(matrix), slot.count, slot.size, slot.count, slot.size)
    return np.asarray(np.einsum("sgigj->sgij", by_group))
