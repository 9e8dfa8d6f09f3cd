"""Renders a topic's views and presets onto contact sheets: `python -m tools.look TOPIC OUT_FOLDER`."""

import argparse
from pathlib import Path

from PySide6.QtGui import QColor, QImage, QPainter

from tcml_gui.core.lesson import Scene
from tcml_gui.shell.screenshot import screenshot, unseen_window
from tcml_gui.topics import load_topic


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topic")
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--only", nargs="*", default=[], help="ids of views, or words from the names of presets"
    )
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--theme", default="light")
    parser.add_argument("--per-sheet", type=int, default=4)
    options = parser.parse_args()
    width, height = map(int, options.size.split("x"))
    topic, window = load_topic(options.topic), unseen_window((width, height), options.theme)
    states = topic.openings()
    names = [name for name in states if not options.only or any(word in name for word in options.only)]
    options.folder.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(names), options.per_sheet):
        some = names[start : start + options.per_sheet]
        across = 1 if len(some) == 1 else 2 if options.per_sheet <= 6 else 3
        sheet = QImage(
            (width + 8) * across, (height + 8) * -(-len(some) // across), QImage.Format.Format_RGB32
        )
        sheet.fill(QColor("#444444"))
        with QPainter(sheet) as painter:
            for index, name in enumerate(some):
                image = screenshot(window, Scene(options.topic, states[name]))
                painter.drawImage(index % across * (width + 8), index // across * (height + 8), image)
                if fault := window.controller.frame.fault:
                    print(f"{name}: {fault!r}")
        path = options.folder / f"{options.topic}-{start // options.per_sheet + 1}.png"
        sheet.save(str(path))
        print(path, "|", " | ".join(some))


if __name__ == "__main__":
    main()
