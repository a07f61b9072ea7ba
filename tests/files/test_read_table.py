import datetime
import gzip
import tracemalloc
import types
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import psutil
import pytest

from lecturekit.files import read_table

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = "gene,a,b,c\nSEPT2,1.5,-2.25,3\n007,1234.5,0.5,4\nNA,,7.75,5\n2310009E13,0.125,8.5,6\n"
TABLE = pd.DataFrame(
    {"a": [1.5, 1234.5, np.nan, 0.125], "b": [-2.25, 0.5, 7.75, 8.5], "c": [3, 4, 5, 6]},
    pd.Index(["SEPT2", "007", "NA", "2310009E13"], name="gene"),
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
ROWS = [["gene", *TABLE], *map(list, TABLE.astype(object).replace(np.nan, None).itertuples())]


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


@pytest.fixture
def read_book(tmp_path):
    def read_book(sheets, edit=lambda book: None, **options):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        edit(book)
        book.save(tmp_path / "data.xlsx")
        return read_table(tmp_path / "data.xlsx", **options)

    return read_book


SAVED_AS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "quoted decimal commas": '"' + EUROPEAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands points": EUROPEAN.replace("1234", "1.234"),
    "thousands spaces": EUROPEAN.replace("1234", "1\u202f234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "typeset minus": CLEAN.replace("-", "−"),
    "exponent": CLEAN.replace("0.125", "1.25E-01"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.strip(),
    "title": "Results, second try\n\n" + CLEAN,
    "padded title": "Results,,,\n,,,\n" + CLEAN,
    "export details": "Exported,2024\nOperator,Ana\n# a comment\n" + CLEAN,
    "group names": ",Liver,,Heart\n" + CLEAN,
    "sep line": "sep=;\n" + EUROPEAN,
    "empty rows": CLEAN.replace("\n007", "\n\n  \n,,,\n007") + ",,,\n\n",
    "separator ends each line": CLEAN.replace("\n", ",\n"),
    "separator ends each value line": CLEAN.replace("\n", ",\n").replace("c,", "c"),
    "separator ends the header": CLEAN.replace("c\n", "c,\n"),
    "empty first column": "," + CLEAN.replace("\n", "\n,"),
    "spaces around cells": CLEAN.replace(",", " , "),
    **{
        f"missing as {na}": CLEAN.replace(",,", f",{na},")
        for na in ("NA", "#N/A", "null", ".", "-")
    },
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_clean_table(read, form):
    pd.testing.assert_frame_equal(read(SAVED_AS[form]), TABLE)


@pytest.mark.parametrize("separator", [",", "\t", " ", ";"])
def test_r_header_has_no_cell_for_row_names(read, separator):
    text = '"a" "b"\n"007" 1.5 2\n"x_y" NA 4\n'.replace(" ", separator).replace("_", " ")
    expected = pd.DataFrame({"a": [1.5, np.nan], "b": [2, 4]}, ["007", "x y"])
    pd.testing.assert_frame_equal(read(text), expected)


def test_unquoted_decimal_commas_do_not_pass_for_an_r_header_in_silence(read):
    with pytest.warns(UserWarning, match="one name too few"):
        read("name,age,weight\nx,30,70,5\ny,40,80,5\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no table"),
        ("gene,a,b\n", "no table"),
        (CLEAN.split("\n", 1)[1], "Line 1 looks like values"),
        ("5.1,3.5,setosa\n4.9,3.0,setosa\n6.2,2.2,virginica\n", "Line 1 looks like values"),
        (CLEAN.replace("0.5,4", "4"), r"Line 3 has 3 cells.*skip_lines=\[3\]"),
        (CLEAN.replace("0.5,4", "0,5,4"), "Line 3 has 5 cells"),
        (CLEAN[:-7], "Line 5 has 2 cells"),
        (CLEAN.replace("0.5", "#DIV/0!"), "'b' is mostly numbers, but line 3 holds '#DIV/0!'"),
        (CLEAN.replace("0.5", "<0.1"), "line 3 holds '<0.1'"),
        (CLEAN + CLEAN, "line 6 holds 'a'"),
        (CLEAN.replace("c\n", "c\n,mg,mg,kg\n"), r"Line 2 holds text.*skip_lines=\[2\]"),
        (CLEAN.replace("a,b", "a,"), "Column 3 has values but no name"),
        (CLEAN.replace("007", '"007'), "line 3 is never closed"),
        (CLEAN.replace("007", "0\0"), "Line 3 has a NUL"),
        ("id;a\nx;1.234\ny;2.500\n", "'1.234' in line 2 can be read in two ways"),
        ("id\ta\nx\t1,234\ny\t12\n", "'1,234' in line 2 can be read in two ways"),
        ("id:a:b\nx:1:2\ny:3:4\n", "separator"),
        (gzip.compress(CLEAN.encode())[:-12], "cut-off gzip"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "old .xls"),
        (b"PK\x03\x04" + bytes(100), "damaged workbook"),
        (gzip.compress(b"RDX3\nX\n"), "R data file"),
        ("<!DOCTYPE html>\n<html>\n", "web page"),
    ],
)
def test_an_unreadable_file_names_the_cause(read, content, message):
    with pytest.raises(ValueError, match=f"Cannot read data.csv.*{message}"):
        read(content)


def test_each_option_settles_what_it_is_suggested_for(read):
    assert read("id;a\nx;1.234\ny;2.500\n", decimal=".")["a"].tolist() == [1.234, 2.5]
    assert read("id;a\nx;1.234\ny;2.500\n", decimal=",")["a"].tolist() == [1234, 2500]
    assert read(CLEAN.replace("c\n", "c\n,mg,mg,kg\n"), skip_lines=[2]).equals(TABLE)
    assert read("w,x,y,z\n" + CLEAN, header_line=2).equals(TABLE)
    assert read("x,2.5,1.5\ny,3,4\nz,5,6\n", header_line=1).columns.tolist() == ["2.5", "1.5"]
    assert read(CLEAN.replace(",", ":"), separator=":").equals(TABLE)
    assert read(CLEAN.replace(",,", ",lost,"), missing=["lost"]).equals(TABLE)
    assert read(CLEAN.replace(",,", ",-999,"), missing=[-999]).equals(TABLE)
    assert read("id,chr\na,1\nb,2\nc,X\n", text_columns=["chr"])["chr"].tolist() == ["1", "2", "X"]
    assert read(CLEAN, labels="b").index.tolist() == ["-2.25", "0.5", "7.75", "8.5"]
    assert read(CLEAN, labels=False).columns.tolist() == ["gene", "a", "b", "c"]
    assert read("age,x\n30,1\n40,2\n", labels=True).index.tolist() == ["30", "40"]


@pytest.mark.parametrize(
    "options",
    [
        {"labels": "absent"},
        {"text_columns": ["absent"]},
        {"header_line": 9},
        {"skip_lines": [0]},
        {"decimal": ";"},
        {"separator": "::"},
        {"sheet": "Data"},
        {"encoding": "absent"},
    ],
    ids=str,
)
def test_a_wrong_option_is_named(read, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        read(CLEAN, **options)


def test_an_absent_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="no file 'absent.csv'"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    ("first", "cells", "is_label"),
    [
        ("age", "30 40 50 60", False),
        ("lipid", "30 40 50 60", False),
        ("dose", "1.5 2.5 3.5 4.5", False),
        ("group", "a b a b", False),
        ("patient_id", "30 40 50 60", True),
        ("EntrezID", "7157 672 4609 1956", True),
        ("", "1 2 3 4", True),
        ("plate", "001 002 010 100", True),
        ("who", "Ana Ben Cy Di", True),
    ],
)
def test_the_first_column_holds_labels_only_if_it_names_the_rows(read, first, cells, is_label):
    table = read(f"{first},x\n" + "".join(f"{cell},0.5\n" for cell in cells.split()))
    assert (table.index.tolist() == cells.split()) == is_label
    assert table.shape == (4, 1 if is_label else 2)


def test_time_points_may_be_column_names(read):
    assert read("orf,0,30,60\nYAL1,1.5,2,3\nYAL2,4,5,6\n").columns.tolist() == ["0", "30", "60"]


def test_columns_keep_their_kind(read):
    table = read(
        "id,drug,strand,ill,zip,barcode,note\n"
        'a,None,-,TRUE,02139,12345678901234567891,"one, ""two""\nthree"\n'
        "b,aspirin,+,FALSE,10001,12345678901234567892,NA\n"
    )
    assert table.loc["a"].tolist() == [
        *("None", "-", True, "02139", "12345678901234567891", 'one, "two"\nthree')
    ]
    assert table.loc["b", "zip"] == "10001" and pd.isna(table.loc["b", "note"])


def test_one_odd_cell_far_down_a_long_file_is_not_missed(read):
    lines = ["id;count;x", *(f"r{i};{i + 10};{i}" for i in range(9000))]

    def with_line(text):
        return read("\n".join([*lines[:8002], text, *lines[8002:]]))

    assert with_line("odd;007;1").loc["odd", "count"] == "007"
    assert with_line("odd;7;1,5").loc["odd", "x"] == 1.5
    with pytest.raises(ValueError, match="line 8003 holds 'oops'"):
        with_line("odd;7;oops")
    with pytest.raises(ValueError, match="'1.234' in line 8003 can be read in two ways"):
        with_line("odd;7;1.234")


def test_repeated_names_are_all_kept_and_numbered(read):
    with pytest.warns(UserWarning, match="repeat") as caught:
        table = read("gene,a,a\nTP53,1,2\nTP53 (2),3,4\nTP53,5,6\n")
    assert len(caught) == 2
    assert table.index.tolist() == ["TP53", "TP53 (2)", "TP53 (3)"]
    assert table.to_dict("list") == {"a": [1, 3, 5], "a (2)": [2, 4, 6]}


def test_a_total_is_left_out_only_if_it_is_one(read):
    with pytest.warns(UserWarning, match="Line 6 sums up"):
        assert read(CLEAN + "Total,1236.125,14.5,18\n").equals(TABLE)
    assert read(CLEAN + "Total,1,2,3\n").index[-1] == "Total"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("SEPT2", "2-Sep"), "'2-Sep' looks like a gene name"),
        ("id,mass\na,12 kg\nb,15 kg\n", "'mass' is read as text"),
        (CLEAN.replace("SEPT2", "45171"), "'45171' looks like a gene name"),
        (CLEAN.replace("SEPT2", "9/2/2023"), "'9/2/2023' looks like a gene name"),
        (CLEAN.replace("007", ""), "Line 3 has no label"),
        ("id,arm\na,Control\nb,drug\nc,control\n", "'Control', 'control', which count as diff"),
        ("id,arm\na,wt.\nb,ko\nc,ｗｔ\n", "'wt.', 'ｗｔ', which count as different"),
    ],
)
def test_doubtful_content_warns_and_is_noted(read, content, message):
    with pytest.warns(UserWarning, match=message):
        assert any(message in note for note in read(content).attrs["notes"])


