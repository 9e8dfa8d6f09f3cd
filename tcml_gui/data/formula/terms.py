"""The algebra of terms: expands `a * (b + c) - 1` into R's list of terms, in R's order."""

import bisect
import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from tcml_gui.data.expressions.syntax import (
    Call,
    Chain,
    Constant,
    Name,
    Node,
    Prefix,
    deparse,
    names_in,
    quote,
)
from tcml_gui.data.formula.syntax import parse
from tcml_gui.engine.base import InputError

MAX_TERMS = 100_000

Product: TypeAlias = tuple[str, ...]  # the labels of the variables that a term multiplies
_Terms: TypeAlias = list[Product]  # with sorted labels, so that a:b equals b:a


@dataclass(frozen=True)
class Terms:
    """The terms of the fixed part, or of the left of a bar, in R's order."""

    products: tuple[Product, ...]
    intercept: bool


@dataclass(frozen=True)
class GroupedTerm:
    """A random term, `(terms | group)`."""

    terms: Terms
    group: Product


@dataclass(frozen=True, eq=False)
class Formula:
    """A model formula, expanded into its terms."""

    text: str
    response: str
    fixed: Terms
    random: tuple[GroupedTerm, ...]
    offsets: tuple[str, ...]
    # By label: all that is named, the response first. A column of the dot is only its name, which is quicker.
    sources: dict[str, Node | str]

    @cached_property
    def variables(self) -> dict[str, Node]:
        return {label: self.variable(label) for label in self.sources}

    def variable(self, label: str) -> Node:
        return Name(source) if isinstance(source := self.sources[label], str) else source

    @property
    def removed_columns(self) -> dict[str, str]:
        """The columns that are named only to be removed, as in `y ~ . - id`, by label."""
        products = [*self.fixed.products]
        for part in self.random:
            products += [part.group, *part.terms.products]
        used = {self.response, *itertools.chain.from_iterable(products)}
        unused = itertools.filterfalse(used.__contains__, self.sources)
        return {label: node.name for label in unused if isinstance(node := self.variable(label), Name)}


def parse_formula(text: str, columns: Sequence[str] = ()) -> Formula:
    """Expand a formula; `.` stands for those of `columns` that the response does not use."""
    left, right = parse(text)
    response = deparse(left)
    in_response = set(names_in(left))
    expansion = _Expansion([name for name in columns if name not in in_response])
    fixed = expansion.terms(right)
    if (response,) in fixed.products:
        raise InputError(f"The response {response} is also a term on the right of the formula.")
    sources = {response: left, **expansion.variables}
    return Formula(text, response, fixed, tuple(expansion.random), tuple(expansion.offsets), sources)


def _refuse_many(count: int) -> None:
    if count > MAX_TERMS:
        raise InputError(f"The formula expands to more than {MAX_TERMS:,} terms.")


def _distinct(terms: Iterable[Product]) -> _Terms:
    return list(dict.fromkeys(terms))


def _product(*terms: Product) -> Product:
    return tuple(sorted(set(itertools.chain(*terms))))


def _crossed(left: _Terms, right: _Terms) -> _Terms:
    _refuse_many(len(left) * len(right))
    return _distinct(_product(a, b) for a in left for b in right)


