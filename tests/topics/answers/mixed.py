"""The answers to the formula questions of mixed models, from the topic's own fits."""

from tcml_gui.topics import compute


def correlation_in_a_group(k):
    covariance = compute("mixed", {"estimated": False, "ratio": k}).matrices.marginal
    return covariance[0, 1] / covariance[0, 0]


def posterior_variance(tau, sigma):
    points = [
        (mean + side * sigma * 0.75**0.5, g) for g, mean in enumerate((7, 3)) for side in (1, -1, 1, -1)
    ]
    return compute("mixed", {"points": points, "estimated": False, "ratio": tau / sigma}).effect_sd ** 2
