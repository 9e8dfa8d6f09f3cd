"""Turns the text of a formula into a tree, and a tree back into text as R prints it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from tcml_gui.engine.base import InputError

MAX_LENGTH = 200_000
MAX_NESTING = 40


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Constant:
    value: float | bool | str
    text: str


@dataclass(frozen=True)
class Call:
    function: str  # "(" for plain brackets
    arguments: tuple["Node", ...]
    keywords: tuple[str, ...]  # one for each argument; empty where it has none


@dataclass(frozen=True)
class Prefix:
    operator: str
    operand: "Node"


@dataclass(frozen=True)
class Chain:
    """Operators of one precedence, applied from the left. Flat, so that a long sum is not a deep tree."""

    first: "Node"
    rest: tuple[tuple[str, "Node"], ...]


Node: TypeAlias = Name | Constant | Call | Prefix | Chain

_PRECEDENCE = {
    operator: level
    for level, operators in {
        1: "~",
        2: "| ||",
        3: "&",
        5: "== != < > <= >=",
        6: "+ -",
        7: "* /",
        8: "%in% %% %/%",
        9: ":",
        11: "^",
    }.items()
    for operator in operators.split()
}
_PREFIX_PRECEDENCE = {"!": 4, "+": 10, "-": 10}
_UNSPACED = {"/", "^", ":", "%%", "%/%"}
_PLAIN_NAME = r"(?:[^\W\d_]|\.(?![0-9]))[\w.]*"
_RESERVED = re.compile("if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA")
_TOKEN = re.compile(
    rf"""(?P<space>\s+)
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?L?)
    |(?P<name>{_PLAIN_NAME})
    |(?P<quoted>`(?:[^`\\]|\\.)+`)
    |(?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    |(?P<sign>%in%|%%|%/%|\*\*|\|\||[=!<>]=|[-+*/^:~|&!<>(),=])
    |(?P<stray>.)""",
    re.VERBOSE | re.DOTALL,
)
_PASTED_SIGNS = {"−": "-", "–": "-", "∼": "~", "˜": "~"}  # as a PDF of the course has them


class _Token(NamedTuple):
    kind: str
    text: str
    position: int


def _tokens(text: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(text):
        kind, word, position = str(match.lastgroup), match.group(), match.start() + 1
        if word in _PASTED_SIGNS:
            kind, word = "sign", _PASTED_SIGNS[word]
        if kind == "stray" and word in "`'\"":
            raise InputError(f"The {word} at position {position} of the formula is not closed.")
        if kind == "stray":
            raise InputError(
                f"The formula cannot hold {word!r} (position {position}). "
                "Put a column's name in backticks if it has such signs."
            )
        if kind != "space":
            yield _Token(kind, "^" if word == "**" else word, position)
    yield _Token("end", "", len(text) + 1)


