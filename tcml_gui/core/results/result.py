"""A topic's result: stages that are computed on demand and cached by what they read.

A stage is a method that reads like an attribute. Each parameter that it reads through `self.p`, directly
or through other stages, is recorded, and its value is reused until one of those changes. So a display
choice or the playback position never repeats a computation, and no list of dependencies can go stale.
"""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Generic, Self, TypeAlias, TypeVar, cast, overload

from tcml_gui.core.params.specs import OWN_TABLE, Parameters
from tcml_gui.core.results.cache import CachedValue, Pending, StageCache, may_wait
from tcml_gui.core.results.numbers import show, show_percent
from tcml_gui.core.results.roles import Role
from tcml_gui.core.results.table import ResultTable
from tcml_gui.data.builtin import load_dataset
from tcml_gui.data.table import Table
from tcml_gui.engine.base import InputError
from tcml_gui.engine.progress import checkpoint

P_co = TypeVar("P_co", bound=Parameters, covariant=True)
T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
R = TypeVar("R", bound="AnyResult")
Costly: TypeAlias = bool | Callable[[Any], bool]

END = 10**9  # the playback position that stays at the last step, however long the run
NO_TABLE = Table({})
_ROUGH = "@rough"  # among the reads of a rough value, and of all that come from it
_ROUGH_SHARE = 10  # a rough answer takes one part in so many of the work


class Unavailable(InputError):
    """This quantity does not exist for these settings. The message says why."""


def table_in_use(params: object, own: Table | None) -> Table:
    name = getattr(params, "dataset", None)
    if name is None:
        return NO_TABLE
    if name != OWN_TABLE:
        return load_dataset(name)
    if own is None:
        raise InputError("No table is open. Open one, or pick a built-in data set.")
    return own


_recording: ContextVar[tuple["_Evaluator", dict[str, object]] | None] = ContextVar("recording", default=None)


