"""Judge an answer by what it returns on small inputs, and name its mistake or show one of them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from lecturekit.arrays import Array
from lecturekit.classroom.answers import Answer, written
from lecturekit.classroom.exercises import NotAttempted, Test, Wrong, expect_close, numbers

MOST_ROUNDS = 1000


class Case(NamedTuple):
    """Inputs and the right result. ``mistakes`` maps an explanation to the result that it gives."""

    inputs: tuple[Any, ...]
    right: Any
    mistakes: Mapping[str, Any]
    note: str = ""


Draw = Callable[[Generator], Iterable[Case]]


@dataclass(frozen=True)
class on_cases:
    """Make a test from ``draw(rng)``, which yields cases that all list the same mistakes.

    It is drawn from ``rounds`` times, and then until the cases tell every mistake from the right
    answer and from every other mistake. ``form`` removes what may differ between right answers.
    """

    rounds: int = 3
    form: Callable[[Any], Any] | None = None
    atol: float = 1e-9

    def __call__(self, draw: Draw) -> Test:
        return lambda answer, rng: self._judge(answer, self._telling_cases(draw, rng))

    def _telling_cases(self, draw: Draw, rng: Generator) -> list[Case]:
        cases: list[Case] = []
        for drawn in range(1, MOST_ROUNDS):
            cases += draw(rng)
            if drawn >= self.rounds and cases and self._tell_all_apart(cases):
                return cases
        raise RuntimeError(f"The cases of {draw.__name__} do not tell its mistakes apart")

    def _tell_all_apart(self, cases: list[Case]) -> bool:
        results = [[case.right, *case.mistakes.values()] for case in reversed(cases)]
        pairs = combinations(zip(*results, strict=True), 2)
        return not any(all(map(self._same, one, other)) for one, other in pairs)

    def _same(self, one: Any, other: Any) -> bool:
        try:
            a, b = (np.asarray(self.form(x) if self.form else x, float) for x in (one, other))
        except (TypeError, ValueError):
            return False
        return a.shape == b.shape and np.allclose(a, b, 1e-6, self.atol, equal_nan=True)

    def _judge(self, answer: Answer, cases: list[Case]) -> None:
        results = [_result(answer, case) for case in cases]
        if all(isinstance(result, NotAttempted) for result in results):
            raise results[0]
        tried = list(zip(cases, results, strict=True))
        failed = [(case, result) for case, result in tried if not self._same(result, case.right)]
        if not failed:
            return
        case, result = min(failed, key=lambda pair: len(written(pair[0].inputs) + pair[0].note))
        if isinstance(result, NotAttempted):
            result = None
        elif isinstance(result, Wrong):
            raise result
        # A mistake is named only if it accounts for every result.
        lines = [
            reason
            for reason in case.mistakes
            if all(self._same(found, each.mistakes[reason]) for each, found in tried)
        ] or self._misshapen(result, case.right)
        if call := answer.example(case.inputs):
            lines += [f"{call} returns {written(result)}, but {written(case.right)} is right."]
            if written(result) == written(case.right):
                lines += ["They differ in later digits. Do not round."]
        elif not lines:
            what = "Small inputs work, but on a larger one your result"
            found, right = (self.form(x) if self.form else x for x in (result, case.right))
            expect_close(found, right, what=what, atol=self.atol)
        raise Wrong("\n".join([*lines, case.note]).rstrip())

    def _misshapen(self, result: Any, right: Any) -> list[str]:
        try:
            if self.form is None and result is not None:
                numbers(result, np.shape(right))
        except Wrong as wrong:
            return [str(wrong)]
        return []


def _result(answer: Answer, case: Case) -> Any:
    try:
        return answer(*case.inputs)
    except Wrong as wrong:
        return wrong


def short_numbers(rng: Generator, *shape: int) -> Array:
    """Different numbers that are easy to read: between −10 and 10, with one decimal."""
    return rng.choice(np.arange(-99, 100), shape, replace=False) / 10


def groups_of(rng: Generator, *sizes: int) -> Array:
    """Labels 0, 1, 2 and so on for groups of these sizes, in a random order."""
    return rng.permutation(np.repeat(np.arange(len(sizes)), sizes))


def without_signs(vectors: Any) -> Array:
    """The same for a vector, or each row of a matrix, as for its negative."""
    vectors = np.asarray(vectors, float)
    direction = np.exp(np.linspace(0, 1, np.atleast_1d(vectors).shape[-1]))
    return vectors * np.sign(vectors @ direction)[..., None]
