"""The widget that shows a demo or a derivation: a view with its controls, and its words beside it."""

from dataclasses import dataclass, fields, replace
from html import escape

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QResizeEvent

from tcml_gui.core.catalog import entry
from tcml_gui.core.lesson import DerivationScene, Scene
from tcml_gui.kit.figure.presenter_options import PresenterOptions
from tcml_gui.kit.text.document import typeset_in_advance
from tcml_gui.kit.text.glossary import card_html
from tcml_gui.kit.text.label import RichTextLabel, enlarged, heading_html
from tcml_gui.kit.text.note_browser import NoteBrowser
from tcml_gui.kit.text.user_text import user_inline_html
from tcml_gui.kit.theme.theme import Theme
from tcml_gui.kit.widgets.standard import button, column, holder, row
from tcml_gui.shell.scenes.guess import GuessBox
from tcml_gui.shell.scenes.slide import READING_SIZE
from tcml_gui.shell.scenes.widget import SceneContext, SceneWidget, Visit
from tcml_gui.shell.topic_page.control_panel import ControlList
from tcml_gui.shell.topic_page.controller import Controller
from tcml_gui.shell.topic_page.derive.layout import Unfolding
from tcml_gui.shell.topic_page.derive.view import DerivationView
from tcml_gui.shell.topic_page.frame import Frame, compose
from tcml_gui.shell.topic_page.live_text import live_html, view_formula_html
from tcml_gui.shell.topic_page.view_area import ViewArea
from tcml_gui.topics import load_topic

_CONTROLS_BESIDE_A_DERIVATION = 2


@dataclass(frozen=True)
class _Saved:
    """A scene as it was left."""

    scene: Scene
    options: PresenterOptions
    unfolding: Unfolding
    guess: str = ""


def _starting_point(scene: Scene, saved: _Saved | None) -> _Saved:
    return saved or _Saved(scene, PresenterOptions(scene.concealed, enlarged=scene.enlarged), Unfolding())


