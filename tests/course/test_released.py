"""The lessons and answers that students saved from a release still work with today's library."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

RELEASE = "f59a645"
ROOT = Path(__file__).parents[2]


def git(*arguments):
    run = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, encoding="utf-8")
    if run.returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"git has no release {RELEASE} here")
    return run.stdout


def run_released(folder, lesson, place):
    """The notebook's code, and the text that it shows when run."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    names = git("ls-tree", "--name-only", RELEASE, f"{folder}/").split()
    (name,) = (name for name in names if name.startswith(f"{folder}/{lesson}_"))
    notebook = nbformat.reads(git("show", f"{RELEASE}:{name}"), as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": place}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.get("text") or output["data"].get("text/plain", "") for output in outputs]
    return "\n".join(cell.source for cell in notebook.cells), "\n".join(shown)


@pytest.mark.parametrize("lesson", [f"{number:02}" for number in range(16)])
def test_the_lesson_runs(lesson, require_lesson_data, tmp_path):
    require_lesson_data(lesson)
    _, shown = run_released("notebooks", lesson, tmp_path)
    assert "Quiz of" in shown


@pytest.mark.parametrize("lesson", [f"{number:02}" for number in range(1, 16)])
def test_the_answers_are_still_right(lesson, require_lesson_data, tmp_path):
    require_lesson_data(lesson)
    code, shown = run_released("solutions", lesson, tmp_path)
    checked = re.findall(r'lk\.check\("(\d\d\.\d+)"', code)
    assert checked
    assert re.findall(r"Exercise (\d\d\.\d+): right\.", shown) == checked