@pytest.mark.parametrize("name", ["Größe", "año", "Hélène", "µg at 20 °C"])
def test_western_windows_text(read, name):
    with pytest.warns(UserWarning, match="cp1252"):
        assert name in read(EUROPEAN.replace("SEPT2", name).encode("cp1252")).index


@pytest.mark.parametrize(
    ("name", "encoding"), [("Łódź", "cp1250"), ("рост", "cp1251"), ("年齢", "cp932")]
)
def test_other_encodings_are_asked_for_and_obeyed(read, name, encoding):
    text = CLEAN.replace("SEPT2", name)
    assert name in read(text).index
    assert name in read(text.encode(encoding), encoding=encoding).index
    with pytest.raises((UserWarning, ValueError), match=encoding):
        read(text.encode(encoding))


def test_transposing_gives_a_line_of_classes_its_own_type(read):
    text = "gene,s1,s2,s3\nclass,ALL,AML,ALL\nSEPT2,1.5,2,NA\n007,4,5,6\n"
    with pytest.raises(ValueError, match="transpose=True"):
        read(text)
    table = read(text, transpose=True)
    assert table.index.tolist() == ["s1", "s2", "s3"]
    assert table["class"].tolist() == ["ALL", "AML", "ALL"]
    np.testing.assert_array_equal(table[["SEPT2", "007"]], [[1.5, 4], [2, 5], [np.nan, 6]])
    assert read(CLEAN, transpose=True).equals(TABLE.T)


