"""The Practice tab, driven in a real window."""

import json
import time

import pytest
from PySide6.QtCore import Qt

from tcml_gui.cli.main import main
from tcml_gui.shell.app.screenshot import settled_picture, unseen_window
from tcml_gui.shell.topic_page.practice.items import items_of, review_list


@pytest.fixture
def window(qapp, qtbot):
    window = unseen_window((1366, 768), "light")
    qtbot.addWidget(window)
    return window


def opened(window, topic, name):
    window.open_topic(topic)
    window.page.tabs.setCurrentIndex(2)
    tab = window.page.practice
    tab.show_list()
    tab.list.link_activated.emit("item", str([item.id for item in items_of(topic)].index(name)))
    settled_picture(window)
    return tab


def answer(qtbot, page, text):
    page.view.line.clear()
    qtbot.keyClicks(page.view.line, text)
    qtbot.keyClick(page.view.line, Qt.Key.Key_Return)
    return page.view.feedback.toPlainText()


def test_a_slip_is_named_and_comes_back_until_it_is_solved_at_once(window, qtbot):
    page = opened(window, "bounds", "sample-size").question
    first, given = page.view.problem, page.view.problem.given
    assert "enters squared" in answer(qtbot, page, "(ln {M} - ln {delta})/(2*{epsilon})".format(**given))
    assert "Solution" in answer(qtbot, page, f"{first.number:.0f}")
    assert (
        window.progress.solved("bounds") == ["sample-size"]
        and review_list(window.progress)[0].id == "sample-size"
    )
    assert f"1 of {len(items_of('bounds'))}" in window.page.practice.score.text()
    page.again.click()
    assert page.view.problem.text != first.text
    answer(qtbot, page, f"{page.view.problem.number:.0f}")
    assert not window.progress.to_review("bounds")


def test_a_question_leaves_with_its_topic_at_once(window):
    tab = opened(window, "regression", "least-sum-of-three")
    assert tab.shows_question
    window.open_topic("rkhs")
    assert not tab.shows_question


def test_show_me_sets_the_plot_to_the_problem_and_earns_no_tick(window, qtbot):
    page = opened(window, "bounds", "sample-size").question
    page.show_me.click()
    needed = window.controller.frame.result.value("samples_needed")
    assert needed == page.view.problem.number and "Right" in answer(qtbot, page, str(needed))
    assert not window.progress.solved("bounds")
    page.again.click()
    answer(qtbot, page, f"{page.view.problem.number:.0f}")
    assert window.progress.solved("bounds") == ["sample-size"]


def test_a_formula_that_was_looked_up_earns_its_tick_the_next_day(window, qtbot, monkeypatch):
    page = opened(window, "regression", "least-sum-of-three").question
    page.solution.click()
    page.view.feedback.link_activated.emit("derivation", "normal-equations")
    assert window.controller.derivation.id == "normal-equations"
    for hours, solved in ((0, []), (20, ["least-sum-of-three"])):
        monkeypatch.setattr(
            "tcml_gui.core.learning.progress.time", lambda hours=hours: time.time() + 3600 * hours
        )
        page = opened(window, "regression", "least-sum-of-three").question
        assert "Right" in answer(qtbot, page, "2 ((y3 + y1)/2 - y2)**2 / 3")
        assert window.progress.solved("regression") == solved


def test_a_choice_counts_only_at_the_first_attempt_and_review_crosses_topics(window):
    tab = opened(window, "em", "what-the-e-step-does")
    page = tab.question
    for correct in (False, True):
        number = [option.correct for option in page.view.problem.options].index(correct)
        page.view.options.buttons[number].click()
        page.check.click()
    assert "Right" in page.view.feedback.toPlainText() and not window.progress.solved("em")
    window.open_topic("bounds")
    settled_picture(window)
    tab.review.click()
    tab.list.link_activated.emit("item", "0")
    assert (
        window.controller.entry.id == "em" and tab.shows_question and page.item.id == "what-the-e-step-does"
    )


def test_a_choice_is_made_with_the_keyboard_or_a_click_on_its_words(window, qtbot):
    view = opened(window, "em", "what-the-e-step-does").question.view
    buttons, options = view.options.buttons, view.problem.options
    assert all(button.accessibleName() for button in buttons) and view.answer == ""
    qtbot.mouseClick(buttons[0], Qt.MouseButton.LeftButton, pos=buttons[0].rect().center())
    assert view.answer == options[0].text
    qtbot.keyClick(buttons[1], Qt.Key.Key_Space)
    qtbot.keyClick(buttons[1], Qt.Key.Key_Return)
    assert view.answer == options[1].text and ("✓" in view.feedback.text()) == options[1].correct


def test_a_formula_may_use_a_letter_whose_value_the_question_states(window, qtbot):
    name = next(item.id for item in items_of("estimators") if item.title == "A Fisher information")
    page = opened(window, "estimators", name).question
    assert "Not right" in answer(qtbot, page, "l w")
    qtbot.keyClicks(page.view.line, "^")
    assert page.view.feedback.isHidden()
    assert "✓" in answer(qtbot, page, "l/w")
    page.show_me.click()
    assert "the case $w = 2$" in page.view.feedback.text() and "Solution" in page.view.feedback.text()


def test_an_exercise_shows_its_conditions(window):
    name = items_of("em")[0].id
    text = opened(window, "em", name).exercise.text
    assert "✗" in text.toPlainText() and "you have" in text.toPlainText()
    window.controller.edit(window.controller.exercise.solution)
    settled_picture(window)
    assert "✗" not in text.toPlainText() and window.progress.solved("em") == [name]


def test_the_command_line_draws_a_question_by_its_seed(capsys):
    records = []
    for seed in ("1", "1", "2"):
        assert main(["run", "bounds", "--question", "sample-size", "--seed", seed, "--json"]) == 0
        records.append(json.loads(capsys.readouterr().out))
    assert records[0] == records[1] and records[0]["question"]["text"] != records[2]["question"]["text"]
    assert records[0]["question"]["answer"] == records[0]["readouts"]["samples_needed"]
    assert main(["run", "bounds", "--question", "none"]) == main(["run", "bounds", "--seed", "1"]) == 2
