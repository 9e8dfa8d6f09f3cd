"""A picture of the whole window, made without showing one."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QImage

from tcml_gui.core.lesson import Scene
from tcml_gui.shell.application import application
from tcml_gui.shell.program import Program
from tcml_gui.shell.window import Window


def unseen_window(size: tuple[int, int], theme: str) -> Window:
    application(headless=True)
    window = Program(background=False)
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    window.resize(*size)
    window.set_theme(theme)
    window.show()
    return window


def screenshot(window: Window, scene: Scene) -> QImage:
    window.open_scene(scene)
    return settled_picture(window)


def settled_picture(window: Window) -> QImage:
    for _ in range(3):  # each pass settles one level of the layouts
        application().processEvents()
    window.page.present_text()
    application().sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return window.grab().toImage()