def test_transposing_reports_descriptions_and_stray_text(read):
    with pytest.warns(UserWarning, match="'about' is text, not an observation"):
        table = read("gene,about,s1,s2\nA,kinase,1,2\nB,ligase,3,4\n", transpose=True)
    assert table.to_dict("list") == {"A": [1, 2], "B": [3, 4]}
    with pytest.raises(ValueError, match="line 3, column 'b' holds 'oops'"):
        read(CLEAN.replace("0.5", "oops"), transpose=True)


@pytest.mark.parametrize("seed", range(24))
def test_random_tables_come_back_whatever_the_dialect(read, seed):
    rng = np.random.default_rng(seed)
    m, n = rng.integers(2, 30), rng.integers(1, 8)
    values = rng.normal(size=(m, n)) * 10.0 ** rng.integers(-8, 8, n)
    values[1:][rng.random((m - 1, n)) < 0.1] = np.nan
    names = ["007", "a, b", "c;d", 'e "f"', "SEPT2", "=1+1", "α"]
    index = pd.Index([f"{names[i % 7]}{i}" for i in range(m)], name="id")
    table = pd.DataFrame(values, index, [f"x {j}" for j in range(n)])
    separator, decimal = [(",", "."), (";", ","), (";", "."), ("\t", ","), ("\t", "."), (",", ",")][
        seed % 6
    ]
    text = "A title\n" * (seed % 5 == 0) + table.to_csv(sep=separator, decimal=decimal)
    pd.testing.assert_frame_equal(read(text), table, rtol=1e-12, atol=0)


