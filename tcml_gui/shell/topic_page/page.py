"""A topic's page: title and views above the figure, and beside it the controls, Explain, Practice and Code."""

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QProgressBar, QSizePolicy, QStackedWidget, QWidget

from tcml_gui.core.learning.progress import Progress
from tcml_gui.kit.theme.icons import icon
from tcml_gui.kit.theme.theme import Theme
from tcml_gui.kit.widgets.splitter import PaneSplitter
from tcml_gui.kit.widgets.standard import button, column, holder, label, literal, row, scrolling, tab_bar
from tcml_gui.shell.topic_page.code_view import CodeTab
from tcml_gui.shell.topic_page.control_panel import ControlPanel
from tcml_gui.shell.topic_page.controller import Controller
from tcml_gui.shell.topic_page.derive.tab import DeriveTab
from tcml_gui.shell.topic_page.explain import ExplainTab
from tcml_gui.shell.topic_page.practice.tab import PracticeTab
from tcml_gui.shell.topic_page.view_area import ViewArea

_HOW_TO_REVEAL = "Guess first. Then View › Hide or reveal the result."
_TEXT_DELAY = 200  # ms; the text follows a drag at this pace, so that the plots keep theirs


class TopicPage(QWidget):
    """Shows one controller's topic: its views, controls and tabs."""

    topic_requested = Signal(str)

    def __init__(self, theme: Theme, progress: Progress) -> None:
        super().__init__()
        self.setObjectName("page")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.controller: Controller | None = None
        self.view_area, self.controls = ViewArea(theme, _HOW_TO_REVEAL), ControlPanel()
        self.title, self.sections = label(kind="title"), label(kind="soft")
        self.sections.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.views = tab_bar("Views")
        self.views.currentChanged.connect(self._show_view)
        self.icons = {
            "menu": button("", lambda: None, "icon", "Show or hide the topics"),
            "back": button("", lambda: None, "icon", "Back"),
            "forward": button("", lambda: None, "icon", "Forward"),
            "undo": button("", self.undo, "icon", "Undo"),
            "redo": button("", self.redo, "icon", "Redo"),
        }
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress of the computation")
        places = row(*(self.icons[name] for name in ("menu", "back", "forward")), gap=0)
        heading = row(places, self.title, self.sections, self.icons["undo"], self.icons["redo"], gap=8)
        heading.setStretch(2, 1)
        self._middle = column(heading, self.views, self.progress, self.view_area, gap=2)
        self._build_side(progress)
        self._main = holder(self._middle)
        self.splitter = PaneSplitter(self._main, self.side, pane=self.side)
        self.setLayout(row(self.splitter, gap=0))
        self._text_timer = QTimer(self, singleShot=True, interval=_TEXT_DELAY)
        self._text_timer.timeout.connect(self.present_text)
        self.view_area.options_changed.connect(self._options_changed)
        for text in (self.explain, self.derive.view, self.practice.question.view.feedback):
            text.link_activated.connect(self._follow_link)
            text.term_hovered.connect(self.view_area.highlight)
        self.practice.topic_requested.connect(self.topic_requested)
        self.splitter.dragged.connect(self._fit_side)
        self.splitter.dragged.connect(lambda: self._text_timer.start())
        self.practice.page_changed.connect(self._fit_side)
        for tab in (self.derive, self.code):
            tab.full_width.toggled.connect(self._fit_side)
        self.restyle(theme)

    def _build_side(self, progress: Progress) -> None:
        self.explain, self.practice, self.code = (
            ExplainTab(),
            PracticeTab(self.view_area.theme, progress),
            CodeTab(),
        )
        self.derive = DeriveTab()
        self.tabs, self._texts = tab_bar("Explain, Derive, Practice and Code"), QStackedWidget()
        tabs = {"Explain": self.explain, "Derive": self.derive, "Practice": self.practice, "Code": self.code}
        for name in tabs:
            self.tabs.addTab(name)
        self._tab_pages = list(tabs.values())
        self._texts.addWidget(self.explain)
        self._texts.setAccessibleName("Side panel")
        self._texts.setMinimumHeight(60)  # less than its tabs ask for, which a low screen does not have
        self.tabs.currentChanged.connect(self._show_tab)
        self._control_area = scrolling(self.controls)
        self._control_area.verticalScrollBar().rangeChanged.connect(self._show_edited_control)
        self.controls.installEventFilter(self)
        self._side_box = column(self.controls.top, self._control_area, self.tabs, self._texts, gap=9)
        self.side = holder(self._side_box, "side")

    def restyle(self, theme: Theme) -> None:
        self.view_area.restyle(theme)
        self._middle.setContentsMargins(theme.px(20), theme.px(10), theme.px(18), theme.px(8))
        self.progress.setFixedHeight(theme.px(3))
        for name, widget in self.icons.items():
            widget.setIcon(icon(name, theme.soft))
            widget.setIconSize(QSize(1, 1) * theme.px(17))
        self._fit_side()
        self._text_timer.start()

    def attach(self, controller: Controller | None) -> None:
        if self.controller is not None:
            self.controller.frame_changed.disconnect(self._present)
        self.controller = controller
        self.view_area.attach(controller)
        if controller is None:
            return
        controller.set_deriving(self._deriving)
        controller.frame_changed.connect(self._present)
        self.title.setText(controller.entry.title)
        self.sections.setText("§ " + ", ".join(controller.entry.sections))
        with QSignalBlocker(self.views):
            while self.views.count():
                self.views.removeTab(0)
            for view in controller.topic.views:
                self.views.addTab(literal(view.title))
        self.explain.blank()
        self._present()
        if self._texts.currentWidget() is self.practice:
            self.present_text()  # or the last topic's question could still be clicked
        self._text_timer.start(30)

    def hide_controls(self, names: tuple[str, ...]) -> None:
        self.controls.hidden = self.view_area.hidden = names
        self._present()
        self.view_area.present()

    def step_view(self, by: int) -> None:
        self.views.setCurrentIndex(self.views.currentIndex() + by)

    def resume(self) -> None:
        if self.controller is not None:
            self.controller.resume()

    def undo(self) -> None:
        if self.controller is not None:
            self.view_area.figure_widget.cancel_drag()
            self.controller.undo()

    def redo(self) -> None:
        if self.controller is not None:
            self.view_area.figure_widget.cancel_drag()
            self.controller.redo()

    @property
    def _deriving(self) -> bool:
        return self._texts.currentWidget() is self.derive

    def open_derivation(self, name: str) -> None:
        if self.controller is not None:
            self.controller.open_derivation(name)
            self.tabs.setCurrentIndex(self._tab_pages.index(self.derive))

    def open_review(self) -> None:
        self.tabs.setCurrentIndex(self._tab_pages.index(self.practice))
        self.practice.review.setChecked(True)
        self.practice.show_list()

    def _add_hidden_tabs(self) -> None:
        """Styling their widgets would delay the first picture, so they join the window after it."""
        for page in self._tab_pages[self._texts.count() :]:
            self._texts.addWidget(page)

    def _show_tab(self, index: int) -> None:
        self._add_hidden_tabs()
        self._texts.setCurrentIndex(index)
        self._fit_side()
        if self.controller is not None:
            self.controller.set_deriving(self._deriving)
        self.present_text()

    def _follow_link(self, scheme: str, name: str) -> None:
        if scheme == "topic":
            self.topic_requested.emit(name)
        elif scheme == "derivation":
            self.open_derivation(name)
        elif scheme == "reveal":
            self.view_area.toggle_concealed()

    def _show_view(self, index: int) -> None:
        if self.controller is not None:
            self.controller.show_view(self.controller.topic.views[index].id)
            self._text_timer.start(30)

    def _options_changed(self) -> None:
        if self.view_area.options.concealed:
            self.explain.blank()  # at once, since the texts tell the answer
            self.derive.view.blank()
        self._text_timer.start(30)

    def _present(self) -> None:
        if (controller := self.controller) is None:
            return
        with QSignalBlocker(self.views):
            self.views.setCurrentIndex(
                [view.id for view in controller.topic.views].index(controller.state.view)
            )
        self.controls.present(controller)
        self.icons["undo"].setEnabled(controller.undo_stack.can_undo)
        self.icons["redo"].setEnabled(controller.undo_stack.can_redo)
        if self._deriving:  # its numbers keep pace with the plots
            self.present_text()
        elif not self._text_timer.isActive():
            self._text_timer.start(_TEXT_DELAY)

    def present_text(self) -> None:
        if (controller := self.controller) is None or controller.starting:
            return
        self._add_hidden_tabs()
        if self._texts.currentWidget() is self.explain:
            self.explain.present(
                controller.frame, self.view_area.theme, concealed=self.view_area.options.concealed
            )
        elif self._deriving:
            self.derive.present(controller, self.view_area.theme, concealed=self.view_area.options.concealed)
        elif self._texts.currentWidget() is self.practice:
            self.practice.present(controller, self.view_area.theme)
        elif not controller.dragging:
            self.code.present(controller, self.view_area.theme)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_side()
        self._text_timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._fit_side()
        return False

    def _show_edited_control(self) -> None:
        """A typed function grows by its sliders, or by a message."""
        for control in (*self.controls.main.controls.values(), *self.controls.more.controls.values()):
            if isinstance(field := self.focusWidget(), QLineEdit) and control.isAncestorOf(field):
                self._control_area.ensureWidgetVisible(control, 0, 0)
                self._control_area.ensureWidgetVisible(field, 0, 0)

    def _fit_side(self) -> None:
        """Give the controls the height that they need, but leave room for the text."""
        theme = self.view_area.theme
        width = min(max(theme.px(300), self.width() // 4), theme.px(350), self.width() * 2 // 5)
        share = 3 / 5  # of the height, for the controls at most
        tab = self._texts.currentWidget()
        if tab in (self.derive, self.code) or (tab is self.practice and self.practice.shows_question):
            width, share = max(width, min(theme.px(560), self.width() * 2 // 5)), 1 / 3
        alone = isinstance(tab, DeriveTab | CodeTab) and tab.full_width.isChecked()
        for widget in (self._main, self._control_area, self.controls.top):
            widget.setVisible(not alone)
        margin = max((self.width() - theme.px(860)) // 2, 0) if alone else 0
        self._side_box.setContentsMargins(
            theme.px(16) + margin, theme.px(14), theme.px(12) + margin, theme.px(8)
        )
        self.splitter.set_standard_width(width, theme.scale)
        width = max(width, self.splitter.sizes()[1])
        needed = max(
            self.controls.heightForWidth(width - theme.px(28)), self.controls.minimumSizeHint().height()
        )
        self._control_area.setMaximumHeight(needed + 2)
        self._control_area.setMinimumHeight(
            min(needed + 2, max(round(self.height() * share) - theme.px(70), 40))
        )
        self._side_box.setStretchFactor(self._texts, 1)
