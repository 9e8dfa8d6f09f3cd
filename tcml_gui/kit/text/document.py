"""A text document with formulas, which stay sharp on screen and in print, and which copy as LaTeX."""

import re
from typing import Protocol
from urllib.parse import unquote

from PySide6.QtCore import QObject, QPointF, QRect, QRectF, QSizeF
from PySide6.QtGui import QPainter, QPyTextObject, QTextCursor, QTextDocument, QTextFormat, QTextImageFormat

from tcml_gui.core.results.roles import Role
from tcml_gui.kit.text.formula import TypesetFormula
from tcml_gui.kit.text.markup import plain_latex
from tcml_gui.kit.theme.theme import BODY, LARGE, SMALL, TITLE, Theme

_OBJECT_CHARACTER, _LINE_SEPARATOR = "\ufffc", "\u2028"
_NO_BREAK_SPACE, _WORD_JOINER = "\u00a0", "\u2060"
# Qt breaks a line after any object. So that no line begins with a full stop, the formula takes it along.
_FORMULA_AND_PUNCTUATION = re.compile(r'(<img src="inline:[^>]*)>([.,;:])')


class InlineObject(Protocol):
    """Something that a document paints in place of an `<img>`."""

    def size(self) -> QSizeF: ...
    def paint(self, painter: QPainter, box: QRectF) -> None: ...
    def text(self) -> str:
        """Return what copying gives."""


class FormulaObject:
    """A formula in a document. Within a line of text, its baseline lies on the text's."""

    def __init__(self, latex: str, theme: Theme, room: float, *, inline: bool, punctuation: str = "") -> None:
        self.latex, self._inline, self._punctuation = latex, inline, punctuation
        shown = rf"{latex} \text{{{punctuation}}}" if punctuation else latex
        self.formula = TypesetFormula(shown, theme, room, inline=inline)

    def size(self) -> QSizeF:
        size = self.formula.size
        return QSizeF(size.width(), max(self.formula.ascent, 1)) if self._inline else size

    def paint(self, painter: QPainter, box: QRectF) -> None:
        top = box.bottom() - self.formula.ascent if self._inline else box.top()
        self.formula.paint(painter, box.left(), top)

    def text(self) -> str:
        dollars = "$" if self._inline else "$$"
        return f"{dollars}{plain_latex(self.latex)}{dollars}{self._punctuation}"


def style_sheet(theme: Theme) -> str:
    gap, faint = theme.px(8), theme.tint(Role.MUTED, 0.55).name()
    return f"""
        p, li {{ line-height: 122%; margin-top: 0; margin-bottom: {gap}px }}
        p.formula {{ line-height: 100%; margin-top: {gap // 2}px; margin-bottom: {gap + 2}px }}
        h1 {{ font-size: {theme.px(TITLE)}px }} h2 {{ font-size: {theme.px(LARGE)}px }}
        h3 {{ font-size: {theme.px(BODY)}px }}
        blockquote {{ margin: 0; color: {theme.soft}; font-size: {theme.px(SMALL)}px }}
        a {{ color: {theme.accent} }}
        a.card {{ color: {theme.ink}; text-decoration-color: {faint} }}
        .live {{ color: {theme.accent}; font-weight: 600 }}
        .source {{ color: {theme.text_colour(Role.DANGER)}; background-color: {theme.tint(Role.DANGER, 0.1).name()} }}
        table.box, table.grid {{ margin-top: {gap // 2}px; margin-bottom: {gap + gap // 2}px }}
        td.box {{ background-color: {theme.tint(Role.ESTIMATE, 0.07).name()}; padding: {gap}px {theme.px(12)}px }}
        td.edge {{ background-color: {theme.accent}; padding-left: {theme.px(2)}px; font-size: 1px }}
        p.heading {{ font-size: {theme.px(BODY + 2)}px; font-weight: 600; margin-top: {gap}px }}
        th {{ text-align: left }}
        table.grid {{ border-collapse: collapse }}
        table.grid td, table.grid th {{ padding: {gap // 2}px {gap}px; border-bottom: 1px solid {faint} }}
        .soft {{ color: {theme.soft} }}
    """


