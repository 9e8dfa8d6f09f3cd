"""Takes two needless costs off the imports of the program's start."""

import builtins
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module


@contextmanager
def quick_imports() -> Iterator[None]:
    """Enclose the first import of Qt, the others that the window needs, and the building of the window."""
    gc.disable()  # imports make many objects and no garbage, so searching them would only delay the start
    # PySide hooks into all later imports and reads each module's source, for its `__feature__`, which is unused.
    plain_import = builtins.__import__
    import_module("PySide6.QtCore")
    builtins.__import__ = plain_import
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
