"""The generated controls of a view, with its presets."""

from collections.abc import Collection, Hashable, Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from tcml_gui.core.params.specs import Changes, Text
from tcml_gui.engine.base import InputError
from tcml_gui.kit.widgets.control_factory import control_for
from tcml_gui.kit.widgets.controls import Control, PointsControl, RangeControl, ToggleControl
from tcml_gui.kit.widgets.inputs import Dropdown
from tcml_gui.kit.widgets.standard import FlowLayout, button, clear, column, holder, row
from tcml_gui.shell.topic_page.controller import Controller


class ControlList(QWidget):
    """Some controls in a row or a column, kept in step with a controller's state."""

    def __init__(self, *, across: bool = False) -> None:
        super().__init__()
        self.controls: dict[str, Control] = {}
        self.controller: Controller | None = None
        self._box = row(gap=14) if across else column(gap=7)
        self._across = across
        self.setLayout(self._box)

    def present(self, controller: Controller, names: Sequence[str], *, force: bool = False) -> None:
        before, self.controller = self.controller, controller
        is_same_topic = before is not None and before.topic is controller.topic
        if built := not is_same_topic or list(names) != list(self.controls):
            self.hide()  # or each new control would lay out the window again
            self._build(controller, names)
        state = controller.state
        for control in self.controls.values():
            applies = controller.topic.applies(control.name, state)
            control.setVisible(applies)
            if applies:
                with suppress(InputError):  # its options do not exist for now; the view says why
                    control.present(state.params, controller.frame.result.table, state.table, force=force)
        if built:
            self.setVisible(bool(names))

    def sliders(self) -> list[RangeControl]:
        return [c for c in self.controls.values() if isinstance(c, RangeControl) and not c.isHidden()]

    def stop_sweeps(self) -> None:
        for slider in self.sliders():
            slider.stop_sweep()

    def _build(self, controller: Controller, names: Sequence[str]) -> None:
        for control in self.controls.values():
            control.blockSignals(True)  # a field that loses its focus would edit the next topic
        clear(self._box)
        self.controls = {name: control_for(name, controller.topic.specs[name]) for name in names}
        for control in self.controls.values():
            control.edited.connect(self._edit)
            control.released.connect(self._release)
            stretch = 0 if isinstance(control, ToggleControl | PointsControl) else 1
            self._box.addWidget(control, self._across * (3 if isinstance(control.spec, Text) else stretch))
        if self._across:  # or a single list would be as wide as the screen
            self._box.addStretch(max(2 - sum(map(self._box.stretch, range(len(names)))), 0))

    def _edit(self, changes: Changes, gesture: Hashable) -> None:
        if (controller := self.controller) is not None:
            before = controller.state
            controller.edit(changes, gesture)
            if controller.state is before and gesture is None:  # refused: show what still holds
                self.present(controller, list(self.controls), force=True)

    def _release(self) -> None:
        if self.controller is not None:
            self.controller.release()


class ControlPanel(QWidget):
    """The presets, controls and buttons beside a view."""

    data_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._controller: Controller | None = None
        self._place: tuple[Controller, str] | None = None
        self.hidden: Collection[str] = ()
        self.presets = Dropdown()
        self.presets.setObjectName("presets")
        self.presets.setAccessibleName("Preset")
        self.presets.setPlaceholderText("Presets")
        self.presets.currentIndexChanged.connect(self._open_preset)
        self.reset = button("Reset", self._reset, tip="Back to this view's first picture")
        self.sample = button("New sample", self._sample, tip="Draw other random numbers")
        self.data = button("Data…", self.data_requested.emit, tip="Work on a table")
        self.main, self.more = ControlList(), ControlList()
        self._actions = FlowLayout()
        self._action_box = holder(self._actions)
        self.fold = button("", self._unfold, "link", "More controls")
        self._unfolded = False
        self._preset_state: tuple[object, str] | None = None
        buttons = row(self.reset, self.sample, self.data, None, gap=5)
        self.top = holder(column(self.presets, buttons))
        self.setLayout(column(self.main, self._action_box, self.fold, self.more, None, gap=7))

    def present(self, controller: Controller) -> None:
        view = controller.frame.view
        if controller is not self._controller:
            self._controller = controller
            with QSignalBlocker(self.presets):
                self.presets.clear()
                self.presets.addItems(
                    [f"{p.name}  (§ {p.section})" if p.section else p.name for p in controller.topic.presets]
                )
            self.sample.setVisible(bool(controller.seeds))
            self.data.setVisible(controller.topic.takes_table)
        if (controller, view.id) != self._place:
            self._place, self._unfolded = (controller, view.id), False
            clear(self._actions)
            for action in view.actions:
                self._actions.addWidget(button(action.label, partial(controller.act, action)))
            self._action_box.setVisible(bool(view.actions))
        more = [name for name in view.more if name not in self.hidden]
        self.fold.setVisible(any(controller.topic.applies(name, controller.state) for name in more))
        self.fold.setText("Fewer controls" if self._unfolded else "More controls…")
        self.main.present(controller, [name for name in view.controls if name not in self.hidden])
        self.more.present(controller, more if self._unfolded else ())
        if self.presets.currentIndex() >= 0 and (controller.state.params, view.id) != self._preset_state:
            with QSignalBlocker(self.presets):
                self.presets.setCurrentIndex(-1)

    def _open_preset(self, index: int) -> None:
        if self._controller is not None and index >= 0:
            preset = self._controller.topic.presets[index]
            self._preset_state = (self._controller.topic.open_preset(preset).params, preset.view)
            self._controller.open_preset(preset)

    def _unfold(self) -> None:
        self._unfolded = not self._unfolded
        if self._controller is not None:
            self.present(self._controller)

    def _reset(self) -> None:
        if self._controller is not None:
            self._controller.reset()

    def _sample(self) -> None:
        if self._controller is not None:
            self._controller.new_sample()