class RichTextDocument(QTextDocument):
    """Shows the HTML of `markdown.to_html`. An image is a formula, or an entry of `objects`."""

    def __init__(self, theme: Theme, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.theme = theme
        self.objects: dict[str, InlineObject] = {}  # by the image's source
        # By position; Qt has no call for their places.
        self.painted: dict[int, tuple[InlineObject, QRectF]] = {}
        self._formulas: dict[tuple[str, float, str], FormulaObject] = {}
        self._width = 0.0
        self.setDocumentMargin(0)
        self.setUndoRedoEnabled(False)
        self._handler = _ObjectHandler(self)
        self.documentLayout().registerHandler(QTextFormat.ObjectTypes.ImageObject.value, self._handler)

    def set_html(self, html: str, theme: Theme, width: float) -> None:
        if theme is not self.theme or width != self._width or len(self._formulas) > 300:
            self._formulas = {}
        self.theme, self._width, self.painted = theme, width, {}
        if (sheet := style_sheet(theme)) != self.defaultStyleSheet() or self.defaultFont() != theme.font():
            self.setDefaultFont(theme.font())  # this lays out the old text once more
            self.setDefaultStyleSheet(sheet)
        html = _FORMULA_AND_PUNCTUATION.sub(r'\1 alt="\2">', html)
        self._handler.formula_sizes = {}
        self.setHtml(f'<body style="color: {theme.ink}">{html}</body>')

    def paginate(self, page: QSizeF) -> None:
        """Break into pages. A table that fits on one, such as a derivation's line with its number, stays whole."""
        self.setPageSize(page)
        for frame in self.rootFrame().childFrames():
            self.pageCount()  # finishes the layout
            box = self.documentLayout().frameBoundingRect(frame)
            if (
                box.top() // page.height() != box.bottom() // page.height()
                and box.height() < page.height() / 2
            ):
                form = frame.frameFormat()
                form.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
                frame.setFrameFormat(form)

    def object_for(self, image: QTextImageFormat) -> InlineObject | None:
        kind, _, latex = image.name().partition(":")
        if kind not in ("inline", "display"):
            return self.objects.get(image.name())
        punctuation = image.stringProperty(QTextFormat.Property.ImageAltText)
        if (key := (image.name(), image.width(), punctuation)) not in self._formulas:
            room = image.width() or self._width
            self._formulas[key] = FormulaObject(
                unquote(latex), self.theme, room, inline=kind == "inline", punctuation=punctuation
            )
        return self._formulas[key]

    def formula_at(self, point: QPointF) -> tuple[FormulaObject, QPointF] | None:
        """Return the formula at a point, and the point relative to its top left."""
        for item, box in self.painted.values():
            if isinstance(item, FormulaObject) and box.contains(point):
                return item, point - box.topLeft()
        return None

    def source_text(self, start: int, end: int) -> str:
        """Return a part of the text, with its formulas as LaTeX."""
        cursor, characters = QTextCursor(self), []
        for position in range(start, end):
            character = self.characterAt(position)
            cursor.setPosition(position + 1)
            if character == _OBJECT_CHARACTER:
                item = self.object_for(cursor.charFormat().toImageFormat())
                character = item.text() if item else ""
            elif cursor.atBlockStart() or character == _LINE_SEPARATOR:
                character = "\n"
            characters.append(character)
        return "".join(characters).replace(_WORD_JOINER, "").replace(_NO_BREAK_SPACE, " ")


def typeset_in_advance(html: str, theme: Theme) -> None:
    """Fill the cache of formulas, since typesetting one can take longer than a frame."""
    document = RichTextDocument(theme)
    document.set_html(html, theme, 1)
    document.size()


class _ObjectHandler(QPyTextObject):
    """Takes the place of Qt's handler of images, which would load any file that a text names."""

    def __init__(self, document: RichTextDocument) -> None:
        super().__init__(document)
        self.formula_sizes: dict[int, QSizeF] = {}  # by position; Qt asks many times for each cell

    def intrinsicSize(self, document: QTextDocument, position: int, form: QTextFormat) -> QSizeF:
        assert isinstance(document, RichTextDocument)
        if position in self.formula_sizes:
            return self.formula_sizes[position]
        item = document.object_for(form.toImageFormat())
        if isinstance(item, FormulaObject):  # other objects may be replaced
            self.formula_sizes[position] = item.size()
        return item.size() if item else QSizeF(0, 0)

    def drawObject(
        self,
        painter: QPainter,
        box: QRectF | QRect,
        document: QTextDocument,
        position: int,
        form: QTextFormat,
    ) -> None:
        assert isinstance(document, RichTextDocument)
        if item := document.object_for(form.toImageFormat()):
            document.painted[position] = (item, QRectF(box))
            item.paint(painter, QRectF(box))
