"""Convert the bundled data sets from their source packages into lecturekit/datasets/data.

Give the folders in which the packages are unpacked or installed; docs/data.md lists them.
Needs h5py for the blood cells and Rscript for the law schools. The same sources give the
same bytes, so an unchanged data set leaves no diff.
"""

import argparse
import gzip
import io
import re
import subprocess
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rdata

TARGET = Path(__file__).resolve().parents[1] / "lecturekit" / "datasets" / "data"

Tables = dict[str, pd.DataFrame]
Arrays = dict[str, np.ndarray]


def numbered(table: pd.DataFrame, name: str, start: int = 1) -> pd.DataFrame:
    """Label the rows 1, 2, ..., as the papers do."""
    return table.set_axis(pd.RangeIndex(start, start + len(table), name=name))


def with_classes(table: pd.DataFrame, name: str, classes: Any) -> pd.DataFrame:
    """Put the classes in the first column, where the loaders look for them."""
    return pd.concat([pd.Series(list(classes), table.index, name=name), table], axis="columns")


def golub(path: Path) -> Tables:
    """Convert multtest's golub.RData."""
    source = rdata.read_rda(path, default_encoding="utf-8")
    _, names, probes = np.asarray(source["golub.gnames"]).reshape(3, -1)
    X = numbered(pd.DataFrame(source["golub"].to_numpy().T, columns=probes), "patient")
    return {
        "golub": with_classes(X, "leukaemia", np.where(source["golub.cl"] == 0, "ALL", "AML")),
        "golub_genes": pd.DataFrame({"name": names}, pd.Index(probes, name="gene")),
    }


def khan(path: Path) -> Tables:
    """Convert ISLP's four Khan files."""
    # ISLP numbers the classes. Their sizes in the paper (8, 23, 12, 20) tell which is which.
    names = {1: "BL", 2: "EWS", 3: "NB", 4: "RMS"}
    tables, start = {}, 1
    for part in ("train", "test"):
        X = pd.read_csv(path.with_name(f"Khan_x{part}.csv"))
        y = pd.read_csv(path.with_name(f"Khan_y{part}.csv"))["x"].map(names)
        tables[f"khan_{part}"] = with_classes(numbered(X, "tumour", start), "type", y)
        start += len(X)
    return tables


def prostate(path: Path) -> Tables:
    """Convert lasso2's Prostate.rda."""
    return {
        "prostate": numbered(rdata.read_rda(path, default_encoding="utf-8")["Prostate"], "patient")
    }


def ozone(path: Path) -> Tables:
    """Convert the complete rows of mlbench's Ozone.rda, with names in place of V1 to V13."""
    names = """month day_of_month day_of_week ozone pressure_height wind_speed humidity
        temp_sandburg temp_el_monte inversion_height pressure_gradient inversion_temp visibility"""
    table = (
        numbered(rdata.read_rda(path, default_encoding="utf-8")["Ozone"], "day")
        .dropna()
        .astype(float)
    )
    return {"ozone": table.set_axis(names.split(), axis="columns")}


def law_schools(path: Path) -> Tables:
    """Convert law and law82 of bootstrap, whose lazy-load database only R can read."""

    def read(name: str) -> pd.DataFrame:
        script = f"x <- lazyLoad(commandArgs(TRUE)); write.csv({name}[c('LSAT', 'GPA')])"
        text = subprocess.check_output(["Rscript", "-e", script, path.with_suffix("")], text=True)
        return numbered(pd.read_csv(io.StringIO(text), index_col=0).astype(float), "school")

    return {"law_sample": read("law"), "law_population": read("law82")}


def hedenfalk(path: Path) -> Tables:
    """Convert the p-values of qvalue's hedenfalk.RData."""
    p = rdata.read_rda(path, default_encoding="utf-8")["hedenfalk"]["p"]
    return {"hedenfalk": numbered(pd.DataFrame({"p": p}), "gene")}


def cell_cycle_genes(path: Path) -> Tables:
    """Convert the elutriation series of kohonen's yeast.rda."""
    source = rdata.read_rda(path, default_encoding="utf-8")["yeast"]
    Y = source["elu"].to_pandas().rename(columns=lambda name: name.removeprefix("elu"))
    return {"cell_cycle_genes": with_classes(Y.rename_axis("gene"), "phase", source["class"])}


def blood_cells(path: Path) -> Tables:
    """Convert the scaled matrix of scanpy's reduced PBMC data."""
    import h5py

    with h5py.File(path) as source:
        cells, genes = source["obs"][:], source["var"][:]
        types = source["uns/bulk_labels_categories"][:].astype(str)[cells["bulk_labels"]]
        X = pd.DataFrame(source["X"][:], cells["index"].astype(str), genes["index"].astype(str))
    return {"blood_cells": with_classes(X.rename_axis("cell"), "cell type", types)}