class _Parser:
    def __init__(self, text: str) -> None:
        self.ahead = list(_tokens(text))[::-1]

    def accept(self, sign: str) -> bool:
        found = self.ahead[-1].text == sign
        if found:
            self.ahead.pop()
        return found

    def expect(self, sign: str) -> None:
        if not self.accept(sign):
            raise _unexpected(self.ahead[-1])

    def expression(self, lowest: int, depth: int) -> Node:
        if depth > MAX_NESTING:
            raise InputError(f"The formula is nested more than {MAX_NESTING} deep.")
        node = self.operand(depth)
        while (level := _PRECEDENCE.get(self.ahead[-1].text, 0)) >= lowest:
            rest = []
            while _PRECEDENCE.get(self.ahead[-1].text) == level:
                operator = self.ahead.pop().text
                rest.append((operator, self.expression(level + (operator != "^"), depth + 1)))
            node = Chain(node, tuple(rest))
        return node

    def operand(self, depth: int) -> Node:
        token = self.ahead.pop()
        if token.text in _PREFIX_PRECEDENCE:
            return Prefix(token.text, self.expression(_PREFIX_PRECEDENCE[token.text], depth + 1))
        if token.text == "(":
            inner = self.expression(2, depth + 1)
            self.expect(")")
            return Call("(", (inner,), ("",))
        if token.kind == "number":
            value = float(token.text.removesuffix("L"))
            return Constant(value, token.text if token.text.endswith("L") else _number_text(value))
        if token.kind in ("text", "quoted"):
            word = re.sub(r"\\(.)", r"\1", token.text[1:-1], flags=re.DOTALL)
            return Name(word) if token.kind == "quoted" else Constant(word, text_literal(word))
        if token.kind != "name":
            raise _unexpected(token)
        if token.text in ("TRUE", "FALSE"):
            return Constant(token.text == "TRUE", token.text)
        return self.call(token.text, depth) if self.accept("(") else Name(token.text)

    def call(self, function: str, depth: int) -> Call:
        arguments: list[Node] = []
        keywords = []
        while not self.accept(")"):
            if arguments:
                self.expect(",")
            keyword = ""
            if self.ahead[-1].kind in ("name", "quoted") and self.ahead[-2].text == "=":
                keyword = "".join(names_in(self.operand(depth)))
                self.ahead.pop()
            keywords.append(keyword)
            arguments.append(self.expression(2, depth + 1))
        return Call(function, tuple(arguments), tuple(keywords))


def _unexpected(token: _Token) -> InputError:
    if token.kind == "end":
        return InputError("The formula ends too early: a term or a closing bracket is missing.")
    hint = ""
    if token.kind in ("name", "number"):
        hint = " Join terms with +, and put a name with spaces in backticks."
    elif token.text == "=":
        hint = " Write response ~ terms."
    return InputError(f"Unexpected {token.text[:40]!r} at position {token.position} of the formula.{hint}")


def parse(text: str) -> tuple[Node, Node]:
    """Return the two sides of `response ~ terms`."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The formula is longer than {MAX_LENGTH:,} characters.")
    parser = _Parser(text)
    if parser.ahead[-1].text in ("", "~"):
        raise InputError("A formula needs a response and terms, such as y ~ x.")
    left = parser.expression(2, 0)
    if parser.ahead[-1].kind == "end":
        raise InputError("A formula needs a ~ between the response and the terms, such as y ~ x.")
    parser.expect("~")
    right = parser.expression(2, 0)
    parser.expect("")
    return left, right


def _number_text(value: float) -> str:
    fixed = np.format_float_positional(value, precision=15, fractional=False, trim="-")
    scientific = np.format_float_scientific(value, precision=14, trim="-", exp_digits=2)
    return fixed if len(fixed) <= len(scientific) else scientific


def _enclose(word: str, mark: str) -> str:
    return mark + word.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark


def text_literal(text: str) -> str:
    return _enclose(text, '"')


def quote(name: str) -> str:
    """Return a column's name as a formula must spell it."""
    plain = re.fullmatch(_PLAIN_NAME, name) and not _RESERVED.fullmatch(name)
    return name if plain else _enclose(name, "`")


def deparse(node: Node) -> str:
    """Return the text that R prints for a tree, from which coefficients take their names."""
    match node:
        case Name(name):
            return quote(name)
        case Constant(_, text):
            return text
        case Prefix(operator, operand):
            return operator + deparse(operand)
        case Call(function, arguments, keywords):
            parts = [
                f"{quote(k)} = {deparse(a)}" if k else deparse(a)
                for k, a in zip(keywords, arguments, strict=True)
            ]
            return f"{function.removesuffix('(')}({', '.join(parts)})"
        case Chain(first, rest):
            return deparse(first) + "".join(
                (operator if operator in _UNSPACED else f" {operator} ") + deparse(operand)
                for operator, operand in rest
            )


def names_in(node: Node) -> list[str]:
    match node:
        case Name(name):
            return [name]
        case Constant():
            return []
        case Prefix(_, operand):
            return names_in(operand)
        case Call(_, arguments, _):
            return [name for argument in arguments for name in names_in(argument)]
        case Chain(first, rest):
            return names_in(first) + [name for _, operand in rest for name in names_in(operand)]
