"""Pointer events and waiting, for the tests and benchmarks that drive a window."""

import gc
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent

from tcml_gui.shell.app.application import application

LEFT, MIDDLE, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton, Qt.MouseButton.RightButton
PRESS, MOVE, RELEASE = QEvent.Type.MouseButtonPress, QEvent.Type.MouseMove, QEvent.Type.MouseButtonRelease


def pointer(widget, kind, at, button=LEFT):
    held = Qt.MouseButton.NoButton if kind == RELEASE else button
    pressed = Qt.MouseButton.NoButton if kind == MOVE else button
    event = QMouseEvent(kind, at, widget.mapToGlobal(at), pressed, held, Qt.KeyboardModifier.NoModifier)
    application().sendEvent(widget, event)


def hover(widget, at):
    pointer(widget, MOVE, at, Qt.MouseButton.NoButton)


def wheel(widget, at, notches):
    event = QWheelEvent(
        at,
        widget.mapToGlobal(at),
        QPoint(),
        QPoint(0, round(120 * notches)),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    application().sendEvent(widget, event)


def pixel(plot_view, xy):
    return QPointF(*plot_view.view.pixels(np.array(xy, float)))


def drag(plot_view, start, end, moves=5, button=LEFT):
    """Drag between two places in data coordinates."""
    start, end = pixel(plot_view, start), pixel(plot_view, end)
    pointer(plot_view, PRESS, start, button)
    for move in range(1, moves + 1):
        pointer(plot_view, MOVE, start + (end - start) * move / moves, button)
    pointer(plot_view, RELEASE, end, button)


def settle(holder):
    """Wait until all costly work of a window or dialog has arrived."""
    application().processEvents()
    while holder.worker.busy:
        time.sleep(0.002)
        application().processEvents()
    application().processEvents()
    application().sendPostedEvents(None, QEvent.Type.DeferredDelete)


def wait_for_preloading(window, stack):
    """Pause as a lecturer does, until the scenes beside the current one are ready."""
    settle(window)
    while stack.preloader.busy:
        time.sleep(0.002)
        settle(window)


def megabytes():
    """The resident size of this process, on Linux."""
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) / 256