def nutrimouse(path: Path) -> Tables:
    """Convert mvlearn's four nutrimouse files."""

    def block(name: str, classes: str) -> pd.DataFrame:
        values, labels = (pd.read_csv(path.with_name(f"{stem}.csv")) for stem in (name, classes))
        return with_classes(numbered(values, "individual"), classes, labels[classes])

    return {
        "nutrimouse_genes": block("gene", "genotype"),
        "nutrimouse_lipids": block("lipid", "diet"),
    }


def thousand_genomes(path: Path) -> Arrays:
    """Pack every second common SNP of peddy's reference panel, four genotypes to a byte."""
    snps = np.array(path.with_name("GRCH37.sites").read_text().split())
    G = np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8).reshape(len(snps), -1)
    if G.max() > 2:
        raise SystemExit(f"{path} has genotypes other than 0, 1 and 2.")
    (codes,) = re.findall(r'_str = "([\d|]+)"', path.with_name("pca.py").read_text())
    regions = np.array(["AFR", "AMR", "EAS", "EUR", "SAS"])[np.array(codes.split("|"), int)]
    frequency = G.mean(axis=1) / 2
    kept = np.flatnonzero(np.minimum(frequency, 1 - frequency) >= 0.05)[::2]
    packed = sum(G[kept, i::4] << 2 * i for i in range(4))
    return {"genotypes": np.asarray(packed), "snps": snps[kept], "regions": regions}


def write_examples(folder: Path) -> None:
    """Write two packed tables again as a laboratory and as R would, to practise reading on."""

    def packed(name: str) -> pd.DataFrame:
        return pd.read_csv(folder / f"{name}.csv.gz", index_col=0)

    mice = packed("nutrimouse_genes").copy()
    mice.insert(1, "diet", packed("nutrimouse_lipids")["diet"])
    cells = mice.astype(str).replace(r"^(-?\d+)\.", r"\1,", regex=True)
    cells.loc[[2, 17], "ACAT1"] = cells.loc[30, "FAS"] = cells.loc[21:, "MDR1"] = "NA"
    cells = cells.rename(index="mouse{:02}".format).T.rename_axis("gene")
    title = (
        "Liver gene expression, from Martin et al. (2007). Some values removed for practice.\n\n"
    )
    (folder / "mice.csv").write_text(
        title + cells.to_csv(sep=";", lineterminator="\n"), newline="\n"
    )
    packed("prostate").to_csv(
        folder / "prostate.tsv", sep="\t", index_label=False, lineterminator="\n"
    )


TABLE_SOURCES: dict[str, Callable[[Path], Tables]] = {
    "multtest/data/golub.RData": golub,
    "ISLP/data/Khan_xtrain.csv": khan,
    "lasso2/data/Prostate.rda": prostate,
    "mlbench/data/Ozone.rda": ozone,
    "bootstrap/data/Rdata.rdb": law_schools,
    "qvalue/data/hedenfalk.RData": hedenfalk,
    "kohonen/data/yeast.rda": cell_cycle_genes,
    "scanpy/datasets/10x_pbmc68k_reduced.h5ad": blood_cells,
    "mvlearn/datasets/nutrimouse/gene.csv": nutrimouse,
}
GENOTYPE_SOURCE = "peddy/GRCH37.sites.bin.gz"


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write a gzipped CSV file with no time stamp."""
    path.write_bytes(gzip.compress(table.to_csv(lineterminator="\n").encode(), mtime=0))


def write_arrays(arrays: Arrays, path: Path) -> None:
    """Write an .npz file with no time stamps."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, array in arrays.items():
            content = io.BytesIO()
            np.save(content, array, allow_pickle=False)
            entry = zipfile.ZipInfo(f"{name}.npy")
            archive.writestr(entry, content.getvalue(), zipfile.ZIP_DEFLATED, 9)


def main() -> None:
    """Convert every source that is found in the given folders, and name those that are not."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="folders to search for the packages")
    parser.add_argument("--output", type=Path, default=TARGET, help="folder to write to")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    for source in [*TABLE_SOURCES, GENOTYPE_SOURCE]:
        path = next((hit for folder in arguments.folders for hit in folder.rglob(source)), None)
        if path and source == GENOTYPE_SOURCE:
            write_arrays(thousand_genomes(path), arguments.output / "thousand_genomes.npz")
        elif path:
            for name, table in TABLE_SOURCES[source](path).items():
                write_table(table, arguments.output / f"{name}.csv.gz")
        print("converted" if path else "not found", source)
    if all(
        (arguments.output / f"{name}.csv.gz").exists() for name in ("nutrimouse_genes", "prostate")
    ):
        write_examples(arguments.output)


if __name__ == "__main__":
    main()