def test_a_file_too_large_for_memory_is_refused_with_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: types.SimpleNamespace(total=10**8))
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(6 * 10**7)
    with pytest.raises(MemoryError, match=r"large.csv needs about 0\.\d GB"):
        read_table(tmp_path / "large.csv")


@pytest.mark.parametrize(
    "sheets",
    [
        {"Data": ROWS},
        {"Read me": [["About"], ["Version", 2]], "Data": ROWS},
        {"Data": [[], [None, "A title"], [], *([None, *row] for row in ROWS)]},
        {"Data": [[cell if cell is None else str(cell) for cell in row] for row in ROWS]},
    ],
    ids=["clean", "notes first", "title and offset", "numbers as text"],
)
def test_a_workbook_gives_the_clean_table(read_book, sheets):
    pd.testing.assert_frame_equal(read_book(sheets), TABLE)


def test_two_sheets_with_tables_need_a_choice(read_book):
    sheets = {"Old": ROWS[:3], "New": ROWS}
    with pytest.raises(ValueError, match="'Old', 'New'"):
        read_book(sheets)
    assert read_book(sheets, sheet="New").equals(TABLE)
    with pytest.raises(ValueError, match="sheet must be one of"):
        read_book(sheets, sheet="Newer")


def test_workbook_cells_are_read_as_they_are_shown(read_book):
    def pad(book):
        book["Data"]["A3"].number_format = "000"

    rows = [["gene", "x"], ["TP53", 1], [7, 2], [datetime.datetime(2024, 9, 2), 3], ["MYC", 4]]
    with pytest.warns(UserWarning, match="'2024-09-02' looks like a gene name"):
        assert read_book({"Data": rows}, pad).index[1] == "007"


def test_a_formula_without_a_result_is_not_a_missing_value(read_book):
    with pytest.raises(ValueError, match="Cell B6 holds a formula"):
        read_book({"Data": [*ROWS, ["MYC", "=B2*2", 1, 2]]})


