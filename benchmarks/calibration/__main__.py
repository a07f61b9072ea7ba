"""Print the calibration table: ``python -m benchmarks.calibration [--quick] [WORD ...]``."""

import argparse
import math
import sys

from joblib import Parallel, delayed

from benchmarks.calibration import measure, scenarios

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("words", nargs="*", help="only scenarios whose method or data has one of these")
parser.add_argument("--quick", action="store_true", help="a few data sets for each scenario")
parser.add_argument("--jobs", type=int, default=1, help="scenarios to run at once")
args = parser.parse_args()

chosen = [s for s in scenarios() if any(w in f"{s.method} {s.data}" for w in args.words or [""])]
measured = Parallel(args.jobs, return_as="generator")(
    delayed(measure)(scenario, quick=args.quick) for scenario in chosen
)
print("| Method | Data | Data sets | Level | Naive level | Power | Naive power |")
print("|---|---|--:|--:|--:|--:|--:|")
failed = []
for scenario, rates in zip(chosen, measured, strict=True):
    others = (rates.naive_level, rates.power, rates.naive_power)
    cells = [
        *(scenario.method, scenario.data, scenario.quick_sets if args.quick else scenario.sets),
        f"{100 * rates.level:.1f} ± {100 * rates.error:.1f}%",
        *("–" if math.isnan(rate) else f"{rate:.1%}" for rate in others),
    ]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    if not args.quick and (rates.level > scenario.limit or rates.power < scenario.least_power):
        failed.append(f"{scenario.method}, {scenario.data}")
if failed:
    sys.exit("Outside their limits: " + "; ".join(failed))
