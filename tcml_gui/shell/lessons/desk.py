"""The open lesson: its scenes, its file, and whether it has unsaved changes."""

from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from tcml_gui.core.lesson import Lesson, Scene, save_lesson
from tcml_gui.core.recovery import Session
from tcml_gui.engine.base import InputError
from tcml_gui.shell.dialogs import Answer, ask, ask_save_path
from tcml_gui.shell.window import Window
from tcml_gui.topics import open_lesson

_MOST_RECENT = 8


def ready_lessons() -> list[Path]:
    return sorted(Path(str(files("tcml_gui.resources")), "lessons").glob("*.tcml"))


class Desk(QObject):
    changed = Signal()
    moved = Signal()  # to another scene

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.lesson = Lesson()
        self.path: Path | None = None
        self.index = -1
        self._saved: Lesson | None = self.lesson
        self._snapshot = False  # the lesson is one saved screen, which Save brings up to date
        self._replaced: tuple[Lesson, int] | None = None

    @property
    def unsaved(self) -> bool:
        return self.lesson != self._saved

    @property
    def scene(self) -> Scene | None:
        return self.lesson.scenes[self.index] if self.index >= 0 else None

    @property
    def is_one_screen(self) -> bool:
        """Whether the lesson is just a saved screen, with no words of its own to present."""
        worded = self.scene is not None and bool(self.scene.title or self.scene.note)
        return self._snapshot and not worded and self._window.scene is not None

    @property
    def can_take_back(self) -> bool:
        return self._replaced is not None

    def _screen(self) -> Scene:
        if (scene := self._window.scene) is None:
            raise InputError("Open a topic first: a scene is what a topic shows.")
        return scene

    def lesson_or_screen(self) -> Lesson:
        return self.lesson if self.lesson.scenes else replace(self.lesson, scenes=(self._screen(),))

    def _set(self, scenes: list[Scene], index: int, *, destructive: bool = False) -> None:
        self._replaced = (self.lesson, self.index) if destructive else None
        self.lesson, self.index = replace(self.lesson, scenes=tuple(scenes)), min(index, len(scenes) - 1)
        self.changed.emit()

    def go(self, index: int) -> None:
        if 0 <= index < len(self.lesson.scenes):
            self.index = index
            self.moved.emit()
            self.changed.emit()

    def step(self, by: int) -> None:
        self.go(self.index + by)

    def add(self) -> None:
        scenes = list(self.lesson.scenes)
        scenes.insert(self.index + 1, self._screen())
        self._snapshot = False
        self._set(scenes, self.index + 1)

    def edit(self, *, destructive: bool = False, **changes: Any) -> None:
        if self.scene is not None:
            scenes = list(self.lesson.scenes)
            scenes[self.index] = replace(self.scene, **changes)
            self._set(scenes, self.index, destructive=destructive)

    def update(self) -> None:
        screen = self._screen()
        self.edit(topic=screen.topic, state=screen.state, hidden=screen.hidden, destructive=True)

    def delete(self) -> None:
        if self.scene is not None:
            self._set(
                [s for k, s in enumerate(self.lesson.scenes) if k != self.index], self.index, destructive=True
            )
            self.go(self.index)  # or Update would put the deleted scene in its neighbour's place

    def take_back(self) -> None:
        """Undo the last deletion or update of a scene."""
        if self._replaced is not None:
            lesson, index = self._replaced
            self._set(list(lesson.scenes), index)
            self.go(index)

    def shift(self, by: int) -> None:
        if self.scene is not None and 0 <= (target := self.index + by) < len(self.lesson.scenes):
            scenes = list(self.lesson.scenes)
            scenes.insert(target, scenes.pop(self.index))
            self._set(scenes, target)

    def retitle(self, title: str) -> None:
        self.lesson = replace(self.lesson, title=title)
        self.changed.emit()

    def may_leave(self) -> bool:
        """Offer to save, and tell whether the lesson may be put away."""
        if not self.unsaved:
            return True
        name = self.lesson.title or (self.path.name if self.path else "the lesson")
        answer = ask(
            self._window, f"Save the changes to {name}?", Answer.Save | Answer.Discard | Answer.Cancel
        )
        return self.save() if answer == Answer.Save else answer == Answer.Discard

    def abandon_changes(self) -> None:
        if self.unsaved:
            self._hold(self._saved or Lesson(), self.path if self._saved else None)

    def new(self) -> None:
        if self.may_leave():
            self._hold(Lesson(), None)

    def open(self, path: Path) -> None:
        lesson = open_lesson(path)  # first, so that a damaged file costs nothing
        if self.may_leave():
            ready = path in ready_lessons()
            self._hold(lesson if ready or path != self.path else open_lesson(path), None if ready else path)
            self.go(0)

    def _hold(self, lesson: Lesson, path: Path | None) -> None:
        self.lesson = self._saved = lesson
        self.index, self._snapshot, self._replaced = (
            min(0, len(lesson.scenes) - 1),
            len(lesson.scenes) == 1,
            None,
        )
        self._remember(path)

    def _remember(self, path: Path | None) -> None:
        self.path = path and path.resolve()
        if self.path is not None:
            recent = dict.fromkeys([str(self.path), *self._window.preferences.texts("recent")])
            self._window.preferences.set("recent", list(recent)[:_MOST_RECENT])
        self.changed.emit()

    def save(self, *, elsewhere: bool = False) -> bool:
        lesson, screen, scene = self.lesson_or_screen(), self._window.scene, self.scene
        snapshot = self._snapshot or scene is None
        replaced = None
        if snapshot and scene and screen and screen.topic == scene.topic:
            replaced = (lesson, 0) if screen.state != scene.state else None
            lesson = replace(lesson, scenes=(replace(scene, state=screen.state),))
        elif snapshot and scene and screen and not self.unsaved:  # another topic: it gets a file of its own
            lesson, elsewhere = Lesson((screen,)), True
        path = self.path
        if elsewhere or path is None or scene is None:
            path = ask_save_path(
                self._window, "Save the lesson", lesson.title or lesson.scenes[0].topic, {".tcml": "Lesson"}
            )
        if path is None:
            return False
        save_lesson(lesson, path)
        self.lesson = self._saved = lesson
        self.index, self._snapshot = max(self.index, 0), snapshot
        if snapshot:
            self._replaced = replaced
        self._remember(path)
        return True

    def session(self, screen: Scene | None) -> Session:
        return Session(self.lesson, screen, self.path, self.index, self.unsaved, self._snapshot)

    def resume(self, session: Session) -> None:
        self.lesson, self.path, self.index = session.lesson, session.path, session.index
        self._saved, self._snapshot = None if session.unsaved else session.lesson, session.snapshot
        if session.path is not None and not session.unsaved:
            try:  # the file may have been changed since, and Save must not undo that
                self.lesson = self._saved = open_lesson(session.path)
            except InputError:  # it is gone or damaged, so this is the only copy
                self._saved = None
        count = len(self.lesson.scenes)
        self.index, self._snapshot = min(max(self.index, 0), count - 1), self._snapshot and count == 1
        self.changed.emit()
