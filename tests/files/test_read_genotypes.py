import sys
import types

import numpy as np
import psutil
import pytest

import lecturekit as lk

# Two bits for each person, lowest first: 00 is two copies of allele 1, 10 one, 11 none, 01 missing.
BED = b"l\x1b\x01" + bytes([0b01_11_10_00, 0b10, 0b11_11_11_11, 0b00, 0b01_01_01_01, 0b01])
G = [[2, 1, 0, -1, 1], [0, 0, 0, 0, 2], [-1] * 5]
PEOPLE = ["007", "NA", "c", "d", "e"]


@pytest.fixture
def stem(tmp_path):
    (tmp_path / "study.v2.bed").write_bytes(BED)
    (tmp_path / "study.v2.bim").write_text(
        "1\trs1\t0\t10\tA\tG\n1\t.\t0\t20\tC\tT\n2\trs3\t0\t5\tA\tC\n"
    )
    (tmp_path / "study.v2.fam").write_text("".join(f"f {name} 0 0 1 -9\n" for name in PEOPLE))
    return tmp_path / "study.v2"


@pytest.fixture
def bed_reader():
    pytest.importorskip("bed_reader")


@pytest.mark.parametrize("ending", ["", ".bed", ".bim", ".fam"])
def test_bytes_written_by_the_specification(bed_reader, stem, ending):
    genotypes = lk.read_genotypes(f"{stem}{ending}")
    assert genotypes.to_numpy().tolist() == G
    assert set(genotypes.dtypes) == {np.dtype("int8")}
    assert genotypes.index.tolist() == ["rs1", "1:20", "rs3"]
    assert genotypes.columns.tolist() == PEOPLE


def test_a_slice_of_snps(bed_reader, stem):
    genotypes = lk.read_genotypes(stem, snps=slice(None, None, 2))
    assert genotypes.equals(lk.read_genotypes(stem).iloc[::2])


def test_families_tell_namesakes_apart(bed_reader, stem):
    stem.with_name("study.v2.fam").write_text("".join(f"f{i} 1 0 0 1 -9\n" for i in range(5)))
    assert lk.read_genotypes(stem).columns[:2].tolist() == ["f0:1", "f1:1"]


@pytest.mark.parametrize(
    ("ending", "content", "message"),
    [
        ("bed", BED[:-1], "has 8 bytes.*need 9"),
        ("bed", b"chr1\t10\t20\n", "not a PLINK .bed"),
        ("bim", b"1 rs1 0 10 A G\n", "need 5"),
        ("bim", b"1 rs1 0 10\n", "six columns"),
        ("fam", b"", "six columns"),
    ],
)
def test_a_damaged_file_set_is_named(stem, ending, content, message):
    stem.with_name(f"study.v2.{ending}").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        lk.read_genotypes(stem)


def test_an_absent_part_or_another_format_is_named(stem):
    stem.with_name("study.v2.fam").unlink()
    with pytest.raises(FileNotFoundError, match="no study.v2.fam"):
        lk.read_genotypes(stem)
    with pytest.raises(ValueError, match="--make-bed"):
        lk.read_genotypes("study.vcf.gz")


def test_the_absent_extra_is_explained(stem, monkeypatch):
    monkeypatch.setitem(sys.modules, "bed_reader", None)
    with pytest.raises(ImportError, match="pip install bed-reader"):
        lk.read_genotypes(stem)


def test_too_many_genotypes_are_refused_with_their_size(stem, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: types.SimpleNamespace(total=10**8))
    for ending in ("bim", "fam"):
        stem.with_name(f"study.v2.{ending}").write_text("1 a 0 1 1 1\n" * 12_000)
    with stem.with_name("study.v2.bed").open("r+b") as file:
        file.truncate(3 + 12_000 * 3_000)
    with pytest.raises(MemoryError, match="12,000 SNPs of 12,000 individuals needs about 0.3 GB"):
        lk.read_genotypes(stem)


@pytest.mark.parametrize(
    ("chromosomes", "kept"),
    [
        ("1 X MT", [0]),
        ("chrY chr2 chrM", [1]),
        ("23 25 26", [1]),  # 25 is the part that X and Y share
        ("23 24 X", [0, 1]),
    ],
)
def test_snps_without_two_copies_in_everyone_are_left_out(bed_reader, stem, chromosomes, kept):
    lines = [f"{code} rs{i} 0 1 A G\n" for i, code in enumerate(chromosomes.split())]
    stem.with_name("study.v2.bim").write_text("".join(lines))
    with pytest.warns(UserWarning, match="left out.*all_chromosomes=True"):
        genotypes = lk.read_genotypes(stem)
    assert genotypes.T.to_dict("list") == {f"rs{i}": G[i] for i in kept}
    assert lk.read_genotypes(stem, all_chromosomes=True).to_numpy().tolist() == G


def test_a_species_with_many_autosomes_keeps_them(bed_reader, stem):
    stem.with_name("study.v2.bim").write_text("23 a 0 1 A G\n26 b 0 1 A G\n27 c 0 1 A G\n")
    assert lk.read_genotypes(stem).to_numpy().tolist() == G
