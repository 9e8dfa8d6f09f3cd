"""Lessons and their file format, which docs/lessons.md describes."""

import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from tcml_gui.core.files import write_text
from tcml_gui.core.numbers import to_json
from tcml_gui.core.params import parse_values
from tcml_gui.core.result import END, table_in_use
from tcml_gui.core.topic import State, Topic
from tcml_gui.data.table import Column, Factor, Table
from tcml_gui.engine.base import InputError

FORMAT, VERSION = "tcml-lesson", 1
T = TypeVar("T")
_INFINITE = {"Inf": math.inf, "-Inf": -math.inf}


@dataclass(frozen=True)
class Scene:
    topic: str
    state: State
    title: str = ""
    note: str = ""
    hidden: tuple[str, ...] = ()  # controls
    concealed: bool = False  # the result waits for a key


@dataclass(frozen=True)
class Lesson:
    scenes: tuple[Scene, ...] = ()
    title: str = ""


def table_record(table: Table) -> dict[str, Any]:
    columns = []
    for name, column in table.columns.items():
        if isinstance(column, Factor):
            columns.append({"name": name, "levels": list(column.levels), "codes": column.codes.tolist()})
            columns[-1] |= {"fault": column.fault} if column.fault else {}
        else:
            values = column.astype(object)
            values[np.isnan(column)] = None
            for word, number in _INFINITE.items():
                values[column == number] = word
            columns.append({"name": name, "values": values.tolist()})
    return {"name": table.name, "notices": list(table.notices), "columns": columns}


def table_from_record(record: Any) -> Table:
    columns: dict[str, Column] = {}
    for item in _field(record, "columns", list):
        name = _field(item, "name", str)
        if name in columns:
            raise InputError(f"column {name!r} occurs twice")
        columns[name] = _column(item, name)
    if len({len(column) for column in columns.values()}) != 1:
        raise InputError("a table's columns differ in length")
    return Table(columns, _field(record, "name", str, "table"), _texts(record, "notices"))


def _column(item: Any, name: str) -> Column:
    try:
        if "levels" not in item:
            cells = _field(item, "values", list)
            return np.array([_INFINITE[c] if isinstance(c, str) else c for c in cells], float).reshape(
                len(cells)
            )
        levels, codes = _texts(item, "levels"), np.array(_field(item, "codes", list))
        known = codes.ndim == 1 and np.isin(codes, np.arange(-1, len(levels))).all()
        if known and len(set(levels)) == len(levels):
            return Factor(codes.astype(np.int32), levels, _field(item, "fault", str, "") or None)
    except (TypeError, ValueError, KeyError, OverflowError):
        pass
    raise InputError(f"column {name!r} is damaged")


def tables_of(lesson: Lesson) -> dict[str, Table]:
    return {
        _table_id(table): table for scene in lesson.scenes if (table := scene.state.used_table) is not None
    }


def lesson_record(lesson: Lesson) -> dict[str, Any]:
    """Return all but the tables."""
    scenes = [_scene_record(scene) for scene in lesson.scenes]
    return {"format": FORMAT, "version": VERSION, "title": lesson.title, "scenes": scenes}


def dumps(lesson: Lesson) -> str:
    tables = {key: table_record(table) for key, table in tables_of(lesson).items()}
    return _layout({**lesson_record(lesson), "tables": tables}, "") + "\n"


def _table_id(table: Table) -> str:
    return re.sub(r"\W+", "-", table.name[:40]) + "-" + table.key


def _layout(value: Any, indent: str) -> str:
    """Write one key a line, but a list of plain values on one line, so that a table stays compact."""
    inner = indent + " "
    if isinstance(value, dict) and value:
        lines = (f"{inner}{_layout(key, inner)}: {_layout(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n" + ",\n".join(inner + _layout(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _scene_record(scene: Scene) -> dict[str, Any]:
    state = scene.state
    return {
        "topic": scene.topic,
        "title": scene.title,
        "note": scene.note,
        "view": state.view,
        "step": None if state.step == END else state.step,
        "hidden": list(scene.hidden),
        "concealed": scene.concealed,
        "table": None if state.used_table is None else _table_id(state.used_table),
        "parameters": to_json(vars(state.params)),
    }


def loads(data: bytes | str, topic_named: Callable[[str], Topic[Any]]) -> Lesson:
    try:
        record = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON ({error})") from None
    return lesson_from_record(record, topic_named)


def lesson_from_record(record: Any, topic_named: Callable[[str], Topic[Any]]) -> Lesson:
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise InputError("it is not a TCML lesson")
    if (version := _field(record, "version", int)) != VERSION:
        cause = "comes from a newer TCML" if version > VERSION else "is damaged"
        raise InputError(f"it {cause} (format version {version}; this program reads {VERSION})")
    tables = {key: table_from_record(item) for key, item in _field(record, "tables", dict, {}).items()}
    scenes = []
    for number, item in enumerate(_field(record, "scenes", list), 1):
        try:
            scenes.append(_scene(item, tables, topic_named))
        except InputError as error:
            raise InputError(f"scene {number}: {error}") from None
    return Lesson(tuple(scenes), _field(record, "title", str, ""))


def _scene(record: Any, tables: dict[str, Table], topic_named: Callable[[str], Topic[Any]]) -> Scene:
    topic_id = _field(record, "topic", str)
    topic = topic_named(topic_id)
    params = topic.params(**parse_values(topic.params, _field(record, "parameters", dict, {})))
    key = _field(record, "table", str, "")
    if key and key not in tables:
        raise InputError(f"its table {key!r} is missing")
    table_in_use(params, tables.get(key))
    view = topic.view(_field(record, "view", str, topic.views[0].id))
    state = State(params, view.id, min(max(0, _field(record, "step", int, END)), END), tables.get(key))
    title, note = _field(record, "title", str, ""), _field(record, "note", str, "")
    return Scene(
        topic_id, state, title, note, _texts(record, "hidden"), _field(record, "concealed", bool, False)
    )


def _field(record: Any, key: str, kind: type[T], default: T | None = None) -> T:
    value = record.get(key) if isinstance(record, dict) else None
    value = default if value is None else value
    if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
        raise InputError(f"{key!r} is missing or of the wrong type")
    return value


def _texts(record: Any, key: str) -> tuple[str, ...]:
    items: list[Any] = _field(record, key, list, [])
    if not all(isinstance(item, str) for item in items):
        raise InputError(f"{key!r} must list texts")
    return tuple(items)


def save_lesson(lesson: Lesson, path: Path) -> None:
    write_text(path, dumps(lesson))


def read_lesson(path: Path, topic_named: Callable[[str], Topic[Any]]) -> Lesson:
    try:
        return loads(path.read_bytes(), topic_named)
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"Cannot open {path.name}: {str(error).rstrip('.')}.") from None
