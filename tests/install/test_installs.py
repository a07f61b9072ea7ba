"""Installed outside the checkout, the package gives a working `lecturekit lab`."""

import os
import shutil
import subprocess
import sys
import venv

import pytest

from lecturekit.classroom.reopening import NOTE, WIDGET_VIEW

pytest.importorskip("playwright")
from tools.browser import ROOT, Lesson, chromium, jupyterlab

pytestmark = pytest.mark.install


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def repository(tmp_path):
    """A git repository of the files as they are now, committed or not."""
    copy = tmp_path / "repository"
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    run("git", "init", cwd=copy)
    run("git", "add", ".", cwd=copy)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    run("git", *author, "commit", "-m", "Test", cwd=copy)
    return copy


def wheel(repository):
    run(sys.executable, "-m", "build", cwd=repository)
    return next(repository.glob("dist/*.whl"))


def git_url(repository):
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_lab_works_after_an_install(package, repository, tmp_path):
    venv.create(tmp_path / "env")
    programs = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    install = [sys.executable, "-m", "pip", "--python", tmp_path / "env", "install", "--no-compile"]
    run(*install, "-c", ROOT / "constraints.txt", package(repository), cwd=tmp_path)
    moved = repository.rename(tmp_path / "out of reach")

    course = tmp_path / "my course"
    with jupyterlab(programs / "lecturekit", "lab", course) as server, chromium() as browser:
        lesson = Lesson(browser, server)
        assert lesson.page.locator(".jp-Notebook h1").inner_text().startswith("00")
        lesson.run_all()
        assert lesson.complaints() == []
        explorer = lesson.explorers.first
        assert lesson.change(explorer, lesson.controls(explorer)[0]) > 0
        lesson.save()
        lesson.close()
    saved = (course / "notebooks/00_start_here.ipynb").read_text(encoding="utf-8")
    assert NOTE in saved
    assert WIDGET_VIEW not in saved
    for part in ("notebooks/*.ipynb", "exercises/*.ipynb", "solutions/*.ipynb", "docs/**/*.md"):
        copied = {path.relative_to(course) for path in course.glob(part)}
        assert copied == {path.relative_to(moved) for path in moved.glob(part)}

    mine = course / "exercises/08_jackstraw.ipynb"
    mine.write_text("my work")
    run(programs / "lecturekit", "lab", course, "--copy-only", cwd=tmp_path)
    assert mine.read_text() == "my work"
    run(programs / "lecturekit", "live", "08", cwd=course)
    assert (course / "live/08_jackstraw.ipynb").exists()
