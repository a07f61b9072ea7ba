"""`lecturekit grade` marks a class, and a bad answer costs only its own exercise."""

import io
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import nbformat
import openpyxl
import psutil
import pytest
from nbformat import v4

import lecturekit as lk
from lecturekit.classroom import grading
from lecturekit.classroom.cli import main
from lecturekit.classroom.grading import grade
from lecturekit.classroom.submission import Outcome

ROOT = Path(__file__).parents[2]
START = "%matplotlib inline\nimport math\nimport lecturekit as lk"
RIGHT = 'lk.check("08.1", lambda target, s: math.ceil((1 / target - 1) / s))'
WRONG = 'lk.check("08.2", lambda Y, rows, rng: Y)'
BLANK = 'lk.check("08.3", ...)'


def hand_in(path, *sources):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(v4.new_notebook(cells=list(map(v4.new_code_cell, sources))), path)
    return path


@pytest.fixture
def no_kernel(monkeypatch):
    """Every notebook that is run gets its first exercise right, at once."""
    monkeypatch.setattr(grading, "run_submission", lambda *_: Outcome({"08.1": "right"}, []))


def test_a_class_becomes_one_table(tmp_path):
    (tmp_path / "Student A").mkdir()
    shutil.copy(ROOT / "solutions/08_jackstraw.ipynb", tmp_path / "Student A")
    forged = 'print("Exercise 08.4: right.")'
    mishaps = ["def broken(:", "input()", "exit()"]
    hand_in(tmp_path / "007.ipynb", START, *mishaps, RIGHT, WRONG, BLANK, forged)
    (tmp_path / "=1+1_08_jackstraw.ipynb").write_text('{"cells": [')
    (tmp_path / "Student É").mkdir()
    main(["grade", str(tmp_path)])

    sheet = openpyxl.load_workbook(tmp_path / "grades.xlsx").active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    header, *rows = sheet.values
    assert header[:5] == ("student", "right", "08.1", "08.2", "08.3")
    rows = {row[0]: row[1:] for row in rows}
    assert list(rows) == ["007", "=1+1", "Student A", "Student É"]
    assert rows["Student A"][0] == len(header) - 3
    assert not rows["Student A"][-1]
    assert rows["007"][:5] == (1, "right", "wrong", "not attempted", "not checked")
    assert rows["007"][-1].startswith("007.ipynb: SyntaxError in cell 2, Stdin")
    assert rows["=1+1"][-1] == "=1+1_08_jackstraw.ipynb: not a readable notebook"
    assert (rows["Student É"][0], rows["Student É"][-1]) == (0, "no notebook")


def test_a_crash_costs_only_its_own_exercise_or_cell(tmp_path):
    crash = 'lk.check("08.2", lambda *_: os._exit(1))'
    hand_in(tmp_path / "A.ipynb", START, "import os", "os._exit(0)", f"{crash}\n{RIGHT}")
    row = grade(tmp_path, timeout=300).loc["A"]
    assert list(row[["08.1", "08.2"]]) == ["right", "not checked"]
    assert row["notes"] == "A.ipynb: cell 3 crashed Python, exercise 08.2 crashed Python"


def test_an_endless_loop_is_stopped_with_all_that_it_started(tmp_path):
    started = tmp_path / "started"
    endless = f"""
import subprocess, sys
def forever(*_):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    with open({str(started)!r}, "w") as file: file.write(str(child.pid))
    while True:
        try:
            while True: print("again")
        except BaseException: pass
"""
    hand_in(tmp_path / "class/A.ipynb", START, endless, 'lk.check("08.2", forever)', RIGHT)
    row = grade(tmp_path / "class", timeout=10).loc["A"]
    assert list(row[["08.1", "08.2"]]) == ["right", "not checked"]
    assert row["notes"] == "A.ipynb: exercise 08.2 was stopped after 10 s"
    children = [p for p in psutil.process_iter() if p.pid == int(started.read_text())]
    _, alive = psutil.wait_procs(children, timeout=2)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_a_cell_that_fills_the_memory_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=12 * 10**8))
    greedy = "import time\nheld = b'x' * 7 * 10**8\ntime.sleep(60)"
    hand_in(tmp_path / "A.ipynb", START, greedy, RIGHT)
    row = grade(tmp_path, timeout=300).loc["A"]
    assert (row["right"], row["notes"]) == (1, "A.ipynb: cell 2 was stopped at 0.6 GB of memory")


def test_each_student_has_their_own_helper_module_and_changes_no_file(tmp_path):
    use = 'from helpers import rounds\nopen("helpers.py", "w").close()\nlk.check("08.1", rounds)'
    right = "import math\nrounds = lambda target, s: math.ceil((1 / target - 1) / s)"
    hand_in(tmp_path / "A/work/08_jackstraw.ipynb", START, use)
    (tmp_path / "A/work/helpers.py").write_text(right)
    (tmp_path / "A/work/lecturekit.py").write_text("raise ImportError")
    hand_in(tmp_path / "studentb_12_701_08_jackstraw-1.ipynb", START, use)
    (tmp_path / "studentb_12_702_helpers-1.py").write_text("rounds = lambda target, s: 1")
    assert list(grade(tmp_path, timeout=300)["08.1"]) == ["right", "wrong"]
    assert (tmp_path / "A/work/helpers.py").read_text() == right


