"""The window's commands for tables: open, paste, and the data view."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QApplication

from tcml_gui.core.catalog import entries
from tcml_gui.data.reading import Reading, ReadOptions, examine_table, examine_text
from tcml_gui.data.table import Table
from tcml_gui.engine.base import InputError
from tcml_gui.shell.controller import Controller
from tcml_gui.shell.dialogs import ask_open_path
from tcml_gui.shell.tables.preview import Preview
from tcml_gui.shell.tables.sheet import Draft
from tcml_gui.shell.tables.view import DataView
from tcml_gui.shell.window import Window
from tcml_gui.topics import load_topic

_KINDS = "Tables (*.csv *.tsv *.txt *.dat *.xlsx *.xlsm *.xls *.ods);;All files (*)"
_FOR_ANY_TABLE = "model-fitter"
_MOST_KEPT = 4


class Tables:
    def __init__(self, window: Window) -> None:
        self._window = window
        self._opened: list[Table] = []
        self._last: dict[str, tuple[Draft, dict[str, str]]] = {}  # of the topics that keep only points

    def _preview(
        self, name: str, examine: Callable[[ReadOptions], Reading], options: ReadOptions
    ) -> Table | None:
        dialog = Preview(
            QApplication.activeModalWidget() or self._window, self._window.theme, name, examine, options
        )
        table = dialog.table if dialog.exec() else None
        dialog.worker.close()
        dialog.deleteLater()
        if table is not None:
            self._keep(table)
        return table

    def _keep(self, table: Table) -> None:
        self._opened = [table, *(other for other in self._opened if other.name != table.name)][:_MOST_KEPT]

    def ask_file(self, path: Path | None = None, options: ReadOptions | None = None) -> Table | None:
        path = path or ask_open_path(self._window, "Open a table", _KINDS)
        return (
            None
            if path is None
            else self._preview(path.name, partial(examine_table, path), options or ReadOptions())
        )

    def ask_text(self, text: str | None = None) -> Table | None:
        text = QApplication.clipboard().text() if text is None else text
        if not text.strip():
            raise InputError("There is no text on the clipboard. Copy some cells in a spreadsheet first.")
        return self._preview("the pasted text", partial(examine_text, text), ReadOptions())

    def open_file(self, path: Path | None = None, options: ReadOptions | None = None) -> None:
        self.use(self.ask_file(path, options))

    def paste(self, text: str | None = None) -> None:
        self.use(self.ask_text(text))

    def _taker(self) -> Controller:
        controller = self._window.controller
        return (
            controller
            if controller and controller.topic.takes_table
            else self._window.open_topic(_FOR_ANY_TABLE)
        )

    def use(self, table: Table | None) -> None:
        """Give a table to the topic on screen if it takes one, and else to the model fitter."""
        if table is None:
            return
        self._keep(table)
        if "dataset" in (controller := self._taker()).topic.specs:
            controller.take(table)
        else:
            self.show(table)

    def show(self, table: Table | None = None) -> None:
        controller = self._taker()
        offers: dict[str, Callable[[], Table]] = {}
        for index, own in enumerate(self._opened):
            offers[f"Your table: {own.name}"] = partial(self._opened.copy().__getitem__, index)
        offers |= self._related(controller)
        importers: dict[str, Callable[[], Table | None]] = {
            "Open a file…": self.ask_file,
            "Paste": self.ask_text,
        }
        view = DataView(self._window, self._window.theme, controller, offers, importers)
        if table is None:
            view.show_current(self._last.get(controller.entry.id))
        else:
            view.load(table)
        if view.exec() and controller.topic.intake is not None:
            self._last[controller.entry.id] = (view.sheet.draft, view.columns)
        view.deleteLater()

    def _related(self, controller: Controller) -> dict[str, Callable[[], Table]]:
        """Offer the points of this topic, and of each that has the kinds of columns that this one needs."""
        own = controller.topic.intake
        needed = {slot.name for slot in own.slots if not slot.optional} if own else set()
        offers: dict[str, Callable[[], Table]] = {}
        for about in sorted(entries(), key=lambda about: about is not controller.entry):
            intake = load_topic(about.id).intake
            if intake and intake.give and needed <= {slot.name for slot in intake.slots}:
                offers[f"The points of {about.title}"] = partial(self._points, about.id, intake.give)
        return offers

    def _points(self, topic_id: str, give: Callable[[Any], Table]) -> Table:
        other = self._window.controller_of(topic_id)
        return replace(give(other.topic.compute(other.state)), name=other.entry.title)
