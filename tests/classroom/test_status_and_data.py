"""The student's view of the exercises, and downloading ahead of class."""

import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat import v4

import lecturekit as lk
from lecturekit.classroom.cli import main
from lecturekit.classroom.exercises import exercises_of

ROOT = Path(__file__).parents[2]


@pytest.fixture
def exercises(tmp_path, monkeypatch):
    for part in ("notebooks", "exercises"):
        (tmp_path / part).mkdir()
        shutil.copy(ROOT / part / "08_jackstraw.ipynb", tmp_path / part)
    monkeypatch.chdir(tmp_path / "exercises")
    return tmp_path / "exercises"


def test_nothing_is_done_at_first_and_the_solutions_do_a_lesson(exercises):
    assert set(lk.status().verdicts.values()) == {"not attempted"}
    shutil.copy(ROOT / "solutions/08_jackstraw.ipynb", exercises / "08_jackstraw-Copy1.ipynb")
    done = [id for id, verdict in lk.status().verdicts.items() if verdict == "right"]
    assert done == list(exercises_of("08"))


def test_the_command_tells_done_from_wrong_from_untried(exercises, capsys):
    texts = ["Exercise 08.1: wrong.", "Exercise 08.1: right.", repr(lk.check("08.2", 3))]
    outputs = [v4.new_output("stream", text=f"{text}\n") for text in texts]
    notebook = v4.new_notebook(cells=[v4.new_code_cell(outputs=outputs)])
    nbformat.write(notebook, exercises / "08_jackstraw.ipynb")
    (exercises / "broken.ipynb").write_text("<<<<<<<")
    main(["status"])
    printed = capsys.readouterr().out
    assert printed.startswith("1 of ")
    assert "Lesson 08: done 08.1; try again 08.2; to do 08.3, 08.4" in printed
    assert "broken.ipynb could not be read" in printed


def test_data_says_where_the_files_are_or_what_to_do(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(lk.datasets, "download_all", lambda: [tmp_path / "a", tmp_path / "b"])
    main(["data"])
    assert capsys.readouterr().out == f"All 2 files are in {tmp_path}\n"

    def offline():
        raise lk.datasets.DataUnavailable("Download a by hand.")

    monkeypatch.setattr(lk.datasets, "download_all", offline)
    with pytest.raises(SystemExit, match="Download a by hand"):
        main(["data"])