def test_another_kind_of_zip_archive_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        archive.writestr("data.csv", CLEAN)
    with pytest.raises(ValueError, match="another kind of zip archive"):
        read_table(tmp_path / "data.zip")


@pytest.mark.parametrize("labels", ["45171 7157 672", "9/2/2023 9/3/2023 9/4/2023"])
def test_labels_that_are_all_numbers_or_dates_are_no_damaged_genes(read, labels):
    text = "id,x\n" + "".join(f"{label},0.5\n" for label in labels.split())
    assert read(text).index.tolist() == labels.split()


@pytest.mark.parametrize("name", ["Aβ40", "age≥65", "µ", "Ã©", "年齢", "✅"])
def test_valid_utf8_is_read_as_it_is(read, name):
    for seed in range(10):
        values = np.random.default_rng(seed).normal(size=(10, 2)).round(3)
        table = pd.DataFrame(values, columns=[name, "tau"]).add_prefix("S", axis="index")
        assert read(table.to_csv()).columns[0] == read(table.T.to_csv()).index[0] == name


def test_every_digit_of_a_number_counts(read):
    table = read("id,p\na,0.000000000000000000123\nb,0.00000000000012345678\n")
    assert table["p"].tolist() == [1.23e-19, 1.2345678e-13]


def test_a_blank_last_column_is_told_from_a_last_separator_aloud(read):
    with pytest.warns(UserWarning, match="first column is read as row names"):
        table = read("age\tmass\tlater\n1\t41\t71.5\t\n2\t42\t72.5\t\n")
    assert table["age"].to_dict() == {"1": 41, "2": 42} and table["later"].isna().all()
    with pytest.warns(UserWarning, match="blank last column is left out"):
        assert read("age\tmass\n41\t71.5\t\n42\t72.5\t\n")["age"].tolist() == [41, 42]


@pytest.mark.parametrize("foot", ["Mean SD", "N Min Max Median SEM", "Totals: Average"])
def test_several_summaries_at_the_foot_are_left_out(read, foot):
    table = pd.DataFrame(np.random.default_rng(0).normal(5, 1, (12, 3)), columns=list("abc"))
    table = table.add_prefix("s", axis="index").round(2)
    methods = {"SD": "std", "N": "count", "Totals:": "sum", "Average": "mean"}
    rows = {name: table.agg(methods.get(name, name.lower())) for name in foot.split()}
    text = table.to_csv() + ",,,\n" + pd.DataFrame(rows).T.round(2).to_csv(header=False)
    with pytest.warns(UserWarning, match="sums up"):
        assert read(text).equals(table)


def test_the_gene_max_is_no_summary(read):
    assert len(read("gene,p\nA,0.01\nB,0.5\nC,0.99\nMAX,0.99\n")) == 4
    with pytest.warns(UserWarning, match="Line 7 sums up"):
        assert read(CLEAN + "MAX,1,1,1\nTotal,1237.125,15.5,19\n").index[-1] == "MAX"


@pytest.mark.parametrize("about", ["Chr,Start,End,Strand,Length", "Length"])
def test_what_featurecounts_says_about_a_gene_is_no_sample(read, about):
    cells = ",".join(["1", "500", "799", "+", "300"][-len(about.split(",")) :])
    text = f"# Program:featureCounts\nGeneid,{about},s1,s2\nA,{cells},1,2\nB,{cells},3,4\n"
    with pytest.warns(UserWarning, match="describes a gene"):
        assert read(text, transpose=True).to_dict("list") == {"A": [1, 2], "B": [3, 4]}


def test_samples_may_be_called_start_and_end(read):
    assert read("gene,start,end\nA,1,2\nB,3,4\n", transpose=True).shape == (2, 2)


def test_a_geo_series_matrix(read):
    above = '!Series_title\t"Made up"\n\n!Sample_title\t"x"\t"y"\t"z"\n!series_matrix_table_begin\n'
    assert read(above + CLEAN.replace(",", "\t") + "!series_matrix_table_end\n").equals(TABLE)


