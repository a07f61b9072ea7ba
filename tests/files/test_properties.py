"""Seeded random tables: each comes back as saved, and no damage to its file causes a crash."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest

import lecturekit as lk

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ENDINGS = ["csv", "tsv", "csv.gz", "xlsx"]
PIECES = [*"=+-@'\",;|\t\n #!αé年", "' ", "007", "1.5", "NA", "SEPT2", "<b>", "TRUE"]
DAMAGE = [*(piece.encode() for piece in PIECES), b"\0", b"\r", b"\xff", b"\x81", b"9" * 400, b""]


def texts(rng, count):
    """Distinct, awkward words. None is a number or has a space at either end."""
    return [f"{''.join(rng.choice(PIECES, rng.integers(4)))}w{i}".strip() for i in range(count)]


def random_table(rng):
    m = rng.integers(1, 12)
    gaps = np.where(rng.random(m) < 0.2, np.nan, 1)
    kinds = [
        lambda: rng.normal(size=m) * 10.0 ** rng.integers(-300, 14),
        lambda: rng.normal(size=m).round(3) * gaps + 0.0005,
        lambda: rng.integers(-(10**9), 10**9, m),
        lambda: rng.random(m) < 0.5,
        lambda: texts(rng, m),
    ]
    columns = {name: kinds[rng.integers(5)]() for name in texts(rng, rng.integers(1, 6))}
    return pd.DataFrame(columns, pd.Index(texts(rng, m), name=[None, "id"][rng.integers(2)]))


def mangle(data, rng):
    for _ in range(rng.integers(1, 4)):
        start = rng.integers(len(data) + 1)
        stop = start + rng.choice([0, 1, 5, len(data)], p=[0.4, 0.3, 0.2, 0.1])
        data = data[:start] + DAMAGE[rng.integers(len(DAMAGE))] + data[stop:]
    return data


def mangle_inside(data, ending, rng):
    """Damage what is packed, so that the checksums do not give the damage away."""
    if ending == "csv.gz":
        return gzip.compress(mangle(gzip.decompress(data), rng))
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(packed, "w") as new:
        for name in old.namelist():
            new.writestr(name, mangle(old.read(name), rng) if "sheet1" in name else old.read(name))
    return packed.getvalue()


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_saved_table_is_read_back(tmp_path, ending):
    for seed in range(60):
        table = random_table(np.random.default_rng(seed))
        back = lk.read_table(lk.save_table(table, tmp_path / f"{seed}.{ending}"))
        # A workbook keeps 16 digits of a number.
        pd.testing.assert_frame_equal(back, table, rtol=1e-15, atol=0, obj=f"seed {seed}")


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_mangled_file_gives_a_table_or_a_message(tmp_path, ending):
    for seed in range(100):
        rng = np.random.default_rng(seed)
        path = lk.save_table(random_table(rng), tmp_path / f"{seed}.{ending}")
        data = path.read_bytes()
        inside = ending in ("csv.gz", "xlsx") and rng.random() < 0.7
        path.write_bytes(mangle_inside(data, ending, rng) if inside else mangle(data, rng))
        try:
            table = lk.read_table(path, transpose=rng.random() < 0.3)
        except ValueError as error:
            assert str(error).startswith(f"Cannot read {path.name}. ")
        else:
            assert table.index.is_unique and table.columns.is_unique
