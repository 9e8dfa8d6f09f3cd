"""Starts the program: its folder and log, the first picture, and then what can wait."""

import gc
import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QByteArray, QEvent, QObject, QStandardPaths, Qt, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from tcml_gui.core.catalog import entries
from tcml_gui.core.lesson import Scene
from tcml_gui.kit.figure.presenter_options import PresenterOptions
from tcml_gui.shell.app.application import application
from tcml_gui.shell.app.help_commands import LOG
from tcml_gui.shell.app.main_window import MainWindow
from tcml_gui.shell.window.dialogs import guarded

_FIRST_TOPIC = "gaussian-classifier"
_SLOW_IMPORTS = ("scipy.special", "scipy.linalg", "scipy.sparse", "scipy.optimize", "scipy.integrate")


def user_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation))


def _start_log(folder: Path) -> None:
    with suppress(OSError):  # without a folder to write in, the program still runs
        folder.mkdir(parents=True, exist_ok=True)
        logging.basicConfig(
            handlers=[RotatingFileHandler(folder / LOG, maxBytes=500_000, backupCount=1, encoding="utf-8")],
            format="%(asctime)s %(levelname)s %(message)s",
        )
        logging.captureWarnings(True)


def _report(
    window: MainWindow, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    if issubclass(kind, KeyboardInterrupt):
        window.close()
        return
    logging.getLogger("tcml").error("Unforeseen error", exc_info=(kind, error, trace))
    view_area = window.presenter.view_area if window.presenter else window.page.view_area
    view_area.footer.show_messages(f"Something unforeseen went wrong ({error!r}). Help has the log.")


class _AfterFirstPaint(QObject):
    def __init__(self, window: MainWindow, action: Callable[[], None]) -> None:
        super().__init__(window)
        self._action = action
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            QTimer.singleShot(0, self, self._action)
        return False


class _FinderFiles(QObject):
    """macOS sends a double-clicked file as an event, not as an argument."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        # It also sends each word of the command line once, which the command line has dealt with.
        self._arguments = [Path(word) for word in sys.argv]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            if (path := Path(event.file())) in self._arguments:
                self._arguments.remove(path)
            else:
                QTimer.singleShot(0, self, guarded(self._window, partial(self._window.open_path, path)))
        return False


def modules_to_warm() -> list[str]:
    return [
        "tcml_gui.kit.text.typesetter",
        *_SLOW_IMPORTS,
        *(f"{about.package}.{part}" for about in entries() for part in ("topic", "views")),
    ]


def freeze_modules() -> None:
    """Or each full garbage collection would search all the modules, and stall a drag."""
    gc.collect()
    gc.freeze()


def _warm_up(window: MainWindow) -> None:
    """Import the rest in idle moments, so that each topic's first opening and the search are quick."""
    modules = modules_to_warm()
    timer = QTimer(window, interval=25)

    def one() -> None:
        view_area = window.presenter.view_area if window.presenter else window.page.view_area
        if not modules:
            timer.stop()
        elif (
            not view_area.is_moving
            and QApplication.mouseButtons() == Qt.MouseButton.NoButton
            and not (window.worker and window.worker.busy)
        ):
            import_module(modules.pop(0))
            if not modules:
                freeze_modules()

    timer.timeout.connect(one)
    QTimer.singleShot(0 if window.controller is None else 1500, timer, timer.start)


def _show_first_page(window: MainWindow, scene: Scene | None) -> None:
    if scene is not None:
        window.controller_of(scene.topic).starting = True
        window.open_scene(scene)
    elif window.document.unsaved and window.document.current is not None:
        window.set_editing(True)
    else:
        window.show_home()


def launch(topic_id: str | None = None, then: Callable[[MainWindow], None] | None = None) -> MainWindow:
    """Show the window at a topic, or as it was left; `then` runs once the first picture is up."""
    app = application()
    _start_log(folder := user_folder())
    window = MainWindow(folder)
    sys.excepthook = partial(_report, window)
    if sys.platform == "darwin":
        app.installEventFilter(_FinderFiles(window))
    window.resize(app.primaryScreen().availableSize() * 0.9)
    window.restoreGeometry(QByteArray.fromBase64(window.preferences.get("geometry", "").encode()))
    window.fit_to_size()
    scene = window.restore()
    first_start = topic_id is None and scene is None and not window.preferences.get("topic", "")
    first_start &= not window.document.lesson.scenes
    if topic_id is not None or first_start:
        topic_id = topic_id or _FIRST_TOPIC
        if scene is None or scene.topic != topic_id:
            scene = Scene(topic_id, window.controller_of(topic_id).state)
    window.page.view_area.options = PresenterOptions(
        show_drag_hint=not window.preferences.get("has dragged", False)
    )
    _show_first_page(window, scene)
    if first_start:
        window.offer_course()

    def follow_up() -> None:
        if scene is not None:
            window.controller_of(scene.topic).resume()
            window.page.present_text()
        _warm_up(window)
        if then is not None:
            guarded(window, partial(then, window))()

    _AfterFirstPaint(window, follow_up)
    window.show()
    return window