def test_htseq_counts_have_no_header(read):
    text = "ENSG01\t679\nENSG02\t0\nENSG03\t467\n__no_feature\t9000\n__ambiguous\t12\n"
    with pytest.raises(ValueError, match="header_line=0"):
        read(text)
    table = read(text, header_line=0)
    assert table.to_dict() == {"column 2": {"ENSG01": 679, "ENSG02": 0, "ENSG03": 467}}


def test_a_column_with_lists_of_numbers_is_text(read):
    text = "Protein IDs\tPeptides\tA\tB\nX1\t3\t1.5\t2\nX2\t5\t2.5\t3\nX8;X9\t4;2\t3.5\t4\n"
    with pytest.warns(UserWarning, match="'Peptides' is read as text.*'4;2'"):
        assert read(text).loc["X8;X9"].tolist() == ["4;2", 3.5, 4]
    with pytest.warns(UserWarning, match="'Peptides' is text"):
        assert read(text, transpose=True)["X8;X9"].to_dict() == {"A": 3.5, "B": 4}


def test_merged_cells_all_hold_the_value(read_book):
    def merge(book):
        for cells in ("B1:C1", "B3:B4", "B5:B6"):
            book["Data"].merge_cells(cells)

    rows = [
        [None, "Day 1"],
        ["id", "dose", "mass"],
        *([f"s{i}", 30 * (i // 2), i] for i in range(4)),
    ]
    table = read_book({"Data": rows}, merge)
    assert table.to_dict("list") == {"dose": [0, 0, 30, 30], "mass": [0, 1, 2, 3]}


def test_a_stray_cell_far_to_the_right_is_named_and_costs_no_memory(read_book):
    rows = [["id", "x"], *([f"s{i}", i] for i in range(1000))]
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="Column 16384 has values but no name"):
            read_book({"Data": rows}, lambda book: book["Data"].cell(5, 16384, "oops"))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 20e6  # padding every row to that column would take over 130 MB


def test_a_column_of_mostly_gaps_keeps_its_name(read):
    assert read(",x\na,0.5\nb,2.5\nc,\nd,\ne,\nf,\n")["x"].count() == 2


def test_a_damaged_row_number_is_not_counted_up_to(read_book, tmp_path):
    read_book({"Data": ROWS})
    with zipfile.ZipFile(tmp_path / "data.xlsx") as old:
        parts = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(tmp_path / "data.xlsx", "w") as new:
        for name, part in parts.items():
            new.writestr(name, part.replace(b'<row r="5"', b'<row r="99999999999999"'))
    with pytest.raises(ValueError, match="damaged workbook"):
        read_table(tmp_path / "data.xlsx")


@pytest.mark.parametrize("rule", [",-,-,-", "----,---,---,---", "unit,–,,–", "====,=,=,="])
def test_dashes_under_the_header_are_no_observation(read, read_book, rule):
    with pytest.warns(UserWarning, match="Line 2 has dashes"):
        pd.testing.assert_frame_equal(read(CLEAN.replace("c\n", f"c\n{rule}\n")), TABLE)
    row = [f" {cell}" for cell in rule.split(",")]  # the space keeps "=" from being a formula
    with pytest.warns(UserWarning, match="Line 2 has dashes"):
        pd.testing.assert_frame_equal(read_book({"Data": [ROWS[0], row, *ROWS[1:]]}), TABLE)


@pytest.mark.parametrize("units", [",-,mg,-", "unit,mg,kg,-"])
def test_units_among_dashes_are_named_as_a_line(read, units):
    with pytest.raises(ValueError, match=r"Line 2 holds text, such as 'mg'.*skip_lines=\[2\]"):
        read(CLEAN.replace("c\n", f"c\n{units}\n"))


def test_a_first_row_of_gaps_or_strands_is_an_observation(read):
    assert read("id,x,y\na,-,-\nb,1,2\nc,3,4\n").index.tolist() == ["a", "b", "c"]
    assert read("strand,x\n-,\n+,1.5\n-,2\n+,3\n")["strand"].tolist() == ["-", "+", "-", "+"]
