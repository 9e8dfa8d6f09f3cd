"""What holds for every topic's questions and exercises. Pick one with `-k`."""

import math
from contextlib import suppress
from importlib import import_module

import numpy as np
import pytest

from tcml_gui.core.catalog import entry
from tcml_gui.core.learning.marking import mark
from tcml_gui.core.learning.question import Question
from tcml_gui.core.learning.question_instance import QuestionInstance
from tcml_gui.core.params.specs import Points
from tcml_gui.core.results.outputs import numbers_of
from tcml_gui.data.expressions.expression import value_of
from tcml_gui.engine.base import InputError
from tcml_gui.shell.topic_page.frame import compose
from tests.topics.test_texts import WIDEST, check_formula, formulas_in


def problems(subject, question, count):
    return [QuestionInstance.draw(question, seed) for seed in range(count * (5 if subject.thorough else 1))]


def shown_by(subject, problem):
    return subject.topic.start(problem.question.view, problem.settings)


def test_it_has_questions_of_every_kind(subject):
    questions = entry(subject.id).questions
    kinds = [question.kind for question in questions.values()]
    assert len(kinds) >= 6 and kinds.count("number") >= 2 and set(kinds) == {"number", "formula", "choice"}
    assert not set(questions) & {exercise.id for exercise in subject.topic.exercises}
    for name, question in questions.items():
        assert Question.from_record(question.to_record()) == question
        assert question.title and question.solution and question.view, name
        assert question.derivation in entry(subject.id).derivations or not question.derivation, name
        if question.kind == "choice":
            assert len(question.options) >= 3 and sum(option.correct for option in question.options) == 1, (
                name
            )
            assert all(option.feedback for option in question.options if not option.correct), name
        else:
            assert question.slips, name
        if question.kind == "number":
            assert len({problem.text for problem in problems(subject, question, 30)}) >= 6, (
                f"{name} needs fresh numbers"
            )


def test_its_questions_typeset_and_can_be_shown(subject):
    for name, question in entry(subject.id).questions.items():
        for problem in problems(subject, question, 2):
            texts = [
                problem.text,
                problem.solution,
                *(problem.fill(slip.feedback) for slip in question.slips),
            ]
            for text in texts + [
                text for option in problem.options for text in (option.text, option.feedback)
            ]:
                for latex, kind in formulas_in(text):
                    check_formula(latex, WIDEST["line"], inline=kind == "inline")
        assert not subject.frame(shown_by(subject, QuestionInstance.draw(question, 0))).error, name


def test_right_answers_pass_and_slips_are_recognised(subject):
    for name, question in entry(subject.id).questions.items():
        recognised = set()
        for problem in problems(subject, question, 20):
            shown_by(subject, problem)
            answer = problem.answer
            assert mark(problem, f"{answer:.12g}" if question.kind == "number" else answer).correct, name
            for slip in question.slips:
                wrong = QuestionInstance(
                    Question(**vars(question) | {"answer": slip.answer}), problem.seed, problem.given
                ).answer
                if isinstance(wrong, str) or math.isfinite(wrong):
                    verdict = mark(problem, wrong if isinstance(wrong, str) else f"{wrong:.12g}")
                    recognised |= {slip} if verdict.feedback == problem.fill(slip.feedback) else set()
        assert recognised == set(question.slips), name


def engine_answer(subject, name, problem, values):
    """From the readouts of the problem's own settings, or else from tests/topics/answers/."""
    if not problem.question.check or problem.question.kind == "formula":
        module = import_module(f"tests.topics.answers.{subject.id.replace('-', '_')}")
        return getattr(module, name.replace("-", "_"))(**values)
    result = subject.topic.compute(
        shown_by(subject, QuestionInstance(problem.question, 0, values)), subject.cache
    )
    return value_of(problem.question.check, numbers_of(result, problem.question.check) | values)


def test_each_hand_formula_agrees_with_the_engine(subject):
    for name, question in entry(subject.id).questions.items():
        for problem in problems(subject, question, 10) if question.kind != "choice" else ():
            steps = enumerate(question.variables.items(), 1)
            point = {
                v: low + (high - low) * ((problem.seed + 1) * k * 0.618 % 1) for k, (v, (low, high)) in steps
            }
            values = {**problem.given, **point}
            by_hand = value_of(question.answer, values)
            assert by_hand == pytest.approx(
                engine_answer(subject, name, problem, values), rel=2e-3, abs=1e-7
            ), (name, values)


def test_show_me_sets_the_plots_to_the_very_problem(subject):
    for name, question in entry(subject.id).questions.items():
        if question.kind == "formula":
            assert question.example, name
        elif question.given:
            assert QuestionInstance.draw(question, 0).settings != question.settings, name


def test_the_plots_show_the_example_that_a_formula_question_names(subject):
    for name, question in entry(subject.id).questions.items():
        for problem in problems(subject, question, 3 if question.given else 1) if question.example else ():
            assert set(problem.example) == set(question.variables), name
            if question.check:
                result = subject.topic.compute(shown_by(subject, problem), subject.cache)
                shown = value_of(question.check, numbers_of(result, question.check))
                by_hand = value_of(question.answer, {**problem.given, **problem.example})
                assert by_hand == pytest.approx(shown, rel=2e-3, abs=1e-7), name


def test_its_exercises_show_their_conditions(subject):
    for exercise in subject.topic.exercises:
        assert 1 <= len(exercise.conditions) <= 5, exercise.id
        assert all(len(condition.text) <= 70 for condition in exercise.conditions), exercise.id


def test_its_checklists_bear_the_removal_of_points(subject):
    topic = subject.topic
    for exercise in topic.exercises:
        start = topic.start(exercise.view, exercise.start)
        for name, spec in topic.specs.items():
            if isinstance(spec, Points):
                own = getattr(topic.change(start, exercise.solution).params, name)
                own = own or [np.clip(value, *spec.limits).tolist() for value in (1, 2)]
                for count in range(3):
                    with suppress(InputError):
                        state = topic.change(start, {name: own[:count]})
                        frame = compose(
                            subject.id, state, topic.compute(state, subject.cache), None, exercise
                        )
                        assert frame.fault is None, (exercise.id, name, count)