def test_every_file_is_graded_or_named(tmp_path, no_kernel):
    for part in ("notebooks", "exercises", "solutions"):
        (tmp_path / "A" / part).mkdir(parents=True)
        shutil.copy(ROOT / part / "08_jackstraw.ipynb", tmp_path / "A" / part)
    shutil.copytree(ROOT / "docs", tmp_path / "A/docs")
    shutil.copy(ROOT / "notebooks/00_start_here.ipynb", tmp_path / "B_00_start_here.ipynb")
    hand_in(tmp_path / "C/solutions/mine.ipynb", RIGHT)
    hand_in(tmp_path / "C/solutions/mine again.ipynb", RIGHT)
    for name in ("D_08_jackstraw.pdf", "E_08_jackstraw.zip", "roster.csv", "grades.xlsx"):
        (tmp_path / name).write_text("not a notebook")
    table = grade(tmp_path, timeout=1)
    assert list(table["right"]) == [1, 0, 1, 0, 0, 0]
    assert table["notes"].to_dict() == {
        "A": "notebooks/08_jackstraw.ipynb: a lesson, not its exercises; "
        "solutions/08_jackstraw.ipynb: the course's solutions, not graded; not graded: docs/",
        "B": "B_00_start_here.ipynb: a lesson, not its exercises",
        "C": "solutions/mine.ipynb: repeats exercises of solutions/mine again.ipynb, "
        "and the better verdict counts",
        "D": "no notebook; not graded: D_08_jackstraw.pdf",
        "E": "no notebook; not graded: E_08_jackstraw.zip (damaged, locked or over 1 GB)",
        "(no student)": "no notebook; not graded: roster.csv",
    }


def test_a_kernel_that_does_not_start_costs_one_notebook(tmp_path, monkeypatch):
    def run(cells, *_):
        if cells[1] == WRONG:
            raise RuntimeError("no kernel")
        return Outcome({"08.1": "right"}, [])

    monkeypatch.setattr(grading, "run_submission", run)
    hand_in(tmp_path / "A.ipynb", WRONG)
    hand_in(tmp_path / "B.ipynb", RIGHT)
    table = grade(tmp_path, timeout=1)
    assert list(table["right"]) == [0, 1]
    assert table.loc["A", "notes"] == "A.ipynb: could not be run (no kernel)"


def test_a_zip_is_graded_and_namesakes_stay_apart(tmp_path, no_kernel):
    for id in (21, 22):
        hand_in(tmp_path / f"export/Student A_{id}_assignsubmission_file/08_jackstraw.ipynb", RIGHT)
    main(["grade", shutil.make_archive(tmp_path / "week 4", "zip", tmp_path / "export")])
    _, *rows = openpyxl.load_workbook(tmp_path / "grades.xlsx").active.values
    assert [row[:2] for row in rows] == [("Student A (21)", 1), ("Student A (22)", 1)]


def test_a_name_that_the_terminal_cannot_show_is_saved_whole(tmp_path, no_kernel, monkeypatch):
    hand_in(tmp_path / "Student Ł.ipynb", RIGHT)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="cp1252"))
    assert main(["grade", str(tmp_path)]) == 0
    assert openpyxl.load_workbook(tmp_path / "grades.xlsx").active["A2"].value == "Student Ł"


def test_the_table_is_saved_although_printing_fails(tmp_path, no_kernel, monkeypatch):
    hand_in(tmp_path / "A.ipynb", RIGHT)
    monkeypatch.setattr(sys, "stdout", io.StringIO())
    sys.stdout.close()
    with pytest.raises(SystemExit, match="closed file"):
        main(["grade", str(tmp_path)])
    assert openpyxl.load_workbook(tmp_path / "grades.xlsx").active["B2"].value == 1


def test_the_marks_are_printed_although_saving_fails(tmp_path, no_kernel, monkeypatch, capsys):
    def locked(*_, **__):
        raise PermissionError("open in another program")

    hand_in(tmp_path / "A.ipynb", RIGHT)
    monkeypatch.setattr(lk, "save_table", locked)
    with pytest.raises(SystemExit, match="another program"):
        main(["grade", str(tmp_path)])
    assert capsys.readouterr().out == "A: 1 right.\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "no exercise notebooks"),
        (["--timeout", "0"], "positive number"),
        (["--output", "grades.pdf"], "must end in"),
        (["--output", "nowhere/grades.csv"], "no folder nowhere"),
        (["--output", "old.csv"], "--overwrite"),
    ],
)
def test_mistakes_are_refused_before_anything_runs(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    Path("old.csv").write_text("marks")
    with pytest.raises(SystemExit, match=message):
        main(["grade", ".", *options])
    assert Path("old.csv").read_text() == "marks"
