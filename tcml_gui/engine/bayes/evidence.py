"""Error bars, the choice of α and β, and model comparison by the evidence (sections 8.4–8.7)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from tcml_gui.engine.base import Array
from tcml_gui.engine.bayes.models import BasisModel, RegressionModel
from tcml_gui.engine.iterate import Outcome, Trace, drive
from tcml_gui.engine.progress import checkpoint, with_progress

# "evidence" is 8.56, "integrate" is 8.57, and "relevance" is 8.56 with an α for each group of weights.
Rule: TypeAlias = Literal["evidence", "integrate", "relevance"]

SMALLEST, LARGEST = 1e-6, 1e6  # an α or β that reaches either has run away
MOST_UPDATES = 500


@dataclass(frozen=True, eq=False)
class RegressionProblem:
    """A regression model with the points that it is fitted to."""

    model: RegressionModel
    x: Array
    y: Array
    outer_product: bool = False  # take JᵀJ for ½ H_emp
    # For "relevance": weights with one number share an α, and −1 keeps it fixed. By default each has its own.
    groups: Array | None = None


@dataclass(frozen=True, eq=False)
class MapFit:
    """The Gaussian approximation at w_MAP for given α and β; exact if the model is linear in w."""

    problem: RegressionProblem
    alpha: Array | float
    beta: float
    w: Array
    sum_of_squares: float  # R_emp
    curvature: Array  # ½ H_emp
    spread: Array  # S with S Sᵀ = H⁻¹
    ratios: Array  # the βλ / α
    log_determinant: float  # of H
    definite: bool  # if H was not, JᵀJ stands in for ½ H_emp

    @property
    def eigenvalues(self) -> Array:
        """The λ of 8.51, largest first."""
        return np.linalg.eigvalsh(self.curvature)[::-1]

    @property
    def determined(self) -> Array:
        """How far the data determine each weight: 1 − α (H⁻¹)ⱼⱼ."""
        return np.asarray(1 - self.alpha * (self.spread**2).sum(axis=1))

    def by_group(self, values: Array) -> Array:
        """Give each weight the sum of the values in its group."""
        groups = self.problem.groups
        return values if groups is None else np.asarray((groups[:, None] == groups) @ values)

    @property
    def gamma(self) -> float:
        """The effective number of weights (8.53)."""
        return float(self.determined.sum())

    @property
    def steady_gamma(self) -> float:
        """γ without a network's negative eigenvalues, whose terms have no lower bound and derail the updates."""
        ratios = np.maximum(self.ratios, 0)
        return float(np.sum(ratios / (1 + ratios)))

    @property
    def log_likelihood(self) -> float:
        return 0.5 * (
            len(self.problem.y) * math.log(self.beta / (2 * math.pi)) - self.beta * self.sum_of_squares
        )

    @property
    def log_occam(self) -> float:
        """The prior at w_MAP times the posterior's width (8.72)."""
        return 0.5 * (float(np.sum(np.log(self.alpha) - self.alpha * self.w**2)) - self.log_determinant)

    @property
    def log_evidence(self) -> float:
        """8.49."""
        return self.log_likelihood + self.log_occam

    def predict(self, x: Array) -> Array:
        return self.problem.model.predict(self.w, x)

    def weight_variance(self, x: Array) -> Array:
        """gᵀH⁻¹g of 8.36; the noise adds 1/β."""
        return np.asarray(((self.problem.model.jacobian(self.w, x) @ self.spread) ** 2).sum(axis=1))

    def drawn_curves(self, normals: Array, x: Array) -> Array:
        """The model itself, not its linearisation, at weights drawn from the Gaussian."""
        return self.problem.model.predict(self.w + normals @ self.spread.T, x)


