"""The same fit as a script for R."""

from tcml_gui.data.formula.syntax import deparse, parse, quote, text_literal
from tcml_gui.data.table import Factor, Table
from tcml_gui.topics.model_fitter.fits import Model
from tcml_gui.topics.model_fitter.params import Params


def _glmnet_lines(model: Model, arguments: list[str], p: Params) -> list[str]:
    weights = [f"weights = {quote(p.weights)}"] * bool(p.weights)
    lines = [f"m <- model.frame({', '.join([*arguments, *weights])})", "y <- model.response(m)"]
    if model.family == "binomial":
        lines.append("if (is.matrix(y)) y <- y[, 2:1] else if (!is.factor(y)) y <- cbind(1 - y, y)")
    return [
        *lines,
        "X <- cbind(model.matrix(terms(m), m)[, -1, drop = FALSE], 0)  # glmnet needs two columns",
        f'fit <- glmnet::glmnet(X, y, "{model.family}", alpha = 0, lambda = {p.penalty!r},',
        "  weights = model.weights(m), offset = model.offset(m), thresh = 1e-14)",
        "coef(fit)",
    ]


def r_script(model: Model, table: Table, p: Params) -> str:
    design = model.design
    file = text_literal(table.name if table.name.lower().endswith(".csv") else f"{table.name}.csv")
    # Read as text, or levels such as 01 and T would become numbers and truth values.
    text = ", ".join(
        f'{quote(name)} = "character"' for name in design.source.factor_names if name in table.factor_names
    )
    classes = f",\n  colClasses = c({text})" * bool(text)
    lines = [
        "# Needs the table as a CSV file with commas.",
        f'd <- read.csv({file}, check.names = FALSE, na.strings = c("", "NA"){classes})',
    ]
    for name, column in design.source.columns.items():
        if isinstance(column, Factor):
            lines.append(f"d${quote(name)} <- factor(d${quote(name)})")
            if len(column.levels) <= 30:
                lines[-1] = f"{lines[-1][:-1]}, levels = c({', '.join(map(text_literal, column.levels))}))"
            else:
                lines.append(f"d${quote(name)} <- relevel(d${quote(name)}, {text_literal(column.levels[0])})")
    lines += [f"d${quote(name)}[{row}] <- {value!r}" for name, row, value in p.moved]
    if p.drop_rows:
        lines.append(f"d <- droplevels(d[-c({', '.join(map(str, p.drop_rows))}), ])")
    if p.coding == "sum":
        lines.append('options(contrasts = c("contr.sum", "contr.poly"))')

    arguments = [" ~ ".join(map(deparse, parse(p.formula))), "data = d"]
    if p.penalty is not None:
        return "\n".join([*lines, *_glmnet_lines(model, arguments, p), ""])
    if p.weights:
        arguments.append(f"weights = {quote(p.weights)}")
    function, dispersion = "lm", p.dispersion or (1 if model.family == "exponential" else None)
    if model.kind == "mixed":
        function = "lmerTest::lmer"
        arguments += ["REML = FALSE"] * p.ml
    elif model.kind == "multinomial":
        function, dispersion = "nnet::multinom", None
    elif model.family == "negative.binomial":
        function = "MASS::glm.nb"
        arguments.append(f"link = {model.link}")
    elif (model.family, model.link, dispersion) != ("gaussian", "identity", None):
        function, family = "glm", "Gamma" if model.family == "exponential" else model.family
        arguments.append(f"family = {family}(link = {text_literal(model.link)})")
    lines.append(f"fit <- {function}(" + ",\n  ".join(arguments) + ")")
    fixed = dispersion and model.kind == "linear"
    lines.append(f"summary(fit, dispersion = {dispersion!r})" if fixed else "summary(fit)")
    return "\n".join([*lines, ""])
