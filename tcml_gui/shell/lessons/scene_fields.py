"""The title, the notes and the options of the current scene, for editing."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QMenu, QPlainTextEdit, QTabWidget, QWidget

from tcml_gui.core.lesson import BaseScene, Scene, Slide
from tcml_gui.kit.widgets.standard import button, column, holder, line_edit, literal
from tcml_gui.shell.lessons.document import LessonDocument
from tcml_gui.shell.window.topic_window import TopicWindow
from tcml_gui.topics import load_topic


class SceneFields(QWidget):
    """Edits what all scenes have, and what a demo hides and shows."""

    def __init__(self, window: TopicWindow, document: LessonDocument) -> None:
        super().__init__()
        self._window, self._document = window, document
        self.title, self._notes = line_edit("Title of the scene"), QTabWidget(documentMode=True)
        self._notes.setAccessibleName("Notes")
        self.note = self._note_field(
            "note", "For students", "Shown in reading mode and handouts. Takes $math$."
        )
        self.private_note = self._note_field(
            "private_note", "Private", "Shown on your own display as you present."
        )
        self.concealed, self.formula = QCheckBox("Hide the result at first"), QCheckBox("Show the formula")
        self.hide_controls = button("Hide controls…", self._offer_controls, "link")
        self._options = holder(column(self.concealed, self.formula, self.hide_controls, gap=2))
        self.setLayout(column(self.title, self._notes, self._options))
        self.title.textEdited.connect(lambda text: document.edit(title=text))
        self.concealed.clicked.connect(lambda on: self._set_option("concealed", on))
        self.formula.clicked.connect(lambda on: self._set_option("formula", on))

    def _set_option(self, name: str, on: bool) -> None:
        if self._document.scene is not None:  # a click can end after the scene has changed
            self._document.edit(destructive=False, **{name: on})

    def _note_field(self, name: str, tab: str, purpose: str) -> QPlainTextEdit:
        field = QPlainTextEdit(placeholderText=purpose, tabChangesFocus=True)
        field.setAccessibleName(name.replace("_", " ").capitalize())
        field.textChanged.connect(
            lambda: self._document.edit(destructive=False, **{name: field.toPlainText()})
        )
        self._notes.addTab(field, tab)
        return field

    def present(self, scene: BaseScene) -> None:
        self.title.setVisible(not isinstance(scene, Slide) or bool(scene.pdf))  # or its editor has it
        if self.title.text() != scene.title:
            self.title.setText(scene.title)
            self.title.setCursorPosition(0)
        for field, text in ((self.note, scene.note), (self.private_note, scene.private_note)):
            if field.toPlainText() != text.replace("\u00a0", " "):
                with QSignalBlocker(field):
                    field.setPlainText(text)
        self._notes.setTabText(1, "Private •" if scene.private_note else "Private")
        self._options.setVisible(isinstance(scene, Scene))
        if isinstance(scene, Scene):
            self.concealed.setChecked(scene.concealed)
            self.formula.setChecked(scene.formula)

    def _offer_controls(self) -> None:
        if (scene := self._document.scene) is None:
            return
        topic, menu = load_topic(scene.topic), QMenu(self)
        view = topic.view(scene.state.view)
        for name in (*view.banner, *view.controls, *view.more):
            action = menu.addAction(
                literal(f"Hide {topic.specs[name].label}"), partial(self.toggle_hidden, name)
            )
            action.setCheckable(True)
            action.setChecked(name in scene.hidden)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self.hide_controls.mapToGlobal(self.hide_controls.rect().bottomLeft()))

    def toggle_hidden(self, name: str) -> None:
        if (scene := self._document.scene) is not None:
            hidden = tuple(sorted(set(scene.hidden) ^ {name}))
            self._document.edit(hidden=hidden)
            if self._window.controller is not None and self._window.controller.entry.id == scene.topic:
                self._window.page.hide_controls(hidden)
