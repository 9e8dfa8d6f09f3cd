"""The formula language. Expected names and orders are those of R's `model.matrix`."""

import numpy as np
import pytest

from tcml_gui.data.expressions.syntax import deparse, quote
from tcml_gui.data.formula.design import build_design
from tcml_gui.data.formula.syntax import parse
from tcml_gui.data.table import Factor, Table
from tcml_gui.engine.base import InputError

RNG = np.random.default_rng(0)
TABLE = Table(
    {
        "y": RNG.normal(size=12),
        "x": np.arange(1.0, 13),
        "a": Factor.of("pqr" * 4),
        "b": Factor.of("uuuvvv" * 2),
        "net yield": RNG.normal(size=12),
    }
)


@pytest.mark.parametrize(
    ("terms", "names"),
    [
        ("a*b", "1 aq ar bv aq:bv ar:bv"),
        ("a:b", "1 ap:bu aq:bu ar:bu ap:bv aq:bv ar:bv"),
        ("x + a:x", "1 x x:aq x:ar"),
        ("a:x + b", "1 bv ap:x aq:x ar:x"),
        ("b/a", "1 bv bu:aq bv:aq bu:ar bv:ar"),
        ("b + x %in% b", "1 bv bu:x bv:x"),
        ("0 + x + a + b", "x ap aq ar bv"),
        ("-1 + x + 1", "1 x"),
        ("(a + b + x)^2 - a:b - a:x", "1 aq ar bv x bv:x"),
        ("x^2 + x:x", "1 x"),
        (". - a - `net yield`", "1 x bv"),
        ("I(x**2) + I(1e5*x/.0001)", ["1", "I(x^2)", "I(1e+05 * x/1e-04)"]),
        ("log(`net yield`+10)", ["1", "log(`net yield` + 10)"]),
        ("I(x>3&a!='p')", ["1", 'I(x > 3 & a != "p")TRUE']),
        ("poly(x,2,raw=TRUE)", ["1", "poly(x, 2, raw = TRUE)1", "poly(x, 2, raw = TRUE)2"]),
        ("factor(x %% 3) + offset(x)", "1 factor(x%%3)1 factor(x%%3)2"),
    ],
)
def test_names_and_order(terms, names):
    names = names.split() if isinstance(names, str) else names
    assert build_design(TABLE, f"y ~ {terms}").names == tuple({"1": "(Intercept)"}.get(n, n) for n in names)


def test_arithmetic_has_rs_precedence():
    x = TABLE["x"]
    design = build_design(TABLE, "y ~ 0 + I(-x^2) + I(2^-x) + I(x - 1 - 2/4/x) + I(x^2^0.5) + scale(x)")
    wanted = [-(x**2), 2**-x, x - 1 - 0.5 / x, x ** (2**0.5), (x - 6.5) / x.std(ddof=1)]
    np.testing.assert_allclose(design.X.T, wanted)


def test_sum_coding_and_reference_level():
    design = build_design(TABLE, "y ~ a", levels={"a": ["r"]})
    assert design.names == ("(Intercept)", "ap", "aq")
    np.testing.assert_array_equal(design.recoded("sum").X[:3, 1:], [[0, 1], [-1, -1], [1, 0]])


def test_poly_is_the_orthonormalised_powers():
    Q, R = np.linalg.qr(np.vander(TABLE["x"] - 6.5, 5, increasing=True))
    np.testing.assert_allclose(
        build_design(TABLE, "y ~ 0 + poly(x, 4)").X, (Q * np.sign(np.diag(R)))[:, 1:], atol=1e-12
    )


def test_new_rows_keep_the_fitted_centres_and_levels():
    design = build_design(
        TABLE, "y ~ poly(x, 2) * a + scale(`net yield`) + I(x - mean(x)):b + offset(log(x))"
    )
    new = design.encode(TABLE.take(np.array([7, 1])).with_column("a", Factor.of("qq")))
    np.testing.assert_allclose(new.X, design.X[[7, 1]])
    np.testing.assert_allclose(new.offset, np.log([8, 2]))


