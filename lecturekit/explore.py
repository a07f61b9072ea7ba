"""The explorers of the lessons, and the parts to build one's own from."""

from typing import Any

from lecturekit import lessons
from lecturekit.classroom.explorer import Choice, Explorer, Slider, explorer

__all__ = ["Choice", "Explorer", "Slider", "explorer"]
__all__ += dir(lessons)


def __getattr__(name: str) -> Any:
    # A lesson's explorers are imported when one of them is first used.
    if name not in __all__:
        raise AttributeError(f"There is no explorer called {name!r}.")
    return getattr(lessons, name)


def __dir__() -> list[str]:
    return __all__
