from scipy.special import logit

from tcml_gui.topics import compute


def loss_of_a_negative(g):
    return compute("logistic", {"points": [(1, 0, 1)], "anchor": (0, 0), "normal": (g, 0)}).your_loss


def ratio_of_the_gradients(p):
    return compute("logistic", {"points": [(1, 0, 0), (-1, 0, 1)], "start": (logit(p), 0)}).gradient_ratio
