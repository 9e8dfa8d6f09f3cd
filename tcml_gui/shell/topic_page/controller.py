"""The controller of one topic: gestures in, frames out, with undo."""

from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from tcml_gui.core.catalog import entry
from tcml_gui.core.learning.derivation import Derivation
from tcml_gui.core.params.specs import Changes, Seed
from tcml_gui.core.plot_state import PlotState
from tcml_gui.core.results.cache import Pending, StageCache, cached_only
from tcml_gui.core.results.result import AnyResult
from tcml_gui.core.topic import Action, AnyExercise, Preset, State
from tcml_gui.core.undo_stack import UndoStack
from tcml_gui.data.table import Table
from tcml_gui.engine.base import InputError, ParameterError
from tcml_gui.kit.figure.plot import Plot
from tcml_gui.shell.topic_page.frame import Frame, compose
from tcml_gui.shell.topic_page.worker import Worker
from tcml_gui.topics import load_topic


class Controller(QObject):
    """Holds one topic's state and its undo stack, and turns each state into a frame."""

    frame_changed = Signal()
    refused = Signal(str)
    solved = Signal(str)  # the id of an exercise whose goal is reached
    looked_up = Signal(str)  # the id of an exercise whose solution is shown

    def __init__(self, topic_id: str, worker: Worker | None, parent: QObject | None = None) -> None:
        """Without a worker every stage is computed at once, as export and tests need it."""
        super().__init__(parent)
        self.entry, self.topic, self._worker = entry(topic_id), load_topic(topic_id), worker
        self.undo_stack = UndoStack(self.topic.start())
        self.dragging = False
        self.starting = False  # while the program starts, readouts and their slow imports wait
        self.exercise: AnyExercise | None = None
        self._cache = StageCache()
        self._frame: Frame | None = None
        self._deriving = False  # a derivation's numbers are computed only while they are shown
        self._chosen_derivation: Derivation | None = None
        # During a drag, what arrives is shown with the next move, or by this timer if none comes.
        self._catch_up = QTimer(self, singleShot=True, interval=40)
        self._catch_up.timeout.connect(self._refresh)
        self._poll = QTimer(self, interval=30)
        self._poll.timeout.connect(self._show_finished_parts)
        self._costly_count = 0  # of the cache, when the last frame was composed
        self._computing: AnyResult | None = None  # set by the worker's thread
        self._computing_for: object = None  # likewise: the view and its zooms
        self._refining = False  # likewise: it computes the final answer after a rough one

    @property
    def state(self) -> State:
        return self.undo_stack.present

    @property
    def frame(self) -> Frame:
        if self._frame is None:
            self._frame = self._compose()
        return self._frame

    @property
    def seeds(self) -> list[str]:
        return [name for name, spec in self.topic.specs.items() if isinstance(spec, Seed)]

    @property
    def derivation(self) -> Derivation | None:
        """The open derivation: the chosen one, or else the first that goes with the view."""
        if not self._deriving:
            return None
        candidates = filter(None, [self._chosen_derivation, *self.entry.derivations.values()])
        return next((derivation for derivation in candidates if derivation.view == self.state.view), None)

    def set_deriving(self, deriving: bool) -> None:
        if deriving != self._deriving:
            self._deriving = deriving
            self._refresh()

    def open_derivation(self, name: str) -> None:
        self._deriving, self._chosen_derivation = True, self.entry.derivation(name)
        view = self._chosen_derivation.view
        self._navigate(self.state if view == self.state.view else self.topic.show(self.state, view))

    def edit(self, changes: Changes, gesture: Hashable = None, *, clamp: bool = False) -> None:
        self.dragging = gesture is not None
        before = self._frame if self.state.plots and gesture is None else None
        self._attempt(lambda: self.topic.change(self.state, changes, clamp=clamp), gesture)
        if before is not None:
            self._drop_outdated_zoom(before)

    def set_plot(self, plot: PlotState, gesture: Hashable = None) -> None:
        """Zoom or pan a plot, or hide some of its series."""
        self.dragging = gesture is not None
        self._attempt(lambda: self.state.with_plot(plot), gesture)

    def _drop_outdated_zoom(self, before: Frame) -> None:
        """A range of one quantity means nothing on the axis of another."""
        state = self.state
        for old, new in zip(before.figure.panels, self.frame.figure.panels, strict=False):
            if isinstance(old, Plot) and isinstance(new, Plot) and old.quantities != new.quantities:
                state = state.with_zoom(new.index, None)
        if state != self.state:
            self._navigate(state)

    def release(self) -> None:
        """End a drag, which lets the axes move again."""
        if self.dragging:
            self.dragging = False
            self._show(self._compose() if self._catch_up.isActive() else self.frame)
            self._catch_up.stop()
            self._stop_outdated_work(self.frame.result)

    def go(self, state: State) -> None:
        """Jump to a whole state, as one undo step."""
        self.dragging, self.exercise = False, None
        self.undo_stack.push(state)
        self._refresh()

    def go_to_frame(self, frame: Frame) -> None:
        """Jump to a frame that was finished in advance, as one undo step, and go on from its results."""
        if self._worker is not None:
            self._worker.cancel()
        self.dragging, self.exercise, self._cache = False, None, frame.result.cache
        self._deriving = frame.derivation is not None
        self._chosen_derivation = frame.derivation.derivation if frame.derivation else None
        self.undo_stack.push(frame.state)
        self._show(frame)

    def go_later(self, state: State) -> None:
        """Change a topic that is off screen, as one undo step. Nothing is computed until it is shown."""
        self.undo_stack.push(state)
        self.drop_cache()

    def open_preset(self, preset: Preset) -> None:
        state, before = self._with_own_table(self.topic.open_preset(preset)), self.state
        if getattr(state.params, "dataset", None) == getattr(before.params, "dataset", None):
            pins = self.topic.show(before, state.view).pins  # so that two presets can be compared
            state = replace(state, pins=pins, side_by_side=before.side_by_side)
        self.go(state)

    def pin(self) -> None:
        self._attempt(self.state.pinned)

    def clear_pins(self) -> None:
        self._attempt(lambda: replace(self.state, pins=(), side_by_side=False))

    def toggle_side_by_side(self) -> None:
        self._attempt(lambda: replace(self.state, side_by_side=not self.state.side_by_side))

    def reset(self) -> None:
        self.go(self._with_own_table(self.topic.start(self.state.view)))

    def show_view(self, view: str) -> None:
        if view != self.state.view:
            self._navigate(self.topic.show(self.state, view))

    def seek(self, step: int) -> None:
        self._navigate(replace(self.state, step=step))

    def new_sample(self) -> None:
        params = self.state.params
        self.edit({name: (getattr(params, name) + 1) % 2**31 for name in self.seeds})

    def take(self, table: Table, columns: Mapping[str, str] | None = None) -> None:
        """Work on new data; raises InputError if it does not suit."""
        self.go(self.topic.take(self.state, table, columns))

    def act(self, action: Action) -> None:
        def changed() -> State:
            try:
                with cached_only():
                    return self.topic.change(self.state, action.changes(self.frame.result), clamp=True)
            except Pending:
                raise InputError("This needs a result that is still being computed.") from None

        self._attempt(changed)

    def begin(self, exercise: AnyExercise, *, solution: bool = False) -> None:
        state = self.topic.start(exercise.view, exercise.start)
        self.exercise, self.dragging = exercise, False
        if solution:
            self.looked_up.emit(exercise.id)
        self.undo_stack.push(
            self._with_own_table(self.topic.change(state, exercise.solution) if solution else state)
        )
        self._refresh()

    def end_exercise(self) -> None:
        self.exercise = None

    def undo(self) -> None:
        self.undo_stack.undo()
        self._refresh()

    def redo(self) -> None:
        self.undo_stack.redo()
        self._refresh()

    def resume(self) -> None:
        """Compute what was left out at the start, or when the work was stopped."""
        self.starting = False
        self._refresh()

    def drop_cache(self) -> None:
        """Free the results while another topic is shown."""
        self._catch_up.stop()
        self._cache, self._frame, self.dragging = StageCache(), None, False

    def _with_own_table(self, state: State) -> State:
        return replace(state, table=self.state.table)  # it stays on offer in the list of data sets

    def _navigate(self, state: State) -> None:
        """Look elsewhere, which is no undo step."""
        self.undo_stack.present = state
        self._refresh()

    def _attempt(self, make: Callable[[], State], gesture: Hashable = None) -> None:
        try:
            state = make()
        except ParameterError as error:
            self.refused.emit(f"{self.topic.specs[error.parameter].label} {error.problem.plain}.")
            return
        except InputError as error:
            self.refused.emit(error.message.plain)
            return
        if state != self.state:
            self.undo_stack.push(state, gesture)
            self._refresh()

    def _compose(self) -> Frame:
        state, before = self.state, self._frame
        result = before.result if before and before.state is state else self.topic.compute(state, self._cache)
        task = partial(compose, self.entry.id, state, exercise=self.exercise, derivation=self.derivation)
        if self._worker is None:
            return task(result)
        self._worker.pause_for_frame()
        self._costly_count = self._cache.costly_count
        finished = before.finished if before and before.state.view == state.view else None
        with cached_only():
            frame = task(result, finished, picture_only=self.starting)
        if frame.pending.waiting and not frame.error:
            self._worker.submit(
                partial(self._work, state, result, task), self._receive, patient=self._needs(result)
            )
            self._stop_outdated_work(result)
            self._poll.start()
        else:
            self._worker.withdraw()
            if self._computing is not None and self._has_looked_away(self._computing):
                self._worker.cancel()
        return frame

    def _show_finished_parts(self) -> None:
        """One plot need not wait for the costly stage of another."""
        if self._worker is None or not self._worker.busy or (shown := self._frame) is None:
            self._poll.stop()
        elif self._cache.costly_count != self._costly_count and not (self.dragging or self._worker.stopping):
            frame = self._compose()
            if not frame.pending.waiting or frame.waiting_in_figure < shown.waiting_in_figure:
                self._show(frame)

    def _needs(self, result: AnyResult) -> bool:
        """A long fit is not begun anew for a change that it does not depend on."""
        computing = self._computing
        return computing is not None and computing.works_for(result) and not self._has_looked_away(computing)

    def _has_looked_away(self, computing: AnyResult) -> bool:
        """Outside a stage, the worker computes nothing that another view or zoom could use."""
        return self._computing_for != (self.state.view, self.state.plots) and not computing.is_in_costly_stage

    def _stop_outdated_work(self, result: AnyResult) -> None:
        """Only a drag has use for answers to earlier settings, and only for the first of each."""
        if self._worker is None or self._computing is None or self._needs(result):
            return
        if self._refining or not self.dragging:
            self._worker.skip()

    def _work(self, state: State, result: AnyResult, task: Callable[[AnyResult], Frame]) -> Frame:
        """Give a rough answer where a stage offers one, and the next time the final one."""
        self._computing_for = state.view, state.plots
        self._computing = first = result.allowing_rough()
        try:
            frame = task(first)
            if first.is_rough and (frame.error or not first.is_newly_rough):
                self._computing, self._refining = result, True
                return task(result)
            return replace(frame, result=result)
        finally:
            self._computing, self._refining = None, False

    def _refresh(self) -> None:
        self._catch_up.stop()
        self._show(self._compose())

    def _show(self, frame: Frame) -> None:
        self._frame = frame
        # Sweeping across the goal is not solving it.
        if frame.solved and self.exercise is not None and not self.dragging:
            self.solved.emit(self.exercise.id)
        self.frame_changed.emit()

    def _receive(self, future: Future[Frame]) -> None:
        frame = future.result()
        if self._frame is None:
            return
        if frame.state is self.state and frame.fault:
            self._show(frame)
            return
        if frame.state.view == self.state.view and not frame.error:
            self._frame.finished.update(frame.finished)  # an older frame still refreshes the parts that wait
        if self.dragging:
            self._catch_up.start()
        else:
            self._refresh()