def test_random_terms():
    design = build_design(TABLE, "y ~ x + (1 | a/b) + (x || b)")
    assert design.names == ("(Intercept)", "x")
    assert [(term.group, term.names, len(term.factor.levels)) for term in design.random] == [
        ("b:a", ("(Intercept)",), 6),
        ("a", ("(Intercept)",), 3),
        ("b", ("(Intercept)",), 2),
        ("b", ("x",), 2),
    ]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("", "needs a response"),
        ("y", "needs a ~"),
        ("y ~ x +", "ends too early"),
        ("y ~ net yield", "backticks"),
        ("y ~ 2*x", r"I\(2 \* x\)"),
        ("y ~ x | a", "brackets"),
        ("y ~ y + x", "also a term"),
        ("y ~ lg(x)", "Did you mean 'log'"),
        ("y ~ log(a)", "numbers"),
        ("y ~ poly(x)(2)", "Unexpected"),
        ("y ~ poly(x, 2, 3, 4)", "arguments"),
        ("y ~ poly(x, 1e9)", "degree"),
        ("y ~ I(__import__('os').getpid())", "cannot hold"),
        ("y ~ " + "(" * 500 + "x" + ")" * 500, "nested"),
        ("y ~ " + "-" * 500 + "x", "nested"),
        ("y ~ " + "x + " * 60_000 + "x", "longer"),
        ("y ~ " + "*".join(f"I(x+{k})" for k in range(40)), "terms"),
        ("y ~ " + ":".join(f"factor(x+{k})" for k in range(12)), "limits"),
    ],
    ids=lambda text: text[:20],
)
def test_mistakes_get_one_line(formula, message):
    with pytest.raises(InputError, match=message) as error:
        build_design(TABLE, formula)
    assert "\n" not in str(error.value)


def test_too_many_levels_are_refused():
    with pytest.raises(InputError, match="3,000 levels"):
        build_design(Table({"y": np.zeros(3000), "id": np.arange(3000.0)}), "y ~ factor(id)")


def test_a_long_sum_and_a_wide_table():
    table = Table({f"g{j}": np.arange(3.0) for j in range(3000)})
    assert build_design(table, "g0 ~ " + " + ".join(list(table.columns)[1:])).X.shape == (3, 3000)


@pytest.mark.parametrize(
    "name", ["a b", "x`y", "back\\slash", "2nd", "TRUE", "if", "<b>", "Höhe", "a.b", "_u"]
)
def test_any_name_can_be_quoted(name):
    assert build_design(TABLE.with_column(name, TABLE["x"]), f"y ~ {quote(name)}").predictors == [name]


def test_random_formulas_give_a_design_or_a_refusal():
    rng = np.random.default_rng(1)
    atoms = ["x", "x", "a", "b", ".", "0", "1", "2", "'p'", "TRUE", "`net yield`"]
    signs = ["+", "+", "-", "*", ":", "/", "^", "|", "%in%", "==", ","]
    calls = [
        "",
        "",
        "I",
        "log",
        "poly",
        "scale",
        "factor",
        "offset",
        "cbind",
        "c",
        "relevel",
        "mean",
        "round",
    ]

    def expression(depth):
        kind = rng.integers(3) if depth else 0
        if kind == 1:
            return f"{expression(depth - 1)} {rng.choice(signs)} {expression(depth - 1)}"
        return f"{rng.choice(calls)}({expression(depth - 1)})" if kind else rng.choice(atoms)

    built = 0
    for _ in range(1500):
        formula = f"y ~ {expression(4)}"
        try:
            design = build_design(TABLE, formula)
        except InputError:
            continue
        built += 1
        right = parse(formula)[1]
        assert parse(f"y ~ {deparse(right)}")[1] == right
        np.testing.assert_allclose(design.encode(TABLE).X[design.rows], design.X)
    assert built > 300


def test_random_characters_give_a_design_or_one_line():
    rng = np.random.default_rng(2)
    pieces = [*"~+-*/:^|()()`'\"\\,.=<>!&%$#[]{} \n\0é−²", "x", "a", "1", "1e", "1e999", "I(", "log(", "%in%"]
    refused = 0
    for _ in range(3000):
        try:
            design = build_design(TABLE, "y ~ " + "".join(rng.choice(pieces, rng.integers(1, 9))))
        except InputError as error:
            refused += 1
            assert "\n" not in str(error)
        else:
            assert np.isfinite(design.X).all()
    assert 2000 < refused < 3000


def test_a_wide_table_keeps_the_order_of_its_columns_and_finds_each_missing_cell():
    cells = np.random.default_rng(0).normal(size=(6, 330))
    cells[1, 99] = cells[4, 329] = np.nan
    columns = {f"x{j}": cells[:, j] for j in range(330)}
    before, after = dict(list(columns.items())[:150]), dict(list(columns.items())[150:])
    design = build_design(Table({**before, "g": Factor.of("aabbab"), "y": np.arange(6.0), **after}), "y ~ .")
    assert design.rows.tolist() == [0, 2, 3, 5] and design.names[150:153] == ("x149", "gb", "x150")
    assert np.array_equal(design.X[:, 1:], np.insert(cells[design.rows], 150, [0, 1, 1, 1], axis=1))