class _Evaluator:
    """Evaluates stages for one set of inputs, and records what each reads. A result and its parts share one."""

    def __init__(self, params: object, table: Table | None, step: int, cache: StageCache) -> None:
        self.params, self.cache = params, cache
        self.used_rough = self.computed_rough = False
        self.running: list[dict[str, object]] = []  # the reads so far of the costly stages being computed
        self._inputs: dict[str, object] = {**vars(params), "@step": step, "@table": table, _ROUGH: False}
        self._known: dict[Stage[object], CachedValue] = {}

    def read(self, name: str) -> object:
        value = self._inputs[name]
        self._record({name: value})
        return value

    def allowing_rough(self) -> "_Evaluator":
        other = copy(self)
        other.running, other._inputs, other._known = [], {**self._inputs, _ROUGH: True}, dict(self._known)
        return other

    def effort(self, full: int, least: int) -> int:
        if not (self._inputs[_ROUGH] and self.running) or full <= least:
            return full
        self.read(_ROUGH)
        self.computed_rough = True
        return max(full // _ROUGH_SHARE, least)

    def agrees_with(self, reads: Mapping[str, object]) -> bool:
        return all(self._inputs[name] is old or self._inputs[name] == old for name, old in reads.items())

    def evaluate(self, stage: "Stage[T]", result: "AnyResult") -> T:
        cached = self._known.get(stage) or self._look_up(stage) or self._compute(stage, result)
        self._known[stage] = cached
        self._record(cached.reads)
        if cached.error is not None:
            raise copy(cached.error)  # a copy has no traceback, which would keep its frames alive
        return cast(T, cached.value)

    def _record(self, reads: Mapping[str, object]) -> None:
        self.used_rough |= _ROUGH in reads
        if (recording := _recording.get()) is not None and recording[0] is self:
            recording[1].update(reads)

    def _look_up(self, stage: "Stage[object]") -> CachedValue | None:
        return next((cached for cached in self.cache.get(stage) if self.agrees_with(cached.reads)), None)

    def _compute(self, stage: "Stage[object]", result: "AnyResult") -> CachedValue:
        checkpoint()
        reads: dict[str, object] = {}
        token = _recording.set((self, reads))
        started = False
        try:
            if stage.is_costly_for(result):
                if not may_wait():
                    raise Pending
                started = True
                self.running.append(reads)
            cached = CachedValue(reads, stage.method(result), None)
        except InputError as error:
            cached = CachedValue(reads, None, copy(error))
        finally:
            _recording.reset(token)
            if started:
                self.running.pop()
        self.cache.put(stage, cached)
        self.cache.costly_count += started
        return cached


class _RecordingParams:
    """Stands in for the parameters, and records each field that is read."""

    def __init__(self, evaluator: _Evaluator) -> None:
        self._evaluator = evaluator

    def __getattr__(self, name: str) -> object:
        params = self._evaluator.params
        if name in vars(params):
            return self._evaluator.read(name)
        return getattr(type(params), name).__get__(self)  # a method or property, whose reads count too


class Result(Generic[P_co]):
    """All that a topic computes from its parameters, table and playback position.

    A subclass declares stages, readouts, tables and notices. A large one holds other results as `Part`s.
    """

    def __init__(
        self, params: P_co, table: Table | None = None, step: int = END, cache: StageCache | None = None
    ) -> None:
        self._evaluator = _Evaluator(params, table, step, cache or StageCache())

    @property
    def p(self) -> P_co:
        """The parameters, as stages must read them."""
        return cast(P_co, _RecordingParams(self._evaluator))

    @property
    def params(self) -> P_co:
        """The parameters themselves. Reading them is not recorded, so a stage uses `p`."""
        return cast(P_co, self._evaluator.params)

    @property
    def cache(self) -> StageCache:
        return self._evaluator.cache

    @property
    def step(self) -> int:
        """The playback position. It can lie past the last step, so use `min` or `Trace.at`."""
        return cast(int, self._evaluator.read("@step"))

    @property
    def table(self) -> Table:
        return table_in_use(self.p, cast(Table | None, self._evaluator.read("@table")))

    def part(self, kind: type[R]) -> R:
        """Return another kind of result for the same inputs. It shares this one's values."""
        part = kind.__new__(kind)
        part._evaluator = self._evaluator
        return part

    def effort(self, full: int, least: int = 2) -> int:
        """Return how many runs or steps a costly stage is to make: all, or a tenth for a first rough answer."""
        return self._evaluator.effort(full, least)

    def allowing_rough(self) -> Self:
        """Return a result for the same inputs and cache, whose costly stages may spare effort.

        No other result ever sees such a value, or one that was computed from it.
        """
        result = self.part(type(self))
        result._evaluator = self._evaluator.allowing_rough()
        return result

    @property
    def is_rough(self) -> bool:
        """Whether a value that was asked of this result is a rough one."""
        return self._evaluator.used_rough

    @property
    def is_newly_rough(self) -> bool:
        """Whether such a value was computed for it, and not only found in the cache."""
        return self._evaluator.computed_rough

    def evaluate(self, stage: "Stage[T]") -> T:
        return self._evaluator.evaluate(stage, self)

    def output(self, name: str) -> Any:
        """Return a readout, table or notice of this result or of one of its parts."""
        kind: type = type(self)
        owner, declared = _outputs(kind)[name]
        return self.part(owner).evaluate(declared)

    def value(self, readout: str) -> Any:
        """Return a readout, or None where it is unavailable."""
        try:
            return getattr(self, readout)
        except Unavailable:
            return None

    @property
    def is_in_costly_stage(self) -> bool:
        return bool(self._evaluator.running)

    def works_for(self, other: "AnyResult") -> bool:
        """Tell whether `other` could use what is being computed here, be it as a rough answer."""
        if other.params is self.params:
            return True
        running = self._evaluator.running[-1:]
        return any(other._evaluator.agrees_with(reads | {_ROUGH: False}) for reads in running)

    if not TYPE_CHECKING:  # or any misspelt attribute would pass the type check

        def __getattr__(self, name):
            """Readouts and tables are attributes of the whole result, whichever part declares them."""
            if name in _outputs(type(self)):
                return self.output(name)
            return object.__getattribute__(self, name)


AnyResult: TypeAlias = Result[Parameters]  # of any topic


@dataclass(frozen=True, eq=False)
class Part(Generic[R]):
    """Declares that a result holds another: `fit = Part(LineFit)`. Its outputs count as the holder's too."""

    kind: type[R]

    @overload
    def __get__(self, result: None, owner: type) -> Self: ...
    @overload
    def __get__(self, result: AnyResult, owner: type) -> R: ...
    def __get__(self, result: AnyResult | None, owner: type) -> Self | R:
        return self if result is None else result.part(self.kind)


@dataclass(frozen=True, eq=False)
class Stage(Generic[T_co]):
    """One cached computation on a result. A costly one runs in the background."""

    method: Callable[[Any], T_co]
    costly: Costly = False

    def is_costly_for(self, result: AnyResult) -> bool:
        return self.costly(result) if callable(self.costly) else self.costly

    @overload
    def __get__(self, result: None, owner: type) -> Self: ...
    @overload
    def __get__(self, result: AnyResult, owner: type) -> T_co: ...
    def __get__(self, result: AnyResult | None, owner: type) -> Self | T_co:
        return self if result is None else result._evaluator.evaluate(self, result)


@dataclass(frozen=True, eq=False, kw_only=True)
class Readout(Stage[T_co]):
    """A named number or word that the window, the exports and the command line show."""

    label: str
    role: Role | None
    digits: int
    percent: bool

    @cached_property
    def help(self) -> str:
        return " ".join((self.method.__doc__ or "").split())

    def text(self, value: Any) -> str:
        if self.percent and value is not None:
            return show_percent(value)
        return show(value, self.digits)


@dataclass(frozen=True, eq=False, kw_only=True)
class Tabulation(Stage[ResultTable]):
    """A named table of results."""

    title: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Notice(Stage[str | Sequence[str] | None]):
    """A remark that qualifies the numbers of some views, or of all if `views` is empty."""

    views: tuple[str, ...]


def stage(method: Callable[[Any], T]) -> Stage[T]:
    """Declare a computation that fits within a frame."""
    return Stage(method)


def costly(when: Costly = True) -> Callable[[Callable[[Any], T]], Stage[T]]:
    """Declare a computation that runs in the background: always, or if `when(result)` holds."""
    return lambda method: Stage(method, when)


def readout(
    label: str, role: Role | None = None, *, digits: int = 4, percent: bool = False
) -> Callable[[Callable[[Any], T]], Readout[T]]:
    """Declare a named number or word. The method's docstring is its tooltip."""
    return lambda method: Readout(method, label=label, role=role, digits=digits, percent=percent)


def tabulation(title: str) -> Callable[[Callable[[Any], ResultTable]], Tabulation]:
    return lambda method: Tabulation(method, title=title)


def notice(*views: str) -> Callable[[Callable[[Any], str | Sequence[str] | None]], Notice]:
    """Declare a remark in plain words, for the named views or for all."""
    return lambda method: Notice(method, views=views)


def stages_of(result_type: type, kind: type[T]) -> Mapping[str, T]:
    """Return the readouts, tabulations or notices of a result class and its parts, in the order of their declaration."""
    of_kind: type = kind
    return cast(Mapping[str, T], _outputs_of_kind(result_type, of_kind))


@cache
def _outputs_of_kind(result_type: type, kind: type) -> dict[str, Stage[object]]:
    return {name: item for name, (_, item) in _outputs(result_type).items() if isinstance(item, kind)}


@cache
def _outputs(result_type: type) -> dict[str, tuple[type[AnyResult], Stage[object]]]:
    """Return each readout, tabulation and notice, with the class that declares it."""
    members = {name: item for base in reversed(result_type.__mro__) for name, item in vars(base).items()}
    outputs: dict[str, tuple[type[AnyResult], Stage[object]]] = {}
    for name, item in members.items():
        if isinstance(item, Part):
            kind: type = item.kind
            found = _outputs(kind)
        elif isinstance(item, Readout | Tabulation | Notice):
            found = {name: (result_type, item)}
        else:
            continue
        if clashes := [name for name, output in found.items() if outputs.get(name, output) != output]:
            raise TypeError(f"{result_type.__name__} has two outputs named {clashes[0]!r}.")
        outputs |= found
    return outputs
