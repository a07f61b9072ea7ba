"""Every check accepts its solution, rejects plausible mistakes and knows a blank."""

import runpy
from pathlib import Path

import nbformat
import pytest

import lecturekit as lk
from lecturekit.classroom.exercises import exercises_of, lessons_with_exercises
from tools.derive import is_worked_answer

ROOT = Path(__file__).parents[2]
every_lesson = pytest.mark.parametrize("lesson", lessons_with_exercises())


def answers_in(folder, lesson, monkeypatch):
    (path,) = ROOT.glob(f"{folder}/{lesson}_*.ipynb")
    answers, namespace = {}, {}
    with monkeypatch.context() as patch:
        patch.setattr(lk, "check", answers.__setitem__)
        for cell in nbformat.read(path, as_version=4).cells:
            if cell.cell_type == "code" and not is_worked_answer(cell):
                exec(cell.source, namespace)
    assert list(answers) == list(exercises_of(lesson))
    return answers


@every_lesson
def test_solutions_are_right_on_fresh_inputs(lesson, monkeypatch, require_lesson_data):
    require_lesson_data(lesson)
    for id, answer in answers_in("solutions", lesson, monkeypatch).items():
        for seed in range(3):
            verdict = lk.check(id, answer, rng=seed)
            assert verdict.status == "right", verdict


@every_lesson
def test_untouched_exercises_are_not_attempted(lesson, monkeypatch, require_lesson_data):
    require_lesson_data(lesson)
    for id, answer in answers_in("exercises", lesson, monkeypatch).items():
        assert lk.check(id, answer, rng=0).status == "not attempted", id


@every_lesson
def test_plausible_mistakes_are_rejected_for_their_reason(lesson, require_lesson_data):
    require_lesson_data(lesson)
    path = Path(__file__).parent / "wrong_answers" / f"lesson{lesson}.py"
    mistakes = runpy.run_path(str(path))["WRONG"]
    assert {id for id, _, _ in mistakes} == set(exercises_of(lesson))
    for id, answer, words in mistakes:
        for seed in range(2):
            verdict = lk.check(id, answer, rng=seed)
            assert verdict.status == "wrong", verdict
            assert words in verdict.reason


@every_lesson
def test_hints_come_in_steps(lesson):
    for id, exercise in exercises_of(lesson).items():
        assert len(exercise.hints) >= 2
        assert exercise.hints[1] in repr(lk.hint(id, 2))
        assert exercise.hints[1] not in repr(lk.hint(id))
