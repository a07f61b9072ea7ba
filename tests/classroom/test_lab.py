"""`lecturekit lab` keeps a folder up to date without ever losing a student's work."""

import json
from hashlib import sha256

import pytest

from lecturekit.classroom import cli, lab
from lecturekit.classroom.folders import RECORD
from lecturekit.classroom.lab import copy_course

LESSON, EXERCISES = "notebooks/00_start_here.ipynb", "exercises/01_a.ipynb"


@pytest.fixture
def source(tmp_path):
    files = {
        LESSON: "See [the answers](../solutions/01_a.ipynb) and [help](../docs/help.md).",
        EXERCISES: "version 1",
        "solutions/01_a.ipynb": "answers",
        "docs/help.md": "help",
        "docs/conf.py": "",
        "exercises/.progress": "",
        "notebooks/.ipynb_checkpoints/old.ipynb": "",
    }
    for name, text in files.items():
        (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "source" / name).write_text(text)
    return tmp_path / "source"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my cöurse"


def test_the_first_run_copies_the_course_and_the_second_nothing(source, folder):
    written, _ = copy_course(source, folder)
    assert written == [LESSON, EXERCISES, "solutions/01_a.ipynb", "docs/help.md"]
    assert all((folder / name).read_bytes() == (source / name).read_bytes() for name in written)
    assert copy_course(source, folder) == ([], [])


def test_upgrades_replace_only_what_the_student_left_alone(source, folder):
    copy_course(source, folder)
    (folder / EXERCISES).write_text("my work")
    assert copy_course(source, folder) == ([], [])
    for version in ("version 2", "version 3"):
        (source / EXERCISES).write_text(version)
        (source / LESSON).write_text(version)
        assert copy_course(source, folder) == ([LESSON], [EXERCISES])
        assert (folder / LESSON).read_text() == version
        assert (folder / EXERCISES).read_text() == "my work"
    (folder / EXERCISES).rename(folder / "exercises/mine.ipynb")
    assert copy_course(source, folder) == ([EXERCISES], [])
    assert (folder / "exercises/mine.ipynb").read_text() == "my work"


@pytest.mark.parametrize("record", [None, "", "[1]", '{"files": 3}'])
def test_a_lost_or_damaged_record_loses_no_work(source, folder, record):
    copy_course(source, folder)
    (folder / EXERCISES).write_text("my work")
    (folder / RECORD).unlink() if record is None else (folder / RECORD).write_text(record)
    for _ in range(2):
        assert copy_course(source, folder) == ([], [EXERCISES])
    assert (folder / EXERCISES).read_text() == "my work"


def test_solutions_and_links_to_them_stay_out_until_asked_for(source, folder):
    copy_course(source, folder, solutions=False)
    copy_course(source, folder)
    assert not (folder / "solutions").exists()
    text = "See the answers (ask your instructor) and [help](../docs/help.md)."
    assert (folder / LESSON).read_text() == text
    assert copy_course(source, folder, solutions=True).written == [LESSON, "solutions/01_a.ipynb"]


def test_the_instructors_guide_is_withheld_with_the_solutions(source, folder):
    (source / "docs/instructors.md").write_text("what to expect")
    (source / "docs/help.md").write_text("See the [guide](instructors.md#plans).")
    copy_course(source, folder, solutions=False)
    assert not (folder / "docs/instructors.md").exists()
    assert (folder / "docs/help.md").read_text() == "See the guide (ask your instructor)."


@pytest.mark.parametrize("solutions", [True, False])
@pytest.mark.parametrize("record", [None, "", '{"files": 3}'])
def test_the_choice_of_solutions_outlives_its_record(source, folder, record, solutions):
    copy_course(source, folder, solutions=solutions)
    (folder / RECORD).unlink() if record is None else (folder / RECORD).write_text(record)
    (source / "solutions/02_b.ipynb").write_text("more answers")
    assert copy_course(source, folder).written == ["solutions/02_b.ipynb"] * solutions


@pytest.mark.parametrize("solutions", [True, False])
def test_the_choice_of_solutions_outlives_an_interruption(source, folder, solutions):
    (folder / EXERCISES).mkdir(parents=True)  # stops the copy at its second file
    with pytest.raises(OSError):
        copy_course(source, folder, solutions=solutions)
    (folder / EXERCISES).rmdir()
    copy_course(source, folder)
    assert (folder / "solutions").exists() == solutions


def test_a_record_of_version_0_1_still_holds(source, folder):
    (folder / "exercises").mkdir(parents=True)
    (folder / EXERCISES).write_text("version 0")
    files = {EXERCISES: sha256(b"version 0").hexdigest()}
    (folder / RECORD).write_text(json.dumps({"solutions": False, "files": files}))
    assert copy_course(source, folder) == ([LESSON, EXERCISES, "docs/help.md"], [])


def test_the_original_is_never_written_to(source):
    assert copy_course(source, source) == ([], [])
    with pytest.raises(ValueError, match="Name another"):
        copy_course(source, source, solutions=False)
    assert not (source / RECORD).exists()


def test_the_command_opens_the_folder_and_does_not_nest_it(source, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(cli, "original_course", lambda: source)
    monkeypatch.setattr(lab, "open_lab", lambda path, rest: opened.append((path.resolve(), rest)))
    monkeypatch.chdir(tmp_path)
    cli.main(["lab", "--port=8899"])
    monkeypatch.chdir("lecturekit-course")
    cli.main(["lab"])
    cli.main(["lab", "--copy-only"])
    monkeypatch.chdir("exercises")
    cli.main(["lab"])
    for inside in (".", "my-course", "../my-course"):
        with pytest.raises(SystemExit, match="is inside the course"):
            cli.main(["lab", inside])
    course = (tmp_path / "lecturekit-course").resolve()
    assert opened == [(course, ["--port=8899"]), (course, []), (course, [])]
    assert list(tmp_path.rglob(RECORD)) == [course / RECORD]


def test_a_value_for_jupyterlab_is_not_taken_for_the_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        cli.main(["lab", "--port", "8899"])
    assert "--port=8899" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_a_file_in_place_of_the_folder_is_a_message(folder):
    folder.write_text("mine")
    with pytest.raises(SystemExit, match="lecturekit lab: .*my cöurse"):
        cli.main(["lab", str(folder), "--copy-only"])
    assert folder.read_text() == "mine"
