"""The second day: run everything, save, stop JupyterLab, start it again and reopen."""

import sys

import nbformat
import pytest
from nbformat import v4

import lecturekit as lk
from lecturekit.classroom.lab import copy_course

pytest.importorskip("playwright")
from playwright.sync_api import expect

from tools.browser import ROOT, Lesson, chromium, jupyterlab

pytestmark = pytest.mark.browser
OURS = (sys.executable, "-m", "lecturekit", "lab")
PLAIN = (sys.executable, "-m", "jupyterlab")
WITHOUT_EXTENSION = "--ServerApp.jpserver_extensions=lecturekit.classroom.reopening=False"
SLOW = """import time
from lecturekit.rounds import progress
for _ in progress(range(4), 4, "slow"):
    time.sleep(0.6)"""


@pytest.fixture
def course(tmp_path):
    copy_course(ROOT, tmp_path / "course")
    return tmp_path / "course"


@pytest.mark.parametrize(
    ("name", "first_day", "second_day"),
    [("00_start_here", [], OURS), ("15_your_own_data", [WITHOUT_EXTENSION], PLAIN)],
)
def test_a_saved_lesson_reopens_with_its_pictures(course, tmp_path, name, first_day, second_day):
    path = f"notebooks/{name}.ipynb"
    notebook = nbformat.read(course / path, as_version=4)
    notebook.cells.append(v4.new_code_cell(SLOW))
    nbformat.write(notebook, course / path)

    with jupyterlab(*PLAIN, course, *first_day, data=tmp_path) as server, chromium() as browser:
        lesson = Lesson(browser, server, path)
        lesson.run_all()
        lesson.page.locator(".lecturekit-quiz").wait_for(state="attached")
        explorers = lesson.explorers.count()
        pictures = explorers + lesson.page.locator(".jp-RenderedImage img").count()
        lesson.save()
        lesson.close()
    assert ("widget-view" in (course / path).read_text(encoding="utf-8")) == bool(first_day)

    with jupyterlab(*second_day, course, data=tmp_path) as server, chromium() as browser:
        lesson = Lesson(browser, server, path)
        notes = lesson.page.get_by_text("To make it live again")
        expect(notes).to_have_count(explorers + 1, timeout=60_000)
        expect(lesson.page.locator(".jp-RenderedImage img")).to_have_count(pictures)
        expect(lesson.page.get_by_text(lk.quiz(name[:2]).questions[0].text)).to_be_attached()
        assert lesson.page.get_by_text("Loading widget").count() == 0
        assert lesson.complaints() == []

        lesson.run_all()
        expect(lesson.explorers).to_have_count(explorers, timeout=60_000)
        assert notes.count() == 0
        assert lesson.change(lesson.explorers.last, lesson.controls(lesson.explorers.last)[0]) > 0
        lesson.close()
