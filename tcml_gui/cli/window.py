"""`tcml [TOPIC | LESSON.tcml | TABLE]`"""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", nargs="?", metavar="TOPIC | LESSON.tcml | TABLE")


def run(arguments: argparse.Namespace) -> int:
    from tcml_gui.shell.application import application
    from tcml_gui.shell.window import Window

    app = application()
    window = Window()
    window.open_topic(arguments.target or "gaussian-classifier")
    window.show()
    return app.exec()