class DemoWidget(SceneWidget):
    """A view with its few controls. A derivation unfolds on its left, where a student also reads the note."""

    options_changed = Signal()
    can_preload = True

    def __init__(self, context: SceneContext, theme: Theme) -> None:
        super().__init__(context, theme)
        self.view_area, self.controls = ViewArea(theme), ControlList(across=True)
        self.view_area.playback_bar.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.formula, self.prompt = RichTextLabel(), RichTextLabel()
        self.derivation, self.note = DerivationView(), NoteBrowser("Note")
        self.note.cards = card_html
        self.derivation.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.guess = GuessBox(self.view_area.toggle_concealed)
        self.next_line = button("Next line", self.derivation.next_line, "primary")
        show_all = button("Show all", lambda: self.derivation.unfold(Unfolding(self.derivation.line_count)))
        self._line_buttons = holder(row(self.next_line, show_all, None))
        self._side = holder(
            column(self.prompt, self.guess, self.derivation, self._line_buttons, self.note, gap=12)
        )
        self.control_row = holder(column(self.controls))
        self._halves = row(self._side, column(self.formula, self.view_area, self.control_row, gap=10))
        self._box = column(self.title, self._halves)
        self._box.setStretch(1, 1)
        self.setLayout(self._box)
        self.show_formula = False
        self._scene: Scene | None = None
        self._preloaded: Frame | None = None
        self.view_area.options_changed.connect(self._present)
        self.view_area.options_changed.connect(self.options_changed)
        self.derivation.unfolded.connect(self._present_words)
        self.derivation.edited.connect(lambda changes: self.controller.edit(changes))
        self.derivation.term_hovered.connect(self.view_area.highlight)

    @property
    def controller(self) -> Controller:
        assert self.view_area.controller is not None
        return self.view_area.controller

    def open(self, scene: Scene, saved: _Saved | None = None) -> None:
        saved = _starting_point(scene, saved)
        scene, controller = saved.scene, self.context.window.controller_of(saved.scene.topic)
        frame, self._preloaded = self._preloaded, None
        if frame is not None:
            controller.go_to_frame(frame)
            self.view_area.attach(controller)
            self._present()
        else:
            controller.go(scene.state)
            if isinstance(scene, DerivationScene):
                controller.open_derivation(scene.derivation)
            else:
                controller.set_deriving(False)
            self._lay_out(saved, controller)
        controller.frame_changed.connect(self._present)

    @staticmethod
    def compute(visit: Visit) -> Frame:
        scene = _starting_point(visit.scene, visit.saved).scene
        name = scene.derivation if isinstance(scene, DerivationScene) else ""
        derivation = entry(scene.topic).derivation(name) if name else None
        result = load_topic(scene.topic).compute(scene.state)
        return compose(scene.topic, scene.state, result, derivation=derivation)

    def preload(self, visit: Visit, computed: Frame) -> None:
        """The window's controller may be in use on screen, so the frame waits in one of its own."""
        controller, self._preloaded = Controller(computed.topic_id, None), computed
        controller.go_to_frame(computed)
        self._lay_out(_starting_point(visit.scene, visit.saved), controller)
        if self.context.reading:  # the note may wait for the result to be revealed
            typeset_in_advance(self.context.reading_html(visit.scene.note), self.theme)
        self.grab(QRect(0, 0, 1, 1))  # Qt lays a hidden widget out only to paint it
        self.view_area.figure_widget.cache_marks()

    def unload(self) -> None:
        self._scene = self._preloaded = None
        self.view_area.attach(None)

    def _lay_out(self, saved: _Saved, controller: Controller) -> None:
        scene = saved.scene
        self.view_area.hidden, self.show_formula = scene.hidden, scene.formula
        self.view_area.attach(controller)
        self.guess.field.setText(saved.guess)
        self.derivation.blank()
        self.note.blank()
        self._scene = scene
        self.view_area.set_options(saved.options)
        self.derivation.unfold(saved.unfolding)
        self.restyle(self.theme)

    def leave(self) -> None:
        controller = self.controller
        self.controls.stop_sweeps()
        self.view_area.playback_bar.pause()
        self.view_area.figure_widget.cancel_drag()
        controller.frame_changed.disconnect(self._present)
        self.unload()
        if controller is not self.context.window.controller:
            controller.drop_cache()

    @property
    def _is_elsewhere(self) -> bool:
        """Whether another view than the scene's own is on screen, which its words do not fit."""
        return self._scene is not None and self._scene.state.view != self.controller.state.view

    def live_scene(self) -> Scene:
        controller, options = self.controller, self.view_area.options
        assert self._scene is not None
        scene = Scene(controller.entry.id, controller.state) if self._is_elsewhere else self._scene
        values = {field.name: getattr(scene, field.name) for field in fields(Scene)}
        values |= {"state": controller.state, "concealed": options.concealed, "enlarged": options.enlarged}
        values["formula"] = self.show_formula
        if controller.derivation is None:
            return Scene(**values)
        return DerivationScene(**values, derivation=controller.derivation.id)

    def save_state(self) -> _Saved:
        options = replace(self.view_area.options, highlighted=None)
        return _Saved(self.live_scene(), options, self.derivation.unfolding, self.guess.field.text())

    @property
    def has_more(self) -> bool:
        return (
            self.view_area.options.concealed or self.derivation.unfolding.shown < self.derivation.line_count
        )

    def forward(self) -> bool:
        if not self.has_more:
            return False
        if self.view_area.options.concealed:
            self.view_area.toggle_concealed()
        else:
            self.derivation.next_line()
        return True

    def back(self) -> bool:
        if self.derivation.line_count == 0 or self.derivation.unfolding.shown == 0:
            return False
        self.derivation.previous_line()
        return True

    def undo(self) -> None:
        """Take back a drag, but not the step to this scene."""
        state, first = self.controller.state, self._scene.state if self._scene else None
        if first is not None and (state.params, state.plots) != (first.params, first.plots):
            self.controller.undo()

    def play(self) -> None:
        if self.controller.frame.view.playback is not None:
            self.view_area.playback_bar.toggle()
        elif sliders := self.controls.sliders():
            sliders[0].toggle_sweep()

    def toggle_formula(self) -> None:
        self.show_formula = not self.show_formula
        self._present()
        if self.show_formula and self.formula.isHidden():
            self.view_area.show_message("This view has no formula.")

    def next_derivation(self) -> None:
        """Open the view's derivations in turn, and after the last one none."""
        controller = self.controller
        own = [item for item in controller.entry.derivations.values() if item.view == controller.state.view]
        later = own[own.index(controller.derivation) + 1 :] if controller.derivation else own
        if later:
            controller.open_derivation(later[0].id)
        else:
            controller.set_deriving(False)
        if not own:
            self.view_area.show_message("This view has no derivation.")

    def restyle(self, theme: Theme) -> None:
        if theme is not self.view_area.theme:
            self.view_area.restyle(theme)
        self.theme = theme
        margin = theme.px(24 if self.context.reading else 18)
        self._box.setContentsMargins(margin, theme.px(12), margin, theme.px(12))
        self._box.setSpacing(theme.px(10))
        self._halves.setSpacing(theme.px(22))
        self._present()

    def _present(self) -> None:
        if self._scene is None:
            return
        controller, concealed = self.controller, self.view_area.options.concealed
        frame = controller.frame
        if frame.derivation is not None and not concealed:  # its claim would tell the result
            theme = enlarged(self.theme, 1.15 if self.context.reading else 1.3)
            self.derivation.present(frame.topic_id, frame.derivation, theme, dragging=controller.dragging)
        elif self.derivation.line_count:
            self.derivation.blank()
        formula = view_formula_html(frame, concealed=concealed) if self.show_formula else ""
        self.formula.setVisible(bool(formula))
        self.formula.show_html(formula, enlarged(self.theme, 1.15))
        self._present_controls()
        self._present_words()

    def _heading(self) -> str:
        controller, own = self.controller, self._scene.title if self._scene and not self._is_elsewhere else ""
        return own or (controller.derivation.title if controller.derivation else controller.entry.title)

    def _present_words(self) -> None:
        if (scene := self._scene) is None:
            return
        frame, concealed, reading = (
            self.controller.frame,
            self.view_area.options.concealed,
            self.context.reading,
        )
        deriving, text_theme = self.derivation.line_count > 0, enlarged(self.theme, READING_SIZE)
        title = live_html(user_inline_html(self._heading()), frame, concealed=concealed)
        self.title.show_html(heading_html(title), enlarged(self.theme, 1.7))
        asks = scene.title.rstrip().endswith("?") and not self._is_elsewhere
        titled = bool(scene.title) and not self._is_elsewhere and (asks or not scene.concealed)
        self.view_area.question.setVisible(not (titled or deriving or reading))
        self.derivation.setVisible(deriving)
        self._line_buttons.setVisible(reading and deriving and self.has_more)
        self.prompt.setVisible(reading and not deriving and (concealed or not scene.note))
        self.note.setVisible(reading and not (deriving and (self.has_more or not scene.note)))
        self.note.setMaximumHeight(self.height() // 4 if deriving else self.maximumHeight())
        self.guess.present(concealed=concealed and reading)
        self._side.setVisible(reading or deriving)
        self._side.setFixedWidth(round(self.width() * (0.53 if deriving else 0.28)))
        if reading:
            prompt = "Make a guess before you look." if asks and concealed else frame.view.question
            self.prompt.show_html(escape(prompt), text_theme)
            note = "" if concealed else live_html(self.context.reading_html(scene.note), frame)
            self.note.present(note, self.context.files, text_theme)
        self.changed.emit()

    def _present_controls(self) -> None:
        controller = self.controller
        names = [name for name in controller.frame.view.controls if name not in self.view_area.hidden]
        names = [name for name in names if controller.topic.applies(name, controller.state)]
        most = _CONTROLS_BESIDE_A_DERIVATION if controller.derivation else self.context.most_controls
        self.controls.present(controller, names[:most])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._present_words()
