"""The Markdown table, and the line that describes the machine."""

import os
import platform
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks.measure import Measurement
from benchmarks.registry import Case
from benchmarks.timing import Settings

COLUMNS = (
    "Method", "Work", "Ours", "Fastest peer", "Ratio", "Target", "Peak memory", "Other peers",
    "Remark",
)  # fmt: skip


def table_row(*cells: str) -> str:
    """One line of the table; cells left out at the end are empty."""
    padded = [*cells, *[""] * (len(COLUMNS) - len(cells))]
    return "| " + " | ".join(" ".join(cell.replace("|", r"\|").split()) for cell in padded) + " |"


def header() -> str:
    return table_row(*COLUMNS) + "\n" + "|---" * len(COLUMNS) + "|"


def result_row(case: Case, result: Measurement) -> str:
    """The row of one measurement. The ratio is the fastest peer's time over ours."""
    ranked = sorted(result.peers.items(), key=lambda item: item[1])
    timed = [f"{name} {_duration(seconds)}" for name, seconds in ranked]
    untimed = [f"{name} {reason}" for name, reason in result.untimed.items()]
    ratio = ranked[0][1] / result.seconds if ranked and result.seconds else None
    return table_row(
        case.method,
        result.work,
        _duration(result.seconds),
        timed[0] if timed else "missing" if untimed else "none",
        "" if ratio is None else f"{_three_digits(ratio)}×",
        _target(case.target, ratio),
        f"{result.peak_bytes / 1e6:,.0f} MB",
        "; ".join(timed[1:] + untimed),
        result.remark,
    )


def machine(settings: Settings) -> str:
    """The hardware, the software and the clock of this run."""
    packages = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "scikit-learn"))
    limits = [f"{key}={value}" for key, value in os.environ.items() if key.endswith("_NUM_THREADS")]
    parts = [
        f"{_processor()}, {psutil.cpu_count()} logical cores",
        f"{psutil.virtual_memory().total / 1e9:.0f} GB",
        f"{platform.system()}, Python {platform.python_version()}, {packages}",
        *sorted(limits),
        "CPU time of the main process" if settings.cpu_time else "wall-clock time",
    ]
    return "; ".join(parts) + "."


def _processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    for line in cpuinfo.read_text().splitlines() if cpuinfo.exists() else []:
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def _target(target: float | str | None, ratio: float | None) -> str:
    if target is None or isinstance(target, str):
        return target or ""
    return f"{target:g}×" + (" (missed)" if ratio is not None and ratio < target else "")


def _duration(seconds: float) -> str:
    return f"{_three_digits(seconds * 1000)} ms" if seconds < 1 else f"{_three_digits(seconds)} s"


def _three_digits(number: float) -> str:
    return f"{number:,.0f}" if number >= 99.95 else f"{number:#.3g}"
