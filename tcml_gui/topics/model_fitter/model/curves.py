"""The curves and cells through the fit that the views draw."""

from dataclasses import replace

import numpy as np

from tcml_gui.core.results.result import Part, Result, Unavailable, costly, notice, stage
from tcml_gui.data.expressions.syntax import Name
from tcml_gui.engine.base import Array, InputError
from tcml_gui.topics._shared.table_design import drawn_rows
from tcml_gui.topics.model_fitter.model import profiles
from tcml_gui.topics.model_fitter.model.fit import FormulaFit, is_large
from tcml_gui.topics.model_fitter.model.kinds import FittedMixedModel, FittedModel
from tcml_gui.topics.model_fitter.model.profiles import Cells, Cut, Held, Predictors
from tcml_gui.topics.model_fitter.params import Params

MOST_POINTS = 1500
MOST_CURVES = 6


class FittedCurves(Result[Params]):
    """The fitted means along a predictor or by cell, and the rows drawn with them."""

    fit = Part(FormulaFit)

    @costly(is_large)
    def predictors(self) -> Predictors:
        return Predictors.of(self.fit.design)

    @costly(is_large)
    def untouched_predictors(self) -> Predictors:
        return Predictors.of(self.fit.original.design)

    @stage
    def given(self) -> dict[str, float | str]:
        return profiles.read_held(self.p.at, self.table)

    @stage
    def held(self) -> Held:
        return self.predictors.held(self.given)

    @stage
    def ranked(self) -> list[str]:
        """The numeric predictors: the chosen one, then by their largest test statistic."""
        found, strength = self.fit.model.coefficients, dict.fromkeys(self.predictors.numbers, 0.0)
        from_column = np.zeros(len(self.fit.design.names))
        np.fmax.at(from_column, found.columns, np.abs(found.statistic))
        for term in self.fit.design.terms:
            for name in self.fit.design.columns_of(term.variables):
                if name in strength:
                    strength[name] = max(strength[name], from_column[term.columns].max())
        return sorted(strength, key=lambda name: (name != self.p.along, -strength[name]))

    @costly(is_large)
    def cut(self) -> Cut:
        if not self.ranked:
            raise Unavailable("The model has no numeric predictor.")
        along = self.ranked[0]
        excluded = self.table.numbers(along)[np.array(self.p.drop_rows, dtype=int) - 1]
        values = np.append(self.predictors.spans[along], excluded[np.isfinite(excluded)])
        x = np.linspace(values.min(), values.max(), 90)
        return profiles.cut(
            self.fit.model, self.predictors, self.held, self.p.level, along, self._by(self.predictors), x
        )

    def _by(self, predictors: Predictors) -> str:
        """The factor that gets a curve for each level."""
        factors = {} if self.fit.model.kind == "multinomial" else predictors.factors
        few = [name for name, factor in factors.items() if len(factor.levels) <= MOST_CURVES]
        return self.p.factor if self.p.factor in few else next(iter(few), "")

    def moved_to(self, shown: Cut, x: Array) -> Cut:
        """The same cut through this model, at other values of its predictor."""
        return profiles.cut(
            self.fit.model, self.predictors, self.held, self.p.level, shown.along, shown.by, x
        )

    def cut_of(self, other: FittedModel, x: Array | None = None) -> Cut:
        """The same cut through another model of the table, or one at other values of its predictor."""
        predictors, shown = Predictors.of(other.design), self.cut
        try:
            held = predictors.held(self.held)
        except InputError as error:
            raise Unavailable(str(error)) from None
        by = shown.by or self._by(predictors)
        if by not in predictors.factors:
            by = ""
        # Held still while a correlated predictor moves, a further one would make a good model look bad.
        if shown.along in predictors.factors or not set(held) <= {*self.held, by}:
            raise Unavailable("The other model depends on predictors that this plot does not account for.")
        return profiles.cut(
            other, predictors, held, self.p.level, shown.along, by, shown.x if x is None else x
        )

    @costly(is_large)
    def untouched_cut(self) -> Cut:
        return self.cut_of(self.fit.untouched)

    @costly(is_large)
    def group_curves(self) -> Array:
        return self.group_curves_at(self.cut.x)

    def group_curves_at(self, x: Array) -> Array:
        if not isinstance(self.fit.model, FittedMixedModel):
            raise Unavailable("The model has no random terms.")
        return profiles.group_curves(self.fit.model, self.predictors, self.held, replace(self.cut, x=x))

    @costly(is_large)
    def cells(self) -> Cells:
        return profiles.cells(self.fit.model, self.predictors, self.p.level)

    @stage
    def shown(self) -> Array:
        """Which of the rows used are drawn."""
        return drawn_rows(self.fit.design.n, MOST_POINTS)

    @notice("fit", "formula", "diagnostics", "compare")
    def sampled(self) -> str | None:
        if self.fit.design.n > MOST_POINTS:
            return f"The plots show a sample of {MOST_POINTS:,} rows; the fit uses all {self.fit.design.n:,}."
        return None

    @costly(is_large)
    def adjustment(self) -> tuple[Array, Array] | None:
        if not self.p.adjust or not self.ranked:
            return None
        return profiles.adjustment(self.fit.model, self.predictors, self.cut, self.shown)

    @stage
    def movable(self) -> str | None:
        """The column of the response, if a point's height is simply its value."""
        node = self.fit.design.formula.variables[self.fit.design.formula.response]
        plain = isinstance(node, Name) and node.name in self.table.numeric_names
        shares = self.fit.family_name in ("binomial", "quasibinomial", "multinomial")
        return node.name if isinstance(node, Name) and plain and not shares else None