def fit_map(
    problem: RegressionProblem, alpha: Array | float, beta: float, start: Array | None = None
) -> MapFit:
    """Minimise ½ β R_emp + ½ α ‖w‖² (8.20), and take the Hessian there (8.28)."""
    model, x, y = problem.model, problem.x, problem.y
    w = model.train(x, y, alpha / beta, start)
    residuals = model.predict(w, x) - y
    J = model.jacobian(w, x)
    curvature = J.T @ J + (0 if problem.outer_product else model.residual_curvature(w, x, residuals))
    # In units of the prior's width, H is the identity plus the data's share.
    width = np.ones(len(w)) / np.sqrt(alpha)
    ratios, axes = np.linalg.eigh(beta * curvature * np.outer(width, width))
    if not (definite := bool(ratios[0] > -1 + 1e-6)):
        curvature = J.T @ J
        ratios, axes = np.linalg.eigh(beta * curvature * np.outer(width, width))
        ratios = np.maximum(ratios, 0)
    spread = width[:, None] * (axes / np.sqrt(1 + ratios)) @ axes.T  # the symmetric root: draws move smoothly
    log_determinant = float(np.log1p(ratios).sum() - 2 * np.log(width).sum())
    return MapFit(
        problem,
        alpha,
        beta,
        w,
        float(residuals @ residuals),
        curvature,
        spread,
        ratios,
        log_determinant,
        definite,
    )


def target_sensitivity(fit: MapFit, perturbation: float = 0.01) -> float:
    """Perturb each target in turn, retrain, and sum how far the curve follows: γ, if the model is linear in w."""
    model, x, y = fit.problem.model, fit.problem.x, fit.problem.y
    moved = np.empty(len(y))
    unmoved = model.predict(model.train(x, y, fit.alpha / fit.beta, fit.w), x)  # training may go on by itself
    for index in with_progress(range(len(y))):
        w = model.train(x, y + perturbation * (np.arange(len(y)) == index), fit.alpha / fit.beta, fit.w)
        moved[index] = model.predict(w, x[index : index + 1])[0]
    return float((moved - unmoved).sum() / perturbation)


def reestimate(
    problem: RegressionProblem, alpha: Array | float, beta: float, rule: Rule = "evidence"
) -> Iterator[MapFit]:
    """Yield the fit at the given α and β, then after each update of them."""
    fit = fit_map(problem, alpha, beta)
    while True:
        yield fit
        gamma = len(fit.w) if rule == "integrate" else fit.steady_gamma
        freedom = len(problem.y) - (0 if rule == "integrate" else gamma)
        if rule == "relevance":
            counts = np.maximum(fit.by_group(fit.determined), 1e-12)
            alpha = np.clip(counts / (fit.by_group(fit.w**2) + 1e-100), SMALLEST, LARGEST)
            if problem.groups is not None:
                alpha = np.where(problem.groups < 0, fit.alpha, alpha)
        else:
            alpha = _ratio(gamma, float(fit.w @ fit.w))
        fit = fit_map(problem, alpha, _ratio(freedom, fit.sum_of_squares), fit.w)


def _ratio(count: float, squares: float) -> float:
    return min(max(max(count, 1e-12) / max(squares, 1e-100), SMALLEST), LARGEST)


def run_updates(
    problem: RegressionProblem,
    alpha: Array | float,
    beta: float,
    rule: Rule = "evidence",
    limit: int = MOST_UPDATES,
) -> Trace[MapFit]:
    """Update α and β until neither changes by more than 0.1%, or `limit` times."""

    def verdict(previous: MapFit, fit: MapFit) -> Outcome | None:
        change = np.abs(np.log(np.append(fit.alpha / previous.alpha, fit.beta / previous.beta))).max()
        return Outcome.CONVERGED if change < 1e-3 else None

    return drive(reestimate(problem, alpha, beta, rule), limit=limit, verdict=verdict)


