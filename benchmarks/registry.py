"""Declaring cases, and finding them."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.peers import PythonPeer, RPeer

SIZES = ("small", "large")


@dataclass(frozen=True)
class Race:
    """What to time at one size. `work` describes the task, `remark` what differs from a peer."""

    work: str
    ours: Callable[[], object]
    peers: Sequence[PythonPeer | RPeer] = ()
    remark: str = ""


@dataclass(frozen=True)
class Case:
    """One method, with the arguments that `prepare` takes at each size."""

    method: str
    prepare: Callable[..., Race]
    sizes: Mapping[str, Mapping[str, Any]]
    target: float | str | None


def case(
    method: str,
    *,
    small: Mapping[str, Any] | None = None,
    large: Mapping[str, Any] | None = None,
    target: float | str | None = None,
) -> Callable[[Callable[..., Race]], Case]:
    """Turn a function that returns a `Race` into a case."""
    given = zip(SIZES, (small, large), strict=True)
    sizes = {size: arguments for size, arguments in given if arguments is not None}
    return lambda prepare: Case(method, prepare, sizes, target)


def areas() -> list[str]:
    """The names of the files of cases."""
    return sorted(path.stem for path in (Path(__file__).parent / "cases").glob("[!_]*.py"))


def cases_of(area: str) -> dict[str, Case]:
    """The cases of one file by name, in the order they are written."""
    module = importlib.import_module(f"benchmarks.cases.{area}")
    return {name: value for name, value in vars(module).items() if isinstance(value, Case)}
