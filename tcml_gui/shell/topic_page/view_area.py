"""The middle of the window: a view's question, plots, readouts, notices and playback."""

from collections.abc import Hashable
from dataclasses import replace

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from tcml_gui.core.params.specs import Changes
from tcml_gui.core.plot_state import PlotState
from tcml_gui.core.results.roles import Role
from tcml_gui.engine.message import plain_text
from tcml_gui.kit.figure.figure import Figure
from tcml_gui.kit.figure.presenter_options import PresenterOptions
from tcml_gui.kit.plots.figure_widget import FigureWidget
from tcml_gui.kit.theme.theme import Theme
from tcml_gui.kit.widgets.playback import PlaybackBar
from tcml_gui.kit.widgets.readouts import Footer
from tcml_gui.kit.widgets.standard import column, label
from tcml_gui.shell.topic_page.control_panel import ControlList
from tcml_gui.shell.topic_page.controller import Controller
from tcml_gui.shell.topic_page.frame import Frame


class ViewArea(QWidget):
    """The figure of a view, with its readouts, notices and playback bar."""

    first_drag = Signal()
    options_changed = Signal()

    def __init__(self, theme: Theme, how_to_reveal: str = "") -> None:
        super().__init__()
        self.theme, self._how_to_reveal = theme, how_to_reveal
        self.controller: Controller | None = None
        self.question = label(kind="question", wrap=True)
        self.banner = ControlList(across=True)
        self.figure_widget, self.footer = FigureWidget(theme), Footer(theme)
        self.playback_bar = PlaybackBar(theme)
        self._place: tuple[str, str] | None = None
        self.options = PresenterOptions()
        self.hidden: tuple[str, ...] = ()  # controls
        self._message = ""
        self._message_timer = QTimer(self, singleShot=True, interval=7000)
        self._message_timer.timeout.connect(self.forget_message)
        self.figure_widget.edited.connect(self._dragged)
        self.figure_widget.navigated.connect(self._navigated)
        self.figure_widget.released.connect(self._released)
        self.playback_bar.moved.connect(self._seek)
        self.setLayout(
            column(self.question, self.banner, self.figure_widget, self.playback_bar, self.footer, gap=8)
        )

    @property
    def is_moving(self) -> bool:
        """Whether a playback or a drag is going on."""
        return self.playback_bar.playing or (self.controller is not None and self.controller.dragging)

    def attach(self, controller: Controller | None) -> None:
        self.footer.start_over()
        if self.controller is not None:
            self.controller.frame_changed.disconnect(self._frame_changed)
            self.controller.refused.disconnect(self.show_message)
        self.controller, self._message = controller, ""
        if controller is not None:
            controller.frame_changed.connect(self._frame_changed)
            controller.refused.connect(self.show_message)
            self.present()

    def restyle(self, theme: Theme) -> None:
        self.theme = theme
        self.present()

    def show_message(self, message: str) -> None:
        """Show a refusal until the next change, or for a while."""
        self._message = message
        self._message_timer.start()
        self.present()

    def forget_message(self) -> None:
        self._message = ""
        self.present()

    def _frame_changed(self) -> None:
        self._message = ""
        self.present()

    def set_options(self, options: PresenterOptions) -> None:
        self.options = options
        self.footer.start_over()
        self.figure_widget.cancel_drag()
        self.present()
        self.options_changed.emit()

    def toggle_concealed(self) -> None:
        self.set_options(replace(self.options, concealed=not self.options.concealed))

    def highlight(self, role: Role | None) -> None:
        self.options = replace(self.options, highlighted=role)
        self.present()

    def pin(self) -> None:
        if self.options.concealed:  # pins stay in view, so this one would tell the result
            self.show_message("Reveal the result before you pin it.")
        elif self.controller is not None:
            self.controller.pin()

    def clear_pins(self) -> None:
        if self.controller is not None:
            self.controller.clear_pins()

    def toggle_side_by_side(self) -> None:
        if self.controller is not None and not self.controller.state.pins:
            self.pin()
        if self.controller is not None and self.controller.state.pins:
            self.controller.toggle_side_by_side()

    def enlarge(self, index: int | None) -> None:
        """Show one panel alone, or all again if it is alone already."""
        if self.controller is not None and (index or 0) < len(self.controller.frame.figure.panels):
            self.set_options(
                replace(self.options, enlarged=None if index == self.options.enlarged else index)
            )

    def present(self) -> None:
        if (controller := self.controller) is None:
            return
        frame, theme = controller.frame, self.theme
        if (place := (frame.topic_id, frame.view.id)) != self._place:
            self._place = place
            self.options = PresenterOptions(show_drag_hint=self.options.show_drag_hint)
            self.figure_widget.cancel_drag()
            self.playback_bar.pause()
            self.footer.start_over()
            self.question.setText(frame.view.question)
            self.playback_bar.setVisible(frame.view.playback is not None)
            self.options_changed.emit()
        self.banner.present(controller, [name for name in frame.view.banner if name not in self.hidden])
        if not (frame.error and controller.dragging):  # a drag goes on, so that it can be taken back
            self.figure_widget.present(
                _error_figure(frame) if frame.error else self.options.apply(frame.figure),
                theme,
                steady=controller.dragging,
            )
        shown = [(self.options.reading(readout), stale) for readout, stale in frame.shown_readouts]
        self.footer.present(shown, theme)
        hint = next((plot_view.hint for plot_view in self.figure_widget.plot_views if plot_view.hint), "")
        notices = list(filter(None, [self._how_to_reveal])) if self.options.concealed else frame.notices
        notices = list(map(plain_text, notices))
        self.footer.show_messages(plain_text(self._message or frame.error), notices, hint)
        if frame.view.playback is not None:
            caption = "" if self.options.concealed else frame.caption
            self.playback_bar.present(
                frame.state.step, frame.last_step, caption, frame.view.playback.rate, theme
            )
        if not controller.dragging:
            self.footer.arrange()
            summary = "; ".join(f"{readout.label} {readout.text}" for readout, _ in shown)
            for plot_view in self.figure_widget.plot_views:
                plot_view.describe(" ".join([f"{summary}.", *notices]))

    def _dragged(self, changes: Changes, gesture: Hashable) -> None:
        if self.options.show_drag_hint:
            self.options = replace(self.options, show_drag_hint=False)
            self.first_drag.emit()
        if self.controller is not None:
            self.controller.edit(changes, gesture, clamp=True)

    def _navigated(self, plot: PlotState, gesture: Hashable) -> None:
        if self.controller is not None:
            self.controller.set_plot(plot, gesture)

    def _released(self) -> None:
        if self.controller is not None:
            self.controller.release()

    def _seek(self, step: int) -> None:
        if self.controller is not None:
            self.controller.seek(step)


def _error_figure(frame: Frame) -> Figure:
    figure = Figure()
    figure.note("", f"{plain_text(frame.error)}\n\nUndo goes back to the last picture.")
    return figure
