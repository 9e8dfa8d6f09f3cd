"""A view, or one of its plots, as an image, a PDF or an SVG."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from tcml_gui.core.files import write_bytes
from tcml_gui.core.result import Memory
from tcml_gui.core.surface import Reading
from tcml_gui.core.topic import State
from tcml_gui.engine.base import InputError
from tcml_gui.kit.figure import Figure
from tcml_gui.kit.printing import paint_figure, paint_readouts
from tcml_gui.kit.strip import READOUT_HEIGHT
from tcml_gui.kit.theme import LARGE, Theme
from tcml_gui.kit.viewport import elided, metrics
from tcml_gui.shell.frame import Frame, compose
from tcml_gui.topics import load_topic


def finished_frame(topic_id: str, state: State, memory: Memory | None = None) -> Frame:
    """Wait for every stage."""
    frame = compose(topic_id, state, load_topic(topic_id).compute(state, memory))
    if frame.error:
        raise InputError(frame.error)
    return frame


@dataclass(frozen=True)
class Print:
    """What is exported, at the size in which it is laid out."""

    figure: Figure
    theme: Theme
    size: QSizeF
    heading: str = ""
    readings: tuple[Reading, ...] = ()

    @classmethod
    def of(cls, frame: Frame, theme: Theme, size: QSizeF, plot: int | None = None) -> "Print":
        """Take the whole view, or its slot with the given index."""
        if plot is None:
            readings = tuple(frame.readings[name] for name in frame.view.readouts)
            return cls(frame.figure, theme, size, frame.view.question, readings)
        if not 0 <= plot < len(frame.figure.slots):
            raise InputError(f"There is no plot {plot + 1}: this view has {len(frame.figure.slots)}.")
        return cls(frame.figure.with_slots([frame.figure.slots[plot]]), theme, size)

    def paint(self, painter: QPainter, *, vector: bool = True) -> None:
        theme, bounds = self.theme, QRectF(0, 0, self.size.width(), self.size.height())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(bounds, QColor(theme.paper))
        margin = theme.px(12)
        bounds.adjust(margin, margin, -margin, -margin)
        if self.heading:
            painter.setFont(theme.font(LARGE))
            painter.setPen(QColor(theme.soft))
            painter.drawText(
                bounds, Qt.AlignmentFlag.AlignTop, elided(self.heading, metrics(theme, LARGE), bounds.width())
            )
            bounds.setTop(bounds.top() + theme.px(30))
        if self.readings:
            paint_readouts(painter, self.readings, bounds, theme)
            bounds.setBottom(bounds.bottom() - theme.px(READOUT_HEIGHT + 8))
        paint_figure(painter, self.figure, bounds, theme, vector=vector)

    def image(self, pixels: QSize, *, vector: bool = True) -> QImage:
        """Lines, markers and text grow with the number of pixels."""
        image = QImage(pixels, QImage.Format.Format_RGB32)
        if image.isNull():
            raise InputError("There is not enough memory for a picture of this size.")
        image.setDevicePixelRatio(pixels.width() / self.size.width())
        image.fill(QColor(self.theme.paper))
        with QPainter(image) as painter:
            self.paint(painter, vector=vector)
        image.setDevicePixelRatio(1)
        return image


def layout_size(pixels: QSize, *, alone: bool = False) -> QSizeF:
    """Return the size in which to lay out a picture of this shape, so that its text has the usual proportion."""
    least = QSizeF(520, 420) if alone else QSizeF(1000, 600)
    return QSizeF(pixels).scaled(least, Qt.AspectRatioMode.KeepAspectRatioByExpanding)


@contextmanager
def written(path: Path) -> Iterator[QBuffer]:
    """Let Qt write to memory, since its writers do not report a full disk."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    yield buffer
    write_bytes(path, bytes(buffer.data().data()))


def pdf_writer(buffer: QBuffer, page: QPageSize, title: str) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setResolution(96)
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    writer.setTitle(title)
    writer.setCreator("TCML")
    return writer


def save_image(image: QImage, path: Path) -> None:
    if path.suffix.lower() != ".png":
        raise InputError(f"This picture is saved as .png, not as {path.name!r}.")
    with written(path) as buffer:
        QImageWriter(buffer, b"png").write(image)


def save_picture(picture: Print, path: Path, pixels: QSize) -> None:
    suffix = path.suffix.lower()
    if suffix == ".png":
        save_image(picture.image(pixels), path)
        return
    if suffix not in (".pdf", ".svg"):
        raise InputError(f"A picture is saved as .png, .pdf or .svg, not as {path.name!r}.")
    with written(path) as buffer:
        device: QPdfWriter | QSvgGenerator
        if suffix == ".pdf":
            page = QPageSize(
                picture.size * 0.75, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch
            )
            device = pdf_writer(buffer, page, picture.heading)
        else:
            device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version does not clip
            device.setOutputDevice(buffer)
            device.setResolution(96)
            device.setSize(picture.size.toSize())
            device.setViewBox(QRectF(0, 0, picture.size.width(), picture.size.height()))
            device.setTitle(picture.heading or "TCML")
            device.setDescription("Made with TCML")
        with QPainter(device) as painter:
            picture.paint(painter)
