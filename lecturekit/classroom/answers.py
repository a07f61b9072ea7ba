"""Call a student's function safely, and write out a call so that they can repeat it."""

import copy
import io
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from typing import Any

import numpy as np

from lecturekit.classroom.exercises import NotAttempted, Wrong, expect

LONGEST_EXAMPLE = 700  # characters
SHUFFLE_RETURNS_NONE = (
    "rng.shuffle works in place and returns None, which an array stores as NaN. "
    "Return the array itself, or use rng.permutation or rng.permuted, which return a new one."
)


def is_blank(answer: Any) -> bool:
    """Whether the answer still has a ``...`` in it, or is nothing at all."""
    parts = list(answer.values()) if isinstance(answer, dict) else answer
    if isinstance(parts, list | tuple):
        return any(part is ... for part in parts)
    return answer is ... or answer is None


def written(value: Any, array: str = "{}") -> str:
    """A value as one would type it, with arrays rounded and put into the template ``array``."""
    if isinstance(value, np.random.Generator):
        return "rng"
    if isinstance(value, np.ndarray | np.generic):
        text = written(value.tolist())
        return array.format(text) if value.ndim else text
    if isinstance(value, list | tuple):
        return f"[{', '.join(written(part, array) for part in value)}]"
    if isinstance(value, float):
        return repr(float(f"{value:.5g}") + 0)  # adding 0 turns -0.0 into 0.0
    name = getattr(value, "__name__", repr(value))
    return f"np.{name}" if getattr(value, "__module__", "") == "numpy" else name


class Answer:
    """A student's function. It gets copies, and what goes wrong in it becomes a verdict."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.calls = 0

    def __call__(self, *inputs: Any) -> Any:
        copies: list[Any] = [
            copy.deepcopy(value) if isinstance(value, np.ndarray | list | set) else value
            for value in inputs
        ]
        self.calls += 1
        try:
            # A check calls it many times, and a print in it should not fill the screen.
            with redirect_stdout(io.StringIO()) if self.calls > 1 else nullcontext():
                result = self.function(*copies)
        except Wrong:  # from a function that the check handed in
            raise
        except Exception as error:
            expect(not (self._shuffles() and "NoneType" in str(error)), SHUFFLE_RETURNS_NONE)
            reason = f"Your function raised {type(error).__name__}: {str(error).rstrip('.')}."
            if isinstance(error, NameError):
                reason += " Check the spelling. After a restart, run the cells above again."
            elif call := self.example(inputs):
                reason += f"\nThe call was {call}."
            raise Wrong(reason) from error
        if self._shuffles():
            has_gaps = isinstance(result, np.ndarray) and np.any(result != result)
            expect(result is not None and not has_gaps, SHUFFLE_RETURNS_NONE)
        if is_blank(result):
            raise NotAttempted("Your function returns nothing yet. Replace ... and use return.")
        for before, after in zip(inputs, copies, strict=True):
            if isinstance(before, np.ndarray) and before.tobytes() != after.tobytes():
                raise Wrong("Your function changed the array it was given. Work on a .copy().")
        return result

    def example(self, inputs: tuple[Any, ...]) -> str:
        """The call as code, or nothing if the inputs are too large to read."""
        name = getattr(self.function, "__name__", "")
        listed = ", ".join(written(value, "np.array({})") for value in inputs)
        call = f"{name if name.isidentifier() else 'answer'}({listed})"
        return call if len(call) <= LONGEST_EXAMPLE else ""

    def _shuffles(self) -> bool:
        code = getattr(self.function, "__code__", None)
        return code is not None and "shuffle" in code.co_names
