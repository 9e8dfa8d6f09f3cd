"""`tcml [TOPIC | LESSON.tcml | TABLE]`"""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from tcml_gui.cli.table_options import add_table_options, read_options
from tcml_gui.core.catalog import topic_ids
from tcml_gui.data.builtin import dataset_index
from tcml_gui.data.table import nearest
from tcml_gui.engine.base import InputError
from tcml_gui.shell.app.display import require_display
from tcml_gui.shell.app.quick_imports import quick_imports

if TYPE_CHECKING:
    from tcml_gui.shell.app.main_window import MainWindow


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", nargs="?", metavar="TOPIC | LESSON.tcml | TABLE")
    add_table_options(parser)


def run(arguments: argparse.Namespace) -> int:
    target = arguments.target
    is_file = target not in (None, *topic_ids()) and Path(target).is_file()
    if not is_file and target not in (None, *topic_ids(), *dataset_index()):
        known = [*topic_ids(), *dataset_index(), "topics", "run", "fit"]
        raise InputError(f"There is no topic, data set or file {target!r}.{nearest(target, known)}")
    require_display("`tcml run` and `tcml fit` work without one.")

    def open_target(window: "MainWindow") -> None:
        if not is_file:
            window.open_topic("model-fitter").edit({"dataset": target})
        elif target.lower().endswith(".tcml"):
            window.open_path(Path(target))
        else:
            window.open_topic("model-fitter")
            window.tables.open_file(Path(target), read_options(arguments))

    with quick_imports():
        from tcml_gui.shell.app.application import application
        from tcml_gui.shell.app.launch import launch

        window = launch(target) if target in (None, *topic_ids()) else launch(then=open_target)
    status = application().exec()
    window.deleteLater()
    return status
