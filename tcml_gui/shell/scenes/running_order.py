"""What a presentation or a reader steps through: the scenes of a lesson, or the views of a topic."""

from typing import Protocol

from tcml_gui.core.lesson import BaseScene, Lesson, Scene
from tcml_gui.topics import load_topic


class RunningOrder(Protocol):
    """Scenes in their order, and the place that the lecture has reached."""

    @property
    def lesson(self) -> Lesson: ...
    @property
    def index(self) -> int: ...
    def next_readable(self, by: int) -> int | None: ...
    def go(self, index: int) -> None: ...


def scene_beside(order: RunningOrder, by: int) -> BaseScene | None:
    """Return the next scene for 1, and the previous one for -1."""
    return None if (index := order.next_readable(by)) is None else order.lesson.scenes[index]


def neighbours(order: RunningOrder) -> list[BaseScene]:
    return [scene for by in (1, -1) if (scene := scene_beside(order, by)) is not None]


class TopicViews:
    """The views of a topic as a running order. The settings go along from one view to the next."""

    def __init__(self, screen: Scene, index: int | None = None) -> None:
        topic = load_topic(screen.topic)
        views = [view.id for view in topic.views]
        self.index = views.index(screen.state.view) if index is None else index
        scenes = [Scene(screen.topic, topic.show(screen.state, view)) for view in views]
        if views[self.index] == screen.state.view:
            scenes[self.index] = screen
        self.lesson = Lesson(tuple(scenes))

    def next_readable(self, by: int) -> int | None:
        return self.index + by if 0 <= self.index + by < len(self.lesson.scenes) else None

    def go(self, index: int) -> None:
        self.index = index
