"""Mathematics as people type it."""

import copy
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tcml_gui.data.expressions.expression import Expression, value_of
from tcml_gui.data.expressions.math_functions import MATH_FUNCTIONS
from tcml_gui.data.expressions.syntax import deparse
from tcml_gui.engine.base import InputError
from tcml_gui.kit.text.formula import formula_svg

X, W1, W2, SIGMA = 0.7, -1.5, 2.0, 3.0
VALUES = {"x": X, "w1": W1, "w2": W2, "sigma": SIGMA, "own_rss": 5.0}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2x^2", 2 * X**2),
        ("2 x**2 − 1", 2 * X**2 - 1),
        ("-x^2", -(X**2)),
        ("2^-x^2", 2 ** -(X**2)),
        ("e^x + π", math.exp(X) + math.pi),
        ("e^-x", math.exp(-X)),
        ("2pi x", 2 * math.pi * X),
        ("ln x + log(x)", 2 * math.log(X)),
        ("sin 2x cos x", math.sin(2 * X) * math.cos(X)),
        ("sin^2 x + cos^2(x)", 1),
        ("xsinx", X * math.sin(X)),
        ("2/√x", 2 / math.sqrt(X)),
        ("2|w₁| + ||w1| - 2||x|", 3 + 0.5 * X),
        ("max(0, 1 - x, w_2)", 2),
        ("w1w2 + w₁² + x⁻¹", W1 * W2 + W1**2 + 1 / X),
        ("(x + 1)(x - 1)", X**2 - 1),
        ("x(x + 1)", X * (X + 1)),
        ("1/2x", X / 2),
        ("f(x) = 1e-3x", X / 1000),
        ("y = σ²·2 + \\sigma", 21),
        ("np.exp(x) × Exp[1]", math.exp(X + 1)),
        ("if(0 < x < 1 and not w1 > 0, own_rss, 0)", 5),
        ("x^{2} + w_{1}", X**2 + W1),
        ("Phi(0) + choose(5, 2) + log2(8)", 13.5),
    ],
)
def test_it_reads_what_people_write(text, value):
    assert value_of(text, VALUES) == pytest.approx(value)
    parsed = Expression(text, tuple(VALUES))
    assert value_of(deparse(parsed.tree).replace("`", "").replace("!", "not "), VALUES) == pytest.approx(
        value
    )
    assert "<path" in formula_svg(parsed.latex)[0]


@pytest.mark.parametrize(
    ("text", "position", "words"),
    [
        ("2x + ", 6, "ends too early"),
        ("x + * 2", 5, "Unexpected '*'"),
        ("(x))", 4, "closes nothing"),
        ("1 + sinus(x)", 5, "no function 'sinus'"),
        ("0,5x", 2, "decimals with a point"),
        ("x $ 2", 3, "cannot hold"),
        ("max(x)", 1, "takes 2"),
        ("x 2", 3, "operator before"),
        ("__import__('os')", 1, "cannot hold"),
    ],
)
def test_a_mistake_knows_its_place(text, position, words):
    with pytest.raises(InputError, match=words.replace("*", r"\*")) as caught:
        Expression(text, ("x",))
    assert copy.copy(caught.value).position == position


def test_other_letters_are_constants_and_e_can_be_a_variable():
    assert Expression("a w1^2 + b1 w2 + λ", ("w1", "w2")).constants == ("a", "b1", "lambda")
    assert Expression("2e^2 + 1e-3", ("e",))({"e": 3}) == pytest.approx(18.001)
    for text in ("2e-1", "x" * 600, "(" * 60 + "e" + ")" * 60, "+".join("abcdfghijk")):
        with pytest.raises(InputError):
            Expression(text, ("e",))


@pytest.mark.parametrize("name", [name for name in MATH_FUNCTIONS if name != "choose"])
def test_derivatives_agree_with_finite_differences(name):
    arguments = ["x y/(1 + x^y)", "y/3", "x^3"][: len(MATH_FUNCTIONS[name].partials)]
    f = Expression(f"x {name}({', '.join(arguments)})", ("x", "y"))
    at, h = {"x": np.array([0.4, 0.9]), "y": 1.3}, 1e-6
    for order in ((), ("y",)):
        above, below = (f.derivatives(at | {"x": at["x"] + step}, order)[0] for step in (h, -h))
        assert f.derivatives(at, (*order, "x"))[0] == pytest.approx(
            (above - below) / (2 * h), rel=1e-6, abs=1e-8
        )


def test_powers_have_derivatives_at_zero_and_below():
    f = Expression("x^2 + x^1 + if(x > 0, sqrt(x), 0)", ("x",))
    slope, curvature = f.derivatives({"x": np.array([0.0, -2.0])}, ("x",), ("x", "x"))
    assert slope.tolist() == [1, -3] and curvature.tolist() == [2, 2]


@pytest.mark.parametrize("power", [2, 3, 3.5, 8, 9, -3])
def test_powers_are_those_of_numpy(power):
    x = np.array([-2.5, -0.0, 0.3, 1e200, np.nan])
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(Expression(f"x^({power})", ("x",))({"x": x}), x**power, rtol=1e-14)


PIECES = [*"xa2eπ()()||+-*/^,<=²√_{}ſ٣½ ", "0.5", "1e400", "sin", "max", "if", " and ", "not ", "w₁"]


@settings(max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=8))
def test_any_text_gives_a_value_or_a_refusal(text):
    try:
        parsed = Expression(text, ("x",))
    except InputError:
        return
    values = {"x": np.array([-1.0, 0, 2])} | dict.fromkeys(parsed.constants, 1.0)
    assert (
        all(part.shape == (3,) for part in parsed.derivatives(values, (), ("x",), ("x", "x")))
        and parsed.latex
    )
