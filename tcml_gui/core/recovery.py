"""Keeps the open lesson and the scene on screen on disk, for the next start after a quit or a crash."""

import json
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tcml_gui.core.files import write_text
from tcml_gui.core.lesson import Lesson, Scene, lesson_from_record, lesson_record, table_record, tables_of
from tcml_gui.core.topic import Topic
from tcml_gui.engine.base import InputError

_log = logging.getLogger("tcml")


@dataclass(frozen=True)
class Session:
    lesson: Lesson
    screen: Scene | None
    path: Path | None
    index: int
    unsaved: bool
    snapshot: bool


class Recovery:
    """Each table has a file of its own, written once, so that a drag on a large table stays cheap to keep."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._writer = ThreadPoolExecutor(1)

    @property
    def has_unsaved_lesson(self) -> bool:
        try:
            return bool(json.loads((self._folder / "session.json").read_bytes())["unsaved"])
        except (OSError, ValueError, TypeError, LookupError, RecursionError):
            return False

    def keep(self, session: Session) -> None:
        self._writer.submit(self._write, session)

    def close(self) -> None:
        self._writer.shutdown()

    def _write(self, session: Session) -> None:
        screen = Lesson((session.screen,) if session.screen else ())
        tables = tables_of(session.lesson) | tables_of(screen)
        record = {
            "lesson": lesson_record(session.lesson),
            "screen": lesson_record(screen),
            "path": session.path and str(session.path),
            **{key: getattr(session, key) for key in ("index", "unsaved", "snapshot")},
        }
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            for key, table in tables.items():
                if not (path := self._folder / f"{key}.table").exists():
                    write_text(path, json.dumps(table_record(table)))
            write_text(self._folder / "session.json", json.dumps(record))
            for path in self._folder.glob("*.table"):
                if path.stem not in tables:
                    path.unlink()
        except (InputError, OSError) as error:
            _log.warning("The session was not kept: %s", error)

    def restore(self, topic_named: Callable[[str], Topic[Any]]) -> Session | None:
        if not (self._folder / "session.json").exists():
            return None
        try:
            record = json.loads((self._folder / "session.json").read_bytes())
            tables = {path.stem: json.loads(path.read_bytes()) for path in self._folder.glob("*.table")}
            lesson, screen = (
                lesson_from_record({**record[key], "tables": tables}, topic_named)
                for key in ("lesson", "screen")
            )
            path = Path(record["path"]) if record["path"] else None
            index = min(max(int(record["index"]), -1), len(lesson.scenes) - 1)
            scene = next(iter(screen.scenes), None)
            return Session(lesson, scene, path, index, bool(record["unsaved"]), bool(record["snapshot"]))
        except (OSError, ValueError, TypeError, LookupError, RecursionError, OverflowError) as error:
            _log.warning("The last session was not restored: %s", error)
            with suppress(OSError):  # set aside, so that the next session does not destroy it
                self._folder.rename(self._folder.with_name(f"session-damaged-{time.time_ns()}"))
            return None
