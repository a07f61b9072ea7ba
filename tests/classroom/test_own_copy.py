"""A clone's owner works in a copy that git ignores, and the work they had done comes along."""

import shutil
import subprocess
from pathlib import Path

import pytest

from lecturekit.classroom import cli, folders
from lecturekit.classroom.folders import DEFAULT_FOLDER, course_folder

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
ROOT = Path(__file__).parents[2]
LESSON, EXERCISES = "notebooks/00_start_here.ipynb", "exercises/01_a.ipynb"
WORK = '{\n"codemirror_mode": "my work"}\n'


def git(folder, *words, check=True):
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    command = ["git", *author, *words]
    return subprocess.run(command, cwd=folder, check=check, capture_output=True, text=True).stdout


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def release(origin, version):
    write(origin, dict.fromkeys([LESSON, EXERCISES, "course.py"], f"{{\n{version}}}\n"))
    git(origin, "add", ".")
    git(origin, "commit", "-m", version)


@pytest.fixture
def origin(tmp_path):
    git(tmp_path, "init", "origin")
    shutil.copy(ROOT / ".gitignore", tmp_path / "origin")
    release(tmp_path / "origin", "version 1")
    return tmp_path / "origin"


@pytest.fixture
def clone(origin, tmp_path, monkeypatch):
    git(tmp_path, "clone", "origin", "clöne")
    for module in (cli, folders):
        monkeypatch.setattr(module, "original_course", lambda: tmp_path / "clöne")
    monkeypatch.chdir(tmp_path / "clöne")
    return tmp_path / "clöne"


def open_copy():
    """The files of the copy, once it has been opened."""
    cli.main(["lab", "--copy-only"])
    paths = [p for p in DEFAULT_FOLDER.rglob("*") if p.is_file() and p.name != folders.RECORD]
    return {path.relative_to(DEFAULT_FOLDER).as_posix(): path.read_text() for path in paths}


def test_working_in_the_copy_never_stops_a_pull(origin, clone):
    open_copy()
    write(DEFAULT_FOLDER, {EXERCISES: WORK})
    assert git(clone, "status", "--porcelain") == ""
    release(origin, "version 2")
    git(clone, "pull")
    assert open_copy() == {LESSON: "{\nversion 2}\n", EXERCISES: WORK}


def test_work_comes_along_whole_and_outlives_the_next_release(origin, clone, capsys):
    own = ["exercises/helpers.py", "notebooks/dätä/a.csv", "Untitled.ipynb", "data/b.csv"]
    work = dict.fromkeys([EXERCISES, "exercises/.progress", "live/08_a.ipynb", *own], WORK)
    write(clone, work | {"env/pyvenv.cfg": "", "notebooks/.ipynb_checkpoints/a.ipynb": ""})
    assert open_copy() == work | {LESSON: "{\nversion 1}\n"}
    assert (clone / EXERCISES).read_text() == WORK
    assert "git stash" in capsys.readouterr().out

    write(DEFAULT_FOLDER, later := {"exercises/helpers.py": "more work"})
    release(origin, "version 2")
    git(clone, "stash")
    git(clone, "pull")
    assert open_copy() == work | later | {LESSON: "{\nversion 2}\n"}
    assert "git stash" not in capsys.readouterr().out


@pytest.mark.parametrize(
    "steps",
    [
        ["stash", "pull"],
        ["stash --include-untracked", "pull"],
        ["stash", "pull", "stash pop"],
        ["pull --autostash"],
        ["commit -am mine", "pull --no-rebase"],
    ],
    ids=", ".join,
)
def test_work_that_was_put_aside_for_a_pull_comes_along(origin, clone, steps):
    work = dict.fromkeys([EXERCISES, "exercises/mine.ipynb"], WORK)
    write(clone, work)
    release(origin, "version 2")
    for step in steps:
        git(clone, *step.split(), check=False)  # some of these end in a conflict
    for _ in range(2):
        assert open_copy() == work | {LESSON: "{\nversion 2}\n"}


def test_work_in_both_places_is_kept_side_by_side(clone):
    open_copy()
    write(DEFAULT_FOLDER, {EXERCISES: "in the copy"})
    write(clone, {EXERCISES: WORK})
    for _ in range(2):
        files = open_copy()
        assert (files[EXERCISES], files["exercises/01_a-Copy1.ipynb"]) == ("in the copy", WORK)
        assert len(files) == 3


def test_without_git_a_notebook_that_jupyter_saved_is_work(clone, tmp_path):
    (clone / ".git").rename(tmp_path / "put away")
    write(clone, {EXERCISES: WORK, "exercises/helpers.py": WORK})
    open_copy()
    write(clone, {EXERCISES: "version 2", LESSON: "version 2"})
    assert open_copy() == {LESSON: "version 2", EXERCISES: WORK, "exercises/helpers.py": WORK}


def test_the_copy_is_found_from_anywhere_but_the_originals(clone, tmp_path, monkeypatch):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(elsewhere)
    assert course_folder() == clone
    cli.main(["lab", str(copy := clone / DEFAULT_FOLDER), "--copy-only"])
    for place, course in [(elsewhere, copy), (clone, copy), (clone / "exercises", clone)]:
        monkeypatch.chdir(place)
        assert course_folder() == course


def test_an_instructor_opens_the_originals_and_nothing_is_copied(clone):
    write(clone, {LESSON: WORK})
    cli.main(["lab", ".", "--copy-only"])
    assert git(clone, "status", "--porcelain", "--ignored") == f" M {LESSON}\n"
