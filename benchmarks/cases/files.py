"""Reading and saving. pandas is told the layout and checks nothing, so it sets the time to beat."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import lecturekit as lk
from benchmarks.peers import PythonPeer, Unavailable
from benchmarks.registry import Race, case


def expression(m: int, n: int) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(size=(m, n)).round(4)
    return pd.DataFrame(values).add_prefix("sample").add_prefix("gene", axis="index")


def temporary(name: str) -> Callable[[], Path]:
    """A function that gives the path. It keeps the folder alive, which is removed with it."""
    folder = tempfile.TemporaryDirectory()
    return lambda: Path(folder.name, name)


@case("read_table", small={"m": 5000, "n": 50}, large={"m": 50_000, "n": 200})
def read_table(m: int, n: int) -> Race:
    path = temporary("table.csv")
    expression(m, n).to_csv(path())
    return Race(
        f"CSV of {m:,} × {n}",
        lambda: lk.read_table(path()),
        [PythonPeer("pandas read_csv", "pandas", lambda pd: pd.read_csv(path(), index_col=0))],
        remark="pandas is told the layout and checks no line; read_table calls it for the numbers.",
    )


@case("save_table", small={"m": 1000, "n": 20}, large={"m": 20_000, "n": 50})
def save_table(m: int, n: int) -> Race:
    table, path = expression(m, n), temporary("table.csv")
    return Race(
        f"CSV of {m:,} × {n}",
        lambda: lk.save_table(table, path(), overwrite=True),
        [PythonPeer("pandas to_csv", "pandas", lambda _: table.to_csv(path()))],
        remark="save_table calls pandas to write the numbers.",
    )


@case("read_genotypes", small={"m": 5000, "n": 200}, large={"m": 100_000, "n": 940})
def read_genotypes(m: int, n: int) -> Race:
    try:
        from bed_reader import to_bed
    except ImportError as error:
        raise Unavailable("bed-reader is not installed") from error
    path = temporary("study.bed")
    to_bed(path(), np.random.default_rng(0).integers(3, size=(m, n), dtype=np.int8).T)

    def with_labels(bed_reader: Any) -> object:
        with bed_reader.open_bed(path()) as file:
            return pd.DataFrame(file.read(dtype="int8").T, file.sid, file.iid, copy=False)

    return Race(
        f"PLINK files of {m:,} × {n}",
        lambda: lk.read_genotypes(path()),
        [PythonPeer("bed-reader", "bed_reader", with_labels)],
        remark="read_genotypes calls bed-reader for the genotypes, and checks the labels.",
    )
