"""How time and memory are measured."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import psutil

REPEATS = 5
ENOUGH_SECONDS = 1.5  # Stop repeating once the repeats have taken this long.
SLOW_SECONDS = 10.0  # Against a first call this long, warming up is negligible.


@dataclass(frozen=True)
class Settings:
    """The options of a run that reach the measurements."""

    cpu_time: bool = False
    r_jackstraw: Path | None = None


def best_time(call: Callable[[], object], settings: Settings) -> float:
    """Seconds that `call` takes once warm."""
    clock = time.process_time if settings.cpu_time else time.perf_counter

    def once() -> float:
        start = clock()
        call()
        return clock() - start

    warm_up = once()
    if warm_up > SLOW_SECONDS:
        return warm_up
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < ENOUGH_SECONDS:
        times.append(once())
    return min(times)


def peak_memory() -> int:
    """The most bytes that this process has held in memory so far."""
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    if sys.platform == "linux":  # getrusage would count the parent's peak as well
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
