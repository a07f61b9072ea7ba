"""The command line."""

import argparse
import sys
import traceback
from pathlib import Path

from benchmarks import report
from benchmarks.measure import measure_in_fresh_process
from benchmarks.peers import Unavailable
from benchmarks.registry import SIZES, Case, areas, cases_of
from benchmarks.timing import Settings


def matching(words: list[str]) -> list[tuple[str, str, Case]]:
    """The cases of each file that a word names, or else those whose names hold the word."""
    known = areas()
    parts = [word.lower() for word in words if word not in known]
    return [
        (area, name, case)
        for area in known
        if not words or parts or area in words
        for name, case in cases_of(area).items()
        if not words
        or area in words
        or any(part in f"{area} {name} {case.method}".lower() for part in parts)
    ]


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks", description="Time each method beside its peers."
    )
    add = parser.add_argument
    add("words", nargs="*", metavar="WORD", help="a file of cases, or part of a method's name")
    add("--size", choices=SIZES, help="run one size only")
    add("--r-jackstraw", type=Path, metavar="PATH", help="the sources of R's jackstraw package")
    add("--cpu-time", action="store_true", help="for a busy machine; ignores worker processes")
    options = parser.parse_args(arguments)
    if options.r_jackstraw and not (options.r_jackstraw / "R").is_dir():
        parser.error(f"{options.r_jackstraw} has no folder R; give the top of the sources")
    runs = [
        (area, name, case, size)
        for area, name, case in matching(options.words)
        for size in case.sizes
        if options.size in (None, size)
    ]
    if not runs:
        parser.error(f"no case matches; the files of cases are {', '.join(areas())}")

    settings = Settings(options.cpu_time, options.r_jackstraw)
    print(report.machine(settings), report.header(), sep="\n\n", flush=True)
    failed = False
    for area, name, case, size in runs:
        try:
            row = report.result_row(case, measure_in_fresh_process(area, name, size, settings))
        except Unavailable as reason:
            row = report.table_row(case.method, size, f"not run ({reason})")
        except Exception as error:
            traceback.print_exc()
            row = report.table_row(case.method, size, f"failed ({type(error).__name__}: {error})")
            failed = True
        print(row, flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
