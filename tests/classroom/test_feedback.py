"""What lk.check, lk.hint and lk.quiz tell a student."""

import numpy as np
import pytest

import lecturekit as lk
from lecturekit.classroom import exercises
from lecturekit.classroom.exercises import exercise, expect_close
from lecturekit.classroom.questions import Option, Question, Quiz


@pytest.fixture
def total(monkeypatch):
    @exercise("99.1", "Sum", hints=["Add.", "Use <sum>."])
    def test(answer, rng):
        x = rng.normal(size=5)
        expect_close(answer(x), x.sum(), mistakes={"That is the mean.": x.mean()})

    monkeypatch.setattr(exercises, "exercises_of", lambda n: {"99.1": test} if n == "99" else {})


def in_place(x):
    x[0] = x.sum()
    return x[0]


def raises(x):
    raise ValueError("<b>$a$</b>")


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        (np.sum, "right", "Sum: done"),
        (..., "not attempted", "Replace the ..."),
        ({"a": 1, "b": ...}, "not attempted", "Replace the ..."),
        (lambda x: ..., "not attempted", "returns nothing"),
        (lambda x: None, "not attempted", "use return"),
        (np.mean, "wrong", "That is the mean."),
        (lambda x: 1e6, "wrong", "is 1e+06, where"),
        (np.cumsum, "wrong", "single number, but its shape is (5,)"),
        (lambda x: "many", "wrong", "should be numbers"),
        (lambda x: np.nan, "wrong", "contains NaN"),
        (in_place, "wrong", "changed the array"),
        (raises, "wrong", "raised ValueError"),
        (42, "wrong", "not in the form asked for"),
    ],
)
def test_each_kind_of_answer_gets_its_verdict(total, answer, status, words):
    verdict = lk.check("99.1", answer, rng=0)
    assert verdict.status == status
    assert words in verdict.reason
    assert ('lk.hint("99.1")' in verdict.reason) == (status == "wrong")


def test_inputs_are_fresh_each_time(total):
    seen = []
    for _ in range(2):
        lk.check("99.1", lambda x: seen.append(x.sum()))
    assert seen[0] != seen[1]


def test_a_students_text_stays_text(total):
    assert "&lt;b&gt;$a$&lt;/b&gt;" in lk.check("99.1", raises)._repr_html_()
    assert "&lt;sum&gt;" in lk.hint("99.1", 2)._repr_html_()


def test_hints_lead_on_and_then_end(total):
    assert repr(lk.hint("99.1")) == 'Hint 1 of 2. Add.\nFor more, run lk.hint("99.1", 2).'
    assert repr(lk.hint("99.1", 2)) == "Hint 2 of 2. Use <sum>.\nThat is the last hint."
    assert lk.hint("99.1", 3) == lk.hint("99.1", 2)


def test_unknown_ids_are_explained():
    assert lk.check(8.1, ...).exercise == "08.1"
    with pytest.raises(ValueError, match="This lesson has 08.1, 08.2"):
        lk.check("08.99", 1)
    with pytest.raises(ValueError, match="Ids look like"):
        lk.hint("jackstraw")
    with pytest.raises(ValueError, match="no quiz for lesson 77. Choose from .*08"):
        lk.quiz(77)


def test_a_quiz_explains_the_chosen_option_with_or_without_a_kernel():
    options = [Option("p < q", "Too <low>.", right=False), Option("q", "Just so.", right=True)]
    quiz = Quiz([Question("Which?", options)])
    _, buttons, feedback = quiz.view.children[0].children
    assert (buttons.value, feedback.value) == (None, "")
    buttons.index = 0
    assert "Not quite.</b> Too &lt;low&gt;." in feedback.value
    buttons.index = 1
    assert "Right.</b> Just so." in feedback.value
    assert "<details><summary>p &lt; q</summary>" in quiz._repr_mimebundle_()["text/html"]


def test_the_right_option_is_not_always_in_one_place():
    questions = lk.quiz(8).questions
    assert questions == lk.quiz("08").questions
    assert len({[option.right for option in q.options].index(True) for q in questions}) > 1
