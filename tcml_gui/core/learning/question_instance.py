"""A question with its numbers drawn: its texts, its answer, and the settings that show it."""

import math
import random
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from tcml_gui.core.learning.question import Option, Question
from tcml_gui.core.results.numbers import show
from tcml_gui.data.expressions.expression import expression, value_of
from tcml_gui.data.expressions.latex import number_latex
from tcml_gui.data.expressions.syntax import Call, Constant, Node, deparse, substitute
from tcml_gui.engine.base import InputError

_MOST_DRAWS = 300
_DIGITS = 4  # of a number in a text, unless it has a short exact form
PLACEHOLDER = re.compile(r"\{\{([^{}\\$]+)\}\}")
_MATHEMATICS = re.compile(r"(\$\$.+?\$\$|\$.+?\$)", re.DOTALL)


@dataclass(frozen=True)
class QuestionInstance:
    """One instance of a question. The same seed gives the same numbers in every version of TCML."""

    question: Question
    seed: int
    given: Mapping[str, float]

    @classmethod
    def draw(cls, question: Question, seed: int) -> "QuestionInstance":
        generator = random.Random(seed)
        for _ in range(_MOST_DRAWS):
            given: dict[str, float] = {}
            for name, values in question.given.items():
                if isinstance(values, str):
                    given[name] = value_of(values, given, condition=True)
                else:  # Python promises a fixed sequence only for random()
                    given[name] = values[int(generator.random() * len(values))]
            if not question.require or value_of(question.require, given, condition=True):
                return cls(question, seed, given)
        raise InputError(f"No numbers were found for which {question.require!r} holds.")

    def with_readouts(self, readouts: Mapping[str, float]) -> "QuestionInstance":
        """Let the answer and the solution use a topic's numbers too."""
        return replace(self, given={**readouts, **self.given})

    @property
    def text(self) -> str:
        return self.fill(self.question.text)

    @property
    def solution(self) -> str:
        """The worked solution, in which `{{answer}}` is the answer of a number question."""
        return self.fill(
            self.question.solution, {"answer": self.number} if self.question.kind == "number" else {}
        )

    @property
    def options(self) -> list[Option]:
        """The options of a choice, in this problem's order."""
        generator = random.Random(self.seed)
        shuffled = sorted(self.question.options, key=lambda option: generator.random())
        return [Option(self.fill(item.text), self.fill(item.feedback), item.correct) for item in shuffled]

    @property
    def number(self) -> float:
        return value_of(self.question.answer, self.given)

    @property
    def answer(self) -> float | str | None:
        """The right answer as a student would give it: a number, a formula, or the text of an option."""
        question = self.question
        if question.kind == "number":
            return self.number
        if question.kind == "choice":
            return next((option.text for option in self.options if option.correct), None)
        if question.kind == "formula":
            tree = expression(question.answer, (*question.variables, *self.given)).tree
            return deparse(substitute(tree, {name: _literal(value) for name, value in self.given.items()}))
        return None

    @property
    def settings(self) -> dict[str, object]:
        """The parameter changes that set the question's view to this very problem."""
        return {name: self._setting(value) for name, value in self.question.settings.items()}

    @property
    def example(self) -> dict[str, float]:
        """The values that a formula's variables have at those settings."""
        items = self.question.example.items()
        return {name: value_of(v, self.given) if isinstance(v, str) else v for name, v in items}

    def _setting(self, value: object) -> object:
        if isinstance(value, list | tuple):
            return [self._setting(item) for item in value]
        if isinstance(value, dict):
            return {name: self._setting(item) for name, item in value.items()}
        if isinstance(value, str) and value.startswith("="):
            return value_of(value[1:], self.given)
        return value

    @property
    def plots_remark(self) -> str:
        """Rich text that names the values of a formula's variables in the plots."""
        if example := self.example:
            values = (
                f"${expression(name, (name,)).latex} = {number_latex(v, _DIGITS)}$"
                for name, v in example.items()
            )
            return f"The plots show the case {', '.join(values)}."
        return ""

    def fill(self, text: str, more: Mapping[str, float] | None = None) -> str:
        """Write the numbers into a text. `{{(a)}}` keeps its brackets only if a is negative."""
        values = {**self.given, **(more or {})}
        parts = _MATHEMATICS.split(text)
        return "".join(_filled(part, values, latex=index % 2 == 1) for index, part in enumerate(parts))


def _filled(text: str, values: Mapping[str, float], *, latex: bool) -> str:
    def number(match: re.Match[str]) -> str:
        value = value_of(match[1], values) + 0.0  # never a negative zero
        if not math.isfinite(value):
            raise InputError(f"{match[0]} has no value for these numbers.")
        digits = 7 if math.isclose(float(f"{value:.7g}"), value, rel_tol=1e-12) else _DIGITS
        digits = max(digits, min(len(f"{abs(value):.0f}"), 9))
        written = number_latex(value, digits) if latex else show(value, digits, trim=True)
        tree = expression(match[1], tuple(values)).tree
        return f"({written})" if value < 0 and isinstance(tree, Call) and tree.function == "(" else written

    return PLACEHOLDER.sub(number, text)


def _literal(value: float) -> Node:
    number = Constant(value, f"{value:.12g}")
    return Call("(", (number,), ("",)) if value < 0 else number
