import csv
import os

import numpy as np
import openpyxl
import pandas as pd
import pytest

import lecturekit as lk

NAMES = ["SEPT2", "007", "=1+1", "<b>x</b>", "$a$", "NA", "1e5", "α, β"]
TABLE = pd.DataFrame(
    {
        "=1+1": [1e-300, 0.1, np.nan, -2.5, np.inf, 1 / 3, 7.0, 1234.567],
        "007": range(8),
        "kept": [True, False] * 4,
        "text": ["007", "=A1", "SEPT2", "-x", "@y", None, "#REF!", 'a "b"'],
    },
    pd.Index(NAMES, name="gene"),
)
ENDINGS = ["csv", "tsv", "csv.gz", "tsv.gz", "xlsx"]


@pytest.mark.parametrize("ending", ENDINGS)
def test_what_is_saved_is_read_back(tmp_path, ending):
    path = lk.save_table(TABLE, tmp_path / f"table.{ending}")
    pd.testing.assert_frame_equal(lk.read_table(path), TABLE, rtol=1e-15, atol=0)


def test_a_workbook_marks_names_as_text(tmp_path):
    sheet = openpyxl.load_workbook(lk.save_table(TABLE, tmp_path / "table.xlsx")).active
    cells = [*sheet["A"], *sheet[1]]
    assert [cell.value for cell in sheet["A"][1:]] == NAMES
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    assert sheet["B3"].value == 0.1


def test_a_result_is_saved_with_its_labels(tmp_path):
    Y = pd.DataFrame(np.random.default_rng(0).normal(size=(4, 10)), ["7157", "672", "1", "2"])
    result = lk.linear_test(Y, np.arange(10))
    saved = lk.read_table(lk.save_table(result, tmp_path / "result.csv"))
    assert saved.index.tolist() == ["7157", "672", "1", "2"]
    np.testing.assert_allclose(saved, result.to_frame())


def test_row_numbers_are_saved_only_if_they_say_something(tmp_path):
    table = pd.DataFrame({"x": [5, 6, 7]})
    assert lk.save_table(table, tmp_path / "a.csv").read_text() == '"x"\n5\n6\n7\n'
    assert lk.save_table(table[1:], tmp_path / "b.csv").read_text() == '"","x"\n1,6\n2,7\n'


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_an_existing_file_is_replaced_only_on_request(tmp_path, ending):
    path = tmp_path / f"table.{ending}"
    path.write_text("precious")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        lk.save_table(TABLE, path)
    assert path.read_text() == "precious"
    assert lk.read_table(lk.save_table(TABLE, path, overwrite=True)).shape == TABLE.shape


@pytest.mark.parametrize(
    ("table", "name", "error", "message"),
    [
        (TABLE, "table.xls", ValueError, "must end in"),
        (TABLE, "absent/table.csv", FileNotFoundError, "no folder"),
        (np.eye(2), "table.csv", TypeError, "DataFrame"),
        (pd.DataFrame(np.zeros((1, 20_000))), "table.xlsx", ValueError, "16,384 columns"),
        (pd.DataFrame({"x": ["\x1b"]}), "table.xlsx", ValueError, "control character"),
    ],
)
def test_a_refusal_leaves_no_file(tmp_path, table, name, error, message):
    with pytest.raises(error, match=message):
        lk.save_table(table, tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, ending):
    resource = pytest.importorskip("resource")
    path = lk.save_table(TABLE, tmp_path / f"table.{ending}")
    old, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    # Full just as the new file is written: a workbook's parts are staged in files of their own.
    new = pd.DataFrame({"x": np.random.default_rng(0).normal(size=10 if ending == "xlsx" else 999)})
    resource.setrlimit(resource.RLIMIT_FSIZE, (3000, limits[1]))
    try:
        for target in (path, tmp_path / f"new.{ending}"):
            with pytest.raises(OSError):
                lk.save_table(new, target, overwrite=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == old


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path):
    path, link = lk.save_table(TABLE, tmp_path / "table.csv"), tmp_path / "link.csv"
    path.chmod(0o600)
    link.symlink_to(path)
    lk.save_table(TABLE[:3], link, overwrite=True)
    assert len(lk.read_table(path)) == 3 and path.stat().st_mode & 0o777 == 0o600


def test_no_text_in_a_csv_file_starts_a_formula(tmp_path):
    names = ["=1+1", "+A1", "-2+3", "@x", "' =1", "'=1"]
    table = pd.DataFrame({"=a": names, "-b": pd.Categorical(names), "x": -1.5})
    table.index = pd.Index(names, name="@id")
    path = lk.save_table(table, tmp_path / "table.csv")
    with path.open(newline="") as file:
        starts = {cell[0] for row in csv.reader(file) for cell in row if cell != "-1.5"}
    assert starts == {"'", "x"}
    assert lk.read_table(path).equals(table.astype({"-b": "str"}))


def test_strands_and_negative_names_need_no_mark(tmp_path):
    path = lk.save_table(pd.DataFrame({"-30": ["+", "-"]}), tmp_path / "table.csv")
    assert path.read_text() == '"-30"\n"+"\n"-"\n'


def test_a_file_saved_without_marks_reads_whole(tmp_path):
    (tmp_path / "old.csv").write_text('"","p"\n"=1+1",0.1\n"\'=1+1",0.2\n"\'a",0.3\n')
    assert lk.read_table(tmp_path / "old.csv").index.tolist() == ["=1+1", "'=1+1", "'a"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("labelled", [True, False])
def test_saved_summaries_are_read_back(tmp_path, ending, labelled):
    table = pd.DataFrame({"x": [1.5, 2, 7], "y": [0.5, 4, 3]}, pd.Index([*"abc"], name="id"))
    table = pd.concat([table, table.agg(["mean", "std"]).set_axis(["Mean", "SD"])])
    table = table if labelled else table.reset_index()
    path = lk.save_table(table, tmp_path / f"table.{ending}")
    pd.testing.assert_frame_equal(lk.read_table(path, labels=labelled), table)
    if ending == "csv":
        assert len(pd.read_csv(path)) == 5


def test_a_total_added_to_a_saved_table_is_left_out(tmp_path):
    table = pd.DataFrame({"x": [1.5, 2, 7]}, [*"abc"])
    text, workbook = (lk.save_table(table, tmp_path / name) for name in ("a.csv", "a.xlsx"))
    text.write_text(text.read_text() + '"Total",10.5\n')
    book = openpyxl.load_workbook(workbook)
    book.active.append(["Total", 10.5])
    book.save(workbook)
    for path in (text, workbook):
        with pytest.warns(UserWarning, match="Line 5 sums up"):
            assert lk.read_table(path).equals(table)
