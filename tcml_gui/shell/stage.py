"""The middle of the window: a view's question, plots, readouts, notices and playback."""

from collections.abc import Hashable
from dataclasses import replace

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from tcml_gui.core.params import Changes
from tcml_gui.kit.board import Board
from tcml_gui.kit.figure import Figure
from tcml_gui.kit.staging import Staging
from tcml_gui.kit.strip import Footer
from tcml_gui.kit.theme import Theme
from tcml_gui.kit.transport import Transport
from tcml_gui.kit.widgets import column, label
from tcml_gui.shell.control_panel import ControlList
from tcml_gui.shell.controller import Controller
from tcml_gui.shell.frame import Frame
from tcml_gui.shell.phrasing import without_flags


class Stage(QWidget):
    first_drag = Signal()
    restaged = Signal()

    def __init__(self, theme: Theme, how_to_reveal: str = "") -> None:
        super().__init__()
        self.theme, self._how_to_reveal = theme, how_to_reveal
        self.controller: Controller | None = None
        self.question = label(kind="question", wrap=True)
        self.banner = ControlList(across=True)
        self.board, self.footer = Board(theme), Footer(theme)
        self.transport = Transport(theme)
        self._place: tuple[str, str] | None = None
        self.staging = Staging()
        self.hidden: tuple[str, ...] = ()  # controls
        self._message = ""
        self._message_timer = QTimer(self, singleShot=True, interval=7000)
        self._message_timer.timeout.connect(self.forget_message)
        self.board.edited.connect(self._dragged)
        self.board.released.connect(self._released)
        self.transport.moved.connect(self._seek)
        self.setLayout(column(self.question, self.banner, self.board, self.transport, self.footer, gap=8))

    def attach(self, controller: Controller | None) -> None:
        self.footer.start_over()
        if self.controller is not None:
            self.controller.framed.disconnect(self._framed)
            self.controller.refused.disconnect(self.say)
        self.controller, self._message = controller, ""
        if controller is not None:
            controller.framed.connect(self._framed)
            controller.refused.connect(self.say)
            self.present()

    def restyle(self, theme: Theme) -> None:
        self.theme = theme
        self.present()

    def say(self, message: str) -> None:
        """Show a refusal until the next change, or for a while."""
        self._message = message
        self._message_timer.start()
        self.present()

    def forget_message(self) -> None:
        self._message = ""
        self.present()

    def _framed(self) -> None:
        self._message = ""
        self.present()

    def set_staging(self, staging: Staging) -> None:
        self.staging = staging
        self.footer.start_over()
        self.board.let_go()
        self.present()
        self.restaged.emit()

    def toggle_concealed(self) -> None:
        self.set_staging(replace(self.staging, concealed=not self.staging.concealed))

    def freeze(self) -> None:
        if self.controller is not None:
            self.set_staging(self.staging.frozen(self.controller.frame.figure))

    def thaw(self) -> None:
        self.set_staging(replace(self.staging, ghosts=()))

    def enlarge(self, index: int | None) -> None:
        """Show one slot alone, or all again if it is alone already."""
        if self.controller is not None and (index or 0) < len(self.controller.frame.figure.slots):
            self.set_staging(
                replace(self.staging, enlarged=None if index == self.staging.enlarged else index)
            )

    def present(self) -> None:
        if (controller := self.controller) is None:
            return
        frame, theme = controller.frame, self.theme
        if (place := (frame.topic_id, frame.view.id)) != self._place:
            self._place = place
            self.staging = Staging(beckoning=self.staging.beckoning)
            self.board.let_go()
            self.transport.pause()
            self.footer.start_over()
            self.question.setText(frame.view.question)
            self.transport.setVisible(frame.view.playback is not None)
            self.restaged.emit()
        self.banner.present(controller, [name for name in frame.view.banner if name not in self.hidden])
        if not (frame.error and controller.dragging):  # a drag goes on, so that it can be taken back
            self.board.present(
                _sorry(frame) if frame.error else self.staging.apply(frame.figure),
                theme,
                steady=controller.dragging,
            )
        shown = [(frame.readings[name], name in frame.stale) for name in frame.view.readouts]
        shown = [(self.staging.reading(reading), stale) for reading, stale in shown]
        self.footer.present(shown, theme)
        hint = next((canvas.hint for canvas in self.board.canvases if canvas.hint), "")
        notices = list(filter(None, [self._how_to_reveal])) if self.staging.concealed else frame.notices
        notices = list(map(without_flags, notices))
        self.footer.tell(without_flags(self._message or frame.error), notices, hint)
        if frame.view.playback is not None:
            caption = "" if self.staging.concealed else frame.caption
            self.transport.present(
                frame.state.step, frame.last_step, caption, frame.view.playback.rate, theme
            )
        if not controller.dragging:
            self.footer.arrange()
            summary = "; ".join(f"{reading.label} {reading.text}" for reading, _ in shown)
            for canvas in self.board.canvases:
                canvas.describe(" ".join([f"{summary}.", *notices]))

    def _dragged(self, changes: Changes, gesture: Hashable) -> None:
        if self.staging.beckoning:
            self.staging = replace(self.staging, beckoning=False)
            self.first_drag.emit()
        if self.controller is not None:
            self.controller.edit(changes, gesture, clamp=True)

    def _released(self) -> None:
        if self.controller is not None:
            self.controller.release()

    def _seek(self, step: int) -> None:
        if self.controller is not None:
            self.controller.seek(step)


def _sorry(frame: Frame) -> Figure:
    figure = Figure()
    figure.note("", f"{without_flags(frame.error)}\n\nUndo goes back to the last picture.")
    return figure
