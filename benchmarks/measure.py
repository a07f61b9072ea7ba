"""Running one case at one size."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from dataclasses import dataclass, field

from benchmarks.peers import Unavailable
from benchmarks.registry import Race, cases_of
from benchmarks.timing import Settings, best_time, peak_memory


@dataclass
class Measurement:
    """Our time and memory, each peer's time, and why the other peers have none."""

    work: str
    remark: str
    seconds: float
    peak_bytes: int
    peers: dict[str, float] = field(default_factory=dict)
    untimed: dict[str, str] = field(default_factory=dict)


def measure(race: Race, settings: Settings) -> Measurement:
    """Time our method, then each peer."""
    result = Measurement(race.work, race.remark, best_time(race.ours, settings), peak_memory())
    for peer in race.peers:
        try:
            result.peers[peer.name] = peer.seconds(settings)
        except Unavailable as reason:
            result.untimed[peer.name] = f"missing ({reason})"
        except Exception as error:  # A broken peer must not cost the other timings.
            result.untimed[peer.name] = f"failed ({type(error).__name__}: {error})"
    return result


def measure_in_fresh_process(area: str, name: str, size: str, settings: Settings) -> Measurement:
    """Measure a case where no earlier one has raised the peak memory or warmed a cache."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure_by_name, area, name, size, settings).result()


def _measure_by_name(area: str, name: str, size: str, settings: Settings) -> Measurement:
    case = cases_of(area)[name]
    with redirect_stdout(sys.stderr):  # What peers print stays out of the table.
        return measure(case.prepare(**case.sizes[size]), settings)