def evidence_map(anchor: MapFit, alphas: Array, betas: Array, knots: int) -> Array:
    """Return ln evidence with a row for each β and a column for each α.

    w_MAP depends on α/β alone, and for a given ratio the evidence is a known function of β. So the model is
    trained at `knots` ratios, outwards from `anchor` in order to stay with its minimum.
    """
    problem, l = anchor.problem, len(anchor.problem.y)
    wanted = np.log(alphas) - np.log(betas)[:, None]
    start = math.log(anchor.alpha / anchor.beta)
    nearest = float(np.clip(start, wanted.min(), wanted.max()))
    approach = np.linspace(start, nearest, math.ceil(2 * abs(nearest - start)), endpoint=False)
    ratios = np.union1d(np.linspace(wanted.min(), wanted.max(), knots), approach)
    middle = int(np.searchsorted(ratios, start))
    misfit, volume = np.empty((2, len(ratios)))
    for side in (range(middle, len(ratios)), range(middle - 1, -1, -1)):
        fit = anchor
        for knot in side:
            checkpoint()
            fit = fit_map(problem, math.exp(ratios[knot]), 1.0, fit.w)
            misfit[knot] = math.log(fit.sum_of_squares + fit.alpha * float(fit.w @ fit.w) + 1e-300)
            volume[knot] = len(fit.w) * ratios[knot] - fit.log_determinant
    beta = betas[:, None]
    error = beta * np.exp(np.interp(wanted, ratios, misfit))
    return np.asarray(0.5 * (np.interp(wanted, ratios, volume) - error + l * np.log(beta / (2 * math.pi))))


def search_evidence(anchor: MapFit, decay: float) -> MapFit:
    """Find the maximum of the evidence without the updates, on ever finer grids of the ratio α/β.

    A linear model is searched over all ratios, and a network near `decay`, in order to stay with its minimum.
    For a given ratio the best β is l / (R_emp + ratio ‖w‖²).
    """
    problem, best = anchor.problem, anchor
    if isinstance(problem.model, BasisModel):  # the basis functions are evaluated once for all the fits
        problem = replace(problem, model=BasisModel(np.asarray), x=problem.model.basis(problem.x))

    def best_at(ratio: float, start: Array) -> MapFit:
        checkpoint()
        w = problem.model.train(problem.x, problem.y, ratio, start)
        residuals = problem.model.predict(w, problem.x) - problem.y
        beta = _ratio(len(problem.y), float(residuals @ residuals) + ratio * float(w @ w))
        return fit_map(problem, ratio * beta, beta, w)

    if isinstance(problem.model, BasisModel):
        decay = max(np.geomspace(1e-11, 1e8, 45), key=lambda ratio: best_at(ratio, anchor.w).log_evidence)
    for reach in (1, 1 / 4, 1 / 16, 1 / 64):
        fits = [best_at(ratio, best.w) for ratio in decay * np.exp(np.linspace(-reach, reach, 9))]
        best = max(fits, key=lambda fit: fit.log_evidence)
        decay = float(best.alpha) / best.beta
    return replace(best, problem=anchor.problem)


def log_model_evidence(fit: MapFit, *, symmetry: bool = True) -> float:
    """8.74, for a fit at the best α and β.

    The widths √(2/γ) and √(2/(l − γ)) of the peak in ln α and ln β assume that there is a peak, so
    neither count is taken below 1.
    """
    widths = math.log(2 / max(fit.steady_gamma, 1)) + math.log(
        2 / max(len(fit.problem.y) - fit.steady_gamma, 1)
    )
    return fit.log_evidence + widths / 2 + (fit.problem.model.log_copies(fit.w) if symmetry else 0)


def model_probabilities(log_evidences: Array) -> Array:
    """8.70 with equal priors."""
    relative = np.exp(log_evidences - log_evidences.max())
    return np.asarray(relative / relative.sum())


def committee(fits: Sequence[MapFit], probabilities: Array, x: Array) -> Array:
    return np.asarray(probabilities @ [fit.predict(x) for fit in fits])
