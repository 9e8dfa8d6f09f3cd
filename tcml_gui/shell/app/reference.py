"""The pages under Help: glossary, corrections, shortcuts and About."""

import re
from collections.abc import Iterable
from contextlib import suppress
from html import escape, unescape
from importlib import metadata
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog

from tcml_gui import __version__
from tcml_gui.core.catalog import CatalogEntry, entries, section_order
from tcml_gui.data.builtin import dataset_index
from tcml_gui.kit.text.browser import RichTextBrowser
from tcml_gui.kit.text.glossary import card_html, with_cards
from tcml_gui.kit.text.markdown import to_inline_html
from tcml_gui.kit.widgets.standard import column, label, line_edit
from tcml_gui.shell.window.topic_window import TopicWindow

Row = tuple[str, str]  # as HTML


class ReferenceDialog(QDialog):
    """A searchable list of terms, each with its explanation."""

    def __init__(self, window: TopicWindow, title: str, introduction: str, rows: Iterable[Row]) -> None:
        for earlier in window.findChildren(ReferenceDialog):
            if earlier.windowTitle() == title:
                earlier.close()
        super().__init__(window)
        self._window, self._rows = window, list(rows)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(min(window.theme.px(780), window.width()), min(window.theme.px(620), window.height()))
        self.query, self.text = line_edit("Search"), RichTextBrowser(title)
        self.text.cards = card_html
        self.text.link_activated.connect(self._follow)
        self.query.textChanged.connect(self._fill)
        self.setLayout(
            column(
                label(title, "title"),
                label(introduction, "soft", wrap=True),
                self.query,
                self.text,
                gap=9,
                margin=18,
            )
        )
        self.show()
        self._fill()

    def _fill(self) -> None:
        words = self.query.text().casefold().split()
        rows = [
            f'<tr><td width="20%"><b>{term}</b></td><td>{meaning}</td></tr>'
            for term, meaning in self._rows
            if all(word in unescape(re.sub("<.*?>", "", f"{term} {meaning}")).casefold() for word in words)
        ]
        table = f'<table cellpadding="5" width="100%">{"".join(rows)}</table>'
        self.text.show_html(table if rows else "Nothing matches.", self._window.theme)

    def _follow(self, scheme: str, name: str) -> None:
        if scheme == "topic":
            self._window.open_topic(name)


def _link(about: CatalogEntry) -> str:
    return f'<a href="topic:{about.id}">{escape(about.title)}</a>'


def glossary(window: TopicWindow) -> ReferenceDialog:
    rows = [
        (escape(term), f"{to_inline_html(text)} {_link(about)}")
        for about in entries()
        for term, text in about.terms.items()
    ]
    introduction = "The terms of the course. For a symbol, point at a formula that holds it."
    return ReferenceDialog(window, "Glossary", introduction, sorted(rows, key=lambda row: row[0].casefold()))


def corrections(window: TopicWindow) -> ReferenceDialog:
    rows = []
    for about in entries():
        for text in about.corrections:
            number = re.search(r"\d+(\.\d+)+", text)
            rows.append(
                (
                    number[0] if number else about.sections[0],
                    f"{with_cards(to_inline_html(text), link_terms=False)} {_link(about)}",
                )
            )
    introduction = "Where TCML departs from a formula as the course notes print it, and why."
    return ReferenceDialog(
        window, "Corrections", introduction, sorted(rows, key=lambda row: section_order(row[0]))
    )


def shortcuts(window: TopicWindow, keys: Iterable[Row]) -> ReferenceDialog:
    rows = [(escape(key), escape(what)) for key, what in keys]
    return ReferenceDialog(
        window, "Keyboard shortcuts", "Tab moves the focus through all controls and plots.", rows
    )


def log(window: TopicWindow, path: Path | None) -> ReferenceDialog:
    text = path.read_text("utf-8", errors="replace") if path and path.is_file() else ""
    records = re.findall(r"^(\d{4}-\S+ \S{8})\S* (.*?)(?=^\d{4}-|\Z)", text, flags=re.MULTILINE | re.DOTALL)
    rows = [(time, f"<pre>{escape(message)}</pre>") for time, message in reversed(records)]
    return ReferenceDialog(
        window, "Log", f"Unforeseen errors, the newest first, from {path}.", rows or [("None so far", "")]
    )


def _libraries(name: str, found: dict[str, metadata.Distribution]) -> dict[str, metadata.Distribution]:
    """Collect the installed distributions that `name` needs, directly or not."""
    for requirement in metadata.requires(name) or ():
        needed = re.split(r"[^\w.-]", requirement)[0]
        if "extra ==" not in requirement:
            with suppress(metadata.PackageNotFoundError):  # needed on another system only
                if (distribution := metadata.distribution(needed)).name not in found:
                    found[distribution.name] = distribution
                    _libraries(needed, found)
    return found


def _licence(distribution: metadata.Distribution) -> str:
    fields = distribution.metadata
    classified = [
        line.rpartition(" :: ")[2]
        for line in fields.get_all("Classifier") or ()
        if line.startswith("License")
    ]
    names = (
        fields.get_all("License-Expression")
        or classified
        or fields.get_all("License")
        or ["see its licence file"]
    )
    return ", ".join(str(name).partition("\n")[0] for name in names)


def about(window: TopicWindow) -> ReferenceDialog:
    rows = [
        (
            "Qt",
            "The Qt Company and contributors. Used under the GNU LGPL 3, as separate libraries that you may replace.",
        )
    ]
    rows.append(
        ("Inter", "The typeface, by the Inter Project Authors. Adapted under the SIL Open Font License 1.1.")
    )
    libraries = _libraries("tcml-gui", {})
    rows += [
        (escape(f"{name} {libraries[name].version}"), escape(_licence(libraries[name])))
        for name in sorted(libraries, key=str.casefold)
    ]
    rows += [(escape(item["title"]), escape(f"Data: {item['source']}.")) for item in dataset_index().values()]
    introduction = (
        "Free software under the MIT licence, after the course Theoretical Concepts of Machine Learning by Sepp "
        "Hochreiter (JKU Linz, 2014). It never uses the network. It is built on these libraries and data sets."
    )
    return ReferenceDialog(window, f"TCML {__version__}", introduction, rows)
