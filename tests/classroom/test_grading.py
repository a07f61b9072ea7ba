"""`lecturekit grade` marks a class, and a bad notebook costs only its own row."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import nbformat
import openpyxl
import psutil
import pytest
from nbformat import v4

from lecturekit.classroom import submission
from lecturekit.classroom.cli import main
from lecturekit.classroom.grading import grade, submissions

ROOT = Path(__file__).parents[2]
START = "%matplotlib inline\nimport math\nimport lecturekit as lk"
RIGHT = 'lk.check("08.1", lambda target, s: math.ceil((1 / target - 1) / s))'
WRONG = 'lk.check("08.2", lambda Y, rows, rng: Y)'
BLANK = 'lk.check("08.3", ...)'


def hand_in(path, *sources):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(v4.new_notebook(cells=list(map(v4.new_code_cell, sources))), path)
    return path


def test_a_class_becomes_one_table(tmp_path):
    (tmp_path / "Ada").mkdir()
    shutil.copy(ROOT / "solutions/08_jackstraw.ipynb", tmp_path / "Ada")
    forged = 'print("Exercise 08.4: right.")'
    hand_in(tmp_path / "007.ipynb", START, "def broken(:", "input()", RIGHT, WRONG, BLANK, forged)
    hand_in(tmp_path / "=1+1_08_jackstraw.ipynb", START, RIGHT, "import os; os._exit(0)", WRONG)
    (tmp_path / "SEPT2.ipynb").write_text('{"cells": [')
    (tmp_path / "Zoë").mkdir()
    main(["grade", str(tmp_path)])

    sheet = openpyxl.load_workbook(tmp_path / "grades.xlsx").active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    header, *rows = sheet.values
    assert header[:5] == ("student", "right", "08.1", "08.2", "08.3")
    rows = {row[0]: row[1:] for row in rows}
    assert list(rows) == ["007", "=1+1", "Ada", "SEPT2", "Zoë"]
    assert rows["Ada"][0] == len(header) - 3
    assert not rows["Ada"][-1]
    assert rows["007"][:5] == (1, "right", "wrong", "not attempted", "not checked")
    assert rows["007"][-1] == "007.ipynb: SyntaxError in cell 2"
    assert rows["=1+1"][:3] == (1, "right", "not checked")
    assert "Python stopped" in rows["=1+1"][-1]
    assert rows["SEPT2"][-1] == "SEPT2.ipynb: not a readable notebook"
    assert (rows["Zoë"][0], rows["Zoë"][-1]) == (0, "no notebook")


def test_an_endless_notebook_is_stopped_with_all_that_it_started(tmp_path, monkeypatch):
    ready = tmp_path / "ready"
    endless = f"""
import subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
time.sleep(0.5)
with open({str(ready)!r}, "w") as file: file.write(str(child.pid))
while True: print("again")
"""
    hand_in(tmp_path / "Ben.ipynb", START, RIGHT, endless, WRONG)

    def clock():  # time runs out once the loop has begun, however busy the computer
        return 1000 * bool(ready.exists() and ready.read_text())

    fake_time = SimpleNamespace(monotonic=clock, sleep=submission.time.sleep)
    monkeypatch.setattr(submission, "time", fake_time)
    row = grade(tmp_path, timeout=30).loc["Ben"]
    assert list(row[["08.1", "08.2"]]) == ["right", "not checked"]
    assert row["notes"] == "Ben.ipynb: stopped after 30 s"
    children = [p for p in psutil.process_iter() if p.pid == int(ready.read_text())]
    _, alive = psutil.wait_procs(children, timeout=2)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_a_notebook_that_fills_the_memory_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=2e7))
    notebook = hand_in(tmp_path / "Ben.ipynb", "import time; time.sleep(60)")
    assert "of memory" in submission.run_submission(notebook, 60).problems[0]


def test_a_whole_course_folder_counts_only_its_exercises(tmp_path):
    for part in ("exercises", "exercises/.ipynb_checkpoints", "notebooks", "solutions"):
        hand_in(tmp_path / "Ada" / part / "08_jackstraw.ipynb")
    assert submissions(tmp_path) == {"Ada": [tmp_path / "Ada/exercises/08_jackstraw.ipynb"]}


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
