"""Reading tables. pandas is told the dialect and checks nothing, so it marks the floor."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import lecturekit as lk
from benchmarks.peers import PythonPeer
from benchmarks.registry import Race, case


@case("read_table", small={"m": 5000, "n": 50}, large={"m": 50_000, "n": 200})
def read_table(m: int, n: int) -> Race:
    values = np.random.default_rng(0).normal(size=(m, n)).round(4)
    table = pd.DataFrame(values).add_prefix("sample").add_prefix("gene", axis="index")
    # The closures keep the folder alive; it is removed with them.
    folder = tempfile.TemporaryDirectory()

    def path() -> Path:
        return Path(folder.name, "table.csv")

    table.to_csv(path())
    return Race(
        f"CSV of {m:,} × {n}",
        lambda: lk.read_table(path()),
        [PythonPeer("pandas read_csv", "pandas", lambda pd: pd.read_csv(path(), index_col=0))],
        remark="pandas is told the layout and checks no line; read_table calls it for the numbers.",
    )
