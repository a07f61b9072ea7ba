"""Check an answer, and give hints in steps."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any, Literal

import numpy as np

from lecturekit.arrays import Seed
from lecturekit.classroom.exercises import Wrong, find_exercise
from lecturekit.inputs import check_count
from lecturekit.summary import plain_html

__all__ = ["check", "hint"]

Status = Literal["not attempted", "wrong", "right"]
COLOURS = {"not attempted": "#8c8c8c", "wrong": "#d55e00", "right": "#009e73", "hint": "#0072b2"}


def callout(kind: str, heading: str, text: str) -> str:
    """A line of feedback with a coloured edge, legible in light and dark themes."""
    style = f"border-left:5px solid {COLOURS[kind]};padding:4px 10px;white-space:pre-wrap"
    return plain_html(f'<div style="{style}"><b>{escape(heading)}</b> {escape(text)}</div>')


@dataclass(frozen=True, repr=False)
class Verdict:
    """What :func:`check` found."""

    exercise: str
    status: Status
    reason: str

    def __repr__(self) -> str:
        return f"Exercise {self.exercise}: {self.status}. {self.reason}"

    def _repr_html_(self) -> str:
        return callout(self.status, f"Exercise {self.exercise}: {self.status}.", self.reason)


@dataclass(frozen=True, repr=False)
class Hint:
    """One step towards an answer."""

    heading: str
    text: str

    def __repr__(self) -> str:
        return f"{self.heading} {self.text}"

    def _repr_html_(self) -> str:
        return callout("hint", self.heading, self.text)


class _NotAttempted(Exception):
    pass


def check(exercise: str, answer: Any, *, rng: Seed = None) -> Verdict:
    """Check your answer to an exercise. A function is tried on fresh inputs each time.

    Examples
    --------
    >>> import lecturekit as lk
    >>> lk.check("08.1", ...).status
    'not attempted'
    """
    found = find_exercise(exercise)
    try:
        if _is_blank(answer):
            raise _NotAttempted("Replace the ... with your answer, then run both cells again.")
        is_function = callable(answer) and not isinstance(answer, type)
        found.test(_watched(answer) if is_function else answer, np.random.default_rng(rng))
    except _NotAttempted as blank:
        return Verdict(found.id, "not attempted", str(blank))
    except Wrong as wrong:
        reason = str(wrong)
    except Exception as error:  # an answer of an unforeseen form must not stop Run All
        reason = f"Your answer is not in the form asked for ({type(error).__name__}: {error})."
    else:
        return Verdict(found.id, "right", f"{found.title}: done.")
    return Verdict(found.id, "wrong", f'{reason} For help, run lk.hint("{found.id}").')


def _is_blank(answer: Any) -> bool:
    parts = list(answer.values()) if isinstance(answer, dict) else answer
    if isinstance(parts, list | tuple):
        return any(part is ... for part in parts)
    return answer is ... or answer is None


def _watched(function: Callable[..., Any]) -> Callable[..., Any]:
    """Call the student's function on copies, and turn what goes wrong into a verdict."""

    def call(*args: Any, **kwargs: Any) -> Any:
        copies = [arg.copy() if isinstance(arg, np.ndarray) else arg for arg in args]
        try:
            result = function(*copies, **kwargs)
        except Exception as error:
            raise Wrong(f"Your function raised {type(error).__name__}: {error}.") from None
        if _is_blank(result):
            raise _NotAttempted("Your function returns nothing yet. Replace ... and use return.")
        for before, after in zip(args, copies, strict=True):
            if isinstance(before, np.ndarray) and before.tobytes() != after.tobytes():
                raise Wrong("Your function changed the array it was given. Work on a .copy().")
        return result

    return call


def hint(exercise: str, step: int = 1) -> Hint:
    """A hint for an exercise. Later steps give more away."""
    found = find_exercise(exercise)
    count = len(found.hints)
    check_count(step, "step", 1, count, "After the last hint, see the solutions folder.")
    more = f'\nFor more, run lk.hint("{found.id}", {step + 1}).' if step < count else ""
    return Hint(f"Hint {step} of {count}.", found.hints[step - 1] + more)
