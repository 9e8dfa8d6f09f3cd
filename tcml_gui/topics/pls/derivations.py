"""The numbers of the derivations of partial least squares. Each follows the expression of its own line."""

import numpy as np

from tcml_gui.core.learning.evaluation import Values
from tcml_gui.core.results.result import Unavailable, costly, stage
from tcml_gui.engine.base import Array, directions_from_degrees
from tcml_gui.engine.penalised.scaling import standardise
from tcml_gui.topics.pls.model import PlsResult
from tcml_gui.topics.pls.model.algorithm import DEFLATE, RESPONSE_SCORES
from tcml_gui.topics.pls.model.responses import large_table


def _standardised(r: PlsResult) -> tuple[Array, Array]:
    return standardise(r.data.X, scale=r.p.scale)[0], standardise(r.responses.Y, scale=r.p.scale)[0]


@stage
def first_direction(r: PlsResult) -> Values:
    X, Y = r.plane.centred
    y, n, w = Y[:, 0], len(Y), directions_from_degrees(r.p.angle)
    products = X.T @ y

    def covariance(direction: Array) -> float:
        return float(np.cov(X @ direction, y, bias=True)[0, 1])

    return {
        "scale": np.linalg.norm(products) / n,
        "covariance": abs(covariance(w)),
        "by_rows": abs((X @ w) @ y) / n,
        "regrouped": abs(w @ products) / n,
        "bound": np.linalg.norm(w) * np.linalg.norm(products) / n,
        "attained": covariance(products / np.linalg.norm(products)),
        "by_pca": abs(covariance(directions_from_degrees(r.plane.directions["PCA"]))),
        "by_cca": abs(covariance(directions_from_degrees(r.plane.directions["CCA"]))),
        "squared": covariance(w) ** 2,
        "factored": np.var(X @ w) * r.plane.r2_yours * y.var(),
        "no_variance": r.plane.r2_yours * y.var(),
        "no_correlation": np.var(X @ w) * y.var(),
    }


@costly(large_table)
def singular_vectors(r: PlsResult) -> Values:
    (A, B), now = _standardised(r), r.algorithm.state.round
    for state in r.algorithm.states:
        if state.line == DEFLATE and state.round.component < now.component:
            A = A - np.outer(state.round.t, state.round.p)
            B = B - state.round.d * np.outer(state.round.t, state.round.q)
    if r.algorithm.state.line < RESPONSE_SCORES and r.algorithm.state.number == 1:
        raise Unavailable("This component has no weights yet. Step forward to the end of its first round.")
    K, n, w, q = A.T @ B, len(A), now.w, now.q
    left, s, right = np.linalg.svd(K / n, full_matrices=False)
    terms, following = (w @ left) * (right @ q), A.T @ now.u
    t = A @ left[:, 0] / np.linalg.norm(A @ left[:, 0])
    return {
        "covariance": np.mean((A @ w) * (B @ q)),
        "regrouped": w @ K @ q / n,
        "decomposed": s @ terms,
        "largest": s[0] * np.abs(terms).sum(),
        "bound": s[0],
        "no_factor": 1.0,
        "squared": s[0] ** 2,
        "attained": np.mean((A @ left[:, 0]) * (B @ right[0])),
        "next": np.abs(following @ left[:, 0]) / np.linalg.norm(following),
        "power_step": np.abs(K @ (K.T @ w) @ left[:, 0]) / np.linalg.norm(K @ (K.T @ w)),
        "only_predictors": np.abs(A.T @ (A @ w) @ left[:, 0]) / np.linalg.norm(A.T @ (A @ w)),
        "unchanged": np.abs(w @ left[:, 0]),
        "eigenvector": np.linalg.norm(A @ (K @ (B.T @ t))) / n**2,
        "eigenvalue": np.linalg.norm(s[0] ** 2 * t),
    }


@costly(large_table)
def regression_on_scores(r: PlsResult) -> Values:
    (X, Y), fit, count = _standardised(r), r.latent_model.fit, r.latent_model.count
    T, P, W = fit.scores[:count].T, fit.loadings[:count].T, fit.weights[:count].T
    d = np.linalg.norm(Y.T @ T, axis=0)
    Q, t = Y.T @ T / np.where(d > 0, d, 1), T[:, 0]
    fitted = T @ np.linalg.lstsq(T, Y)[0]
    return {
        "scale": 1e-3 * np.linalg.norm(X),
        "left_over": np.linalg.norm(t @ (X - np.outer(t, P[:, 0]))),
        "multiplied_out": np.linalg.norm(t @ X - (t @ t) * P[:, 0]),
        "zero": 0.0,
        "fitted": fitted[0, 0],
        "orthonormal": (T[0] @ (T.T @ Y))[0],
        "factored": (T[0] * d @ Q.T)[0],
        "no_d": (T[0] @ Q.T)[0],
        "products": X[:, 0] @ fitted[:, 0],
        "by_loadings": (P[0] * d @ Q.T)[0],
        "by_weights": (W[0] * d @ Q.T)[0],
        "projected": (X[0] @ W)[-1],
        "by_scores": (T[0] @ P.T @ W)[-1],
        "score": T[0, -1],
        "rotated": (X[0] @ W @ np.linalg.inv(P.T @ W))[-1],
        "pseudoinverse": (X[0] @ np.linalg.pinv(P.T))[-1],
        "weights_alone": X[0] @ W[:, -1],
    }


DERIVATIONS = {
    "first-direction": first_direction,
    "singular-vectors": singular_vectors,
    "regression-on-scores": regression_on_scores,
}