class _Expansion:
    """Expands the right of a formula, and collects its variables, offsets and random terms on the way."""

    def __init__(self, dot: list[str]) -> None:
        self.dot = dot
        self.variables: dict[str, Node | str] = {}
        self.offsets: dict[str, None] = {}
        self.random: list[GroupedTerm] = []
        self.intercept = True
        self.work = 0

    def terms(self, node: Node) -> Terms:
        expanded = sorted(_distinct(self.expand(node, adding=True)), key=len)
        first = bisect.bisect_left(expanded, 2, key=len)  # of the interactions
        place = {label: index for index, label in enumerate(self.variables)} if expanded[first:] else {}
        expanded[first:] = [tuple(sorted(term, key=place.__getitem__)) for term in expanded[first:]]
        return Terms(tuple(expanded), self.intercept)

    def variable(self, node: Node) -> str:
        label = deparse(node)
        self.variables.setdefault(label, node)
        return label

    def spend(self, terms: _Terms) -> _Terms:
        """Count what is built on the way too, so that many large pieces are refused as quickly as one."""
        self.work += len(terms)
        _refuse_many(self.work // 5)
        return terms

    def expand(self, node: Node, adding: bool) -> _Terms:
        match node:
            case Name("."):
                labels = list(map(quote, self.dot))
                self.variables.update(zip(labels, self.dot, strict=True))
                return self.spend(list(zip(labels)))
            case Constant():
                self.set_intercept(node, adding)
                return []
            case Prefix("-", operand):
                self.expand(operand, not adding)
                return []
            case Prefix("+", operand):
                return self.expand(operand, adding)
            case Call("(", (Chain(first, (("|" | "||" as bar, group),)),), _):
                self.grouped(first, group, correlated=bar == "|")
                return []
            case Chain(_, (("|" | "||", _), *_)):
                raise InputError("A random term needs brackets and one bar, as in (1 | group).")
            case Call("(", (inner,), _):
                return self.expand(inner, adding)
            case Call("offset", _, _):
                self.offsets[self.variable(node)] = None
                return []
            case Chain(_, rest) if rest[0][0] in ("+", "-", "*", "/", ":", "^", "%in%"):
                return self.expand_chain(node, adding)
        return [(self.variable(node),)]

    def set_intercept(self, constant: Constant, adding: bool) -> None:
        if constant.value not in (0, 1):
            raise InputError(f"{constant.text} is not a term. For arithmetic write I(…), as in I(2 * x).")
        self.intercept = adding if constant.value else not adding

    def expand_chain(self, chain: Chain, adding: bool) -> _Terms:
        terms = self.expand(chain.first, adding)
        for operator, operand in chain.rest:
            terms = self.combine(terms, operator, operand, adding)
            _refuse_many(len(terms))
        return terms

    def combine(self, left: _Terms, operator: str, operand: Node, adding: bool) -> _Terms:
        if operator == "^":
            return self.power(left, operand)
        right = self.expand(operand, not adding if operator == "-" else adding)
        if operator == "+":
            left.extend(right)
            return left
        self.spend(left)
        if operator == "-":
            removed = set(right)
            return [term for term in left if term not in removed]
        if operator == ":":
            return self.spend(_crossed(left, right))
        if operator == "*":
            return self.spend(_distinct(left + right + _crossed(left, right)))
        if operator == "/":
            return _distinct(left + _crossed([_product(*left)], right))
        if operator == "%in%":
            return _crossed(left, [_product(*right)])
        raise InputError(f"Arithmetic with {operator} must stand inside I(…).")

    def power(self, base: _Terms, exponent: Node) -> _Terms:
        if not (isinstance(exponent, Constant) and isinstance(exponent.value, float)) or not (
            exponent.value >= 1 and exponent.value.is_integer()
        ):
            raise InputError("The power of a sum of terms must be 1, 2, 3, …. For arithmetic write I(x^0.5).")
        terms = base
        for _ in range(int(min(exponent.value, len(base))) - 1):
            terms = self.spend(_crossed(base, terms))
        return terms

    def grouped(self, left: Node, group: Node, correlated: bool) -> None:
        inner = _Expansion(self.dot)
        inner.work = self.work
        terms = inner.terms(left)
        self.work = inner.work
        if inner.random or inner.offsets or not (terms.intercept or terms.products):
            raise InputError("The left of a bar needs plain terms, as in (1 | group) or (x | group).")
        self.variables |= inner.variables
        parts = [terms]
        if not correlated:
            parts = [Terms((), intercept=True)] if terms.intercept else []
            parts += [Terms((product,), intercept=False) for product in terms.products]
        self.random += [GroupedTerm(part, product) for product in self.groups(group) for part in parts]

    def groups(self, node: Node) -> list[Product]:
        """Expand `a/b` into `b:a` and `a`, as lme4 names them."""
        match node:
            case Call("(", (inner,), _):
                return self.groups(inner)
            case Name() | Call():
                return [(self.variable(node),)]
            case Chain(first, rest) if {operator for operator, _ in rest} in ({"/"}, {":"}):
                groups = self.groups(first)
                for operator, operand in rest:
                    inner_groups = self.groups(operand)
                    if operator == "/":
                        groups = [group + groups[0] for group in inner_groups] + groups
                    else:
                        groups = [groups[0] + inner_groups[0]]
                    if len(groups[0]) > 20:
                        raise InputError("A grouping may combine at most 20 columns.")
                return groups
        raise InputError("The right of a bar must name groups, as in (1 | a), (1 | a:b) or (1 | a/b).")
