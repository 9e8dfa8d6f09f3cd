"""Picks the subcommand, and turns a user's mistake into one line and exit status 2."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from tcml_gui import __version__

# Each is a module with `add_arguments(parser)` and `run(arguments)`, imported only when asked for.
COMMANDS = {
    "topics": "list the topics",
    "run": "compute a topic or a lesson without a window",
    "fit": "fit a model formula to a table",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def main(argv: Sequence[str] | None = None) -> int:
    # Before numpy loads: on matrices of our size, more threads are many times slower.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for channel in (sys.stdout, sys.stderr):
        if isinstance(channel, io.TextIOWrapper):
            channel.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        parser = Parser(prog=f"tcml {name}", description=COMMANDS[name])
    else:
        name = "window"
        listing = "\n".join(f"  tcml {command:8}{purpose}" for command, purpose in COMMANDS.items())
        parser = Parser(
            prog="tcml",
            description="Open the window.",
            epilog=f"other commands, each with its own --help:\n{listing}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument("--version", action="version", version=f"tcml {__version__}")
    from tcml_gui.engine.base import InputError

    command = import_module(f"tcml_gui.cli.{name}")
    command.add_arguments(parser)
    arguments = parser.parse_args(words)
    try:
        return int(command.run(arguments))
    except InputError as error:
        print(f"tcml: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # `tcml … | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
