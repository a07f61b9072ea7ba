"""What lk.check, lk.hint and lk.quiz tell a student."""

import re

import numpy as np
import pytest

import lecturekit as lk
from lecturekit.classroom import exercises
from lecturekit.classroom.answers import Answer
from lecturekit.classroom.cases import Case, on_cases, short_numbers
from lecturekit.classroom.exercises import exercise
from lecturekit.classroom.questions import Option, Question, Quiz


@pytest.fixture
def total(monkeypatch):
    @exercise("99.1", "Sum", hints=["Add.", "Use <sum>."])
    @on_cases()
    def test(rng):
        for n in (600, 5, 2):
            x = short_numbers(rng, n) if n < 600 else rng.normal(size=n)
            yield Case((x,), x.sum(), {"That is the mean.": x.mean()})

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
        (lambda x: 1e6, "wrong", "returns 1000000.0, but"),
        (np.cumsum, "wrong", "single number, but its shape is (2,)"),
        (lambda x: "many", "wrong", "should be numbers"),
        (lambda x: np.nan, "wrong", "contains NaN"),
        (lambda x: x.sum() if len(x) > 2 else None, "wrong", "returns None, but"),
        (lambda x: x[:5].sum(), "wrong", "Small inputs work, but on a larger one your result is"),
        (lambda x: x.sum() * 1.000003, "wrong", "differ in later digits"),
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
    assert len(set(seen[::3])) == len(seen[::3])


def test_the_example_is_the_smallest_input_and_can_be_run(total):
    def largest(x):
        return x.max()

    reason = lk.check("99.1", largest, rng=0).reason
    call, returned, right = re.match(r"(.*) returns (.*), but (.*) is right", reason).groups()
    x = eval(call, {"np": np, "largest": lambda x: x})
    assert len(x) == 2
    assert (float(returned), float(right)) == pytest.approx((x.max(), x.sum()))


def test_a_mistake_is_named_only_if_it_explains_every_result(total):
    assert "mean" not in lk.check("99.1", lambda x: x.sum() / 2).reason


def test_cases_are_drawn_until_they_expose_every_listed_mistake():
    @on_cases(rounds=1)
    def test(rng):
        n = int(rng.integers(50))
        yield Case((n,), n, {"0 is allowed.": max(n, 1)})

    for seed in range(10):
        with pytest.raises(exercises.Wrong, match="0 is allowed"):
            test(Answer(lambda n: max(n, 1)), np.random.default_rng(seed))


def test_a_print_in_an_answer_shows_once(total, capsys):
    lk.check("99.1", lambda x: print("here") or x.sum())
    assert capsys.readouterr().out == "here\n"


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
