"""Time what students feel, in Chromium: ``python -m benchmarks.feel [NN ...]``."""

import argparse
import subprocess
import sys
from statistics import median

from benchmarks import report
from benchmarks.timing import Settings
from tools.browser import ROOT, Lesson, chromium, jupyterlab


def import_seconds() -> float:
    """The median over five fresh interpreters."""
    code = "from time import perf_counter as t; a = t(); import lecturekit; print(t() - a)"
    return median(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5))


def redraw_seconds(lesson: Lesson) -> list[tuple[float, str]]:
    """Move each control once, to a setting not drawn before: the wait, and which it was."""
    waits = []
    for explorer in lesson.explorers.all():
        for number, control in enumerate(lesson.controls(explorer), 1):
            if number > 1:  # one setting can leave another control with nothing to change
                lesson.reset(explorer)
            name = f"`{lesson.source_of(explorer)}`, control {number}"
            waits.append((lesson.change(explorer, control), name))
    return waits


def describe(waits: list[tuple[float, str]]) -> str:
    if not waits:
        return "0 | | |"
    middle, (worst, name) = median(seconds for seconds, _ in waits), max(waits)
    return f"{len(waits)} | {1000 * middle:.0f} ms | {1000 * worst:.0f} ms | {name}"


def main(numbers: list[str]) -> None:
    paths = sorted(ROOT.glob("notebooks/*.ipynb"))
    print("| Lesson | Run All | Controls | Median redraw | Worst redraw | Slowest control |")
    print("|---" * 6 + "|")
    every_wait = []
    with jupyterlab() as server, chromium() as browser:
        for path in (path for path in paths if not numbers or path.name[:2] in numbers):
            lesson = Lesson(browser, server, f"notebooks/{path.name}")
            seconds = lesson.run_all()
            if complaints := lesson.complaints():
                print(f"| {path.stem} | failed: {complaints[0][:80]!r} | | | | |")
            else:
                waits = redraw_seconds(lesson)
                every_wait += waits
                print(f"| {path.stem} | {seconds:.1f} s | {describe(waits)} |", flush=True)
            lesson.close()
        print(f"| All | | {describe(every_wait)} |\n\nChromium {browser.version}.")
    print(f"`import lecturekit`: {1000 * import_seconds():.0f} ms.")
    print(report.machine(Settings()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", metavar="NN", help="lesson numbers; all if none")
    main([number.zfill(2) for number in parser.parse_args().lessons])
