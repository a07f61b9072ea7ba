"""A folder made by `lecturekit lab`, used through its buttons and links."""

import sys

import pytest

from lecturekit.classroom.lab import copy_course
from lecturekit.classroom.live import write_live_copy

pytest.importorskip("playwright")
from tools.browser import ROOT, Lesson, chromium, jupyterlab

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser_and_server(tmp_path_factory):
    course = tmp_path_factory.mktemp("course")
    copy_course(ROOT, course, solutions=False)
    write_live_copy(course, "08")
    command = (sys.executable, "-m", "lecturekit", "lab", course)
    with jupyterlab(*command) as server, chromium() as browser:
        yield browser, server


def test_it_opens_at_the_first_lesson_whose_links_open_rendered_pages(browser_and_server):
    lesson = Lesson(*browser_and_server)
    assert lesson.page.locator(".jp-Notebook h1").inner_text().startswith("00")
    link = lesson.page.locator(".jp-Notebook a[href*='.md']").first
    lesson.go_to(link)
    link.click()
    assert lesson.page.locator(".jp-MarkdownViewer h1").inner_text()
    lesson.close()


def test_fill_replaces_a_blanked_cell_and_runs_it(browser_and_server):
    lesson = Lesson(*browser_and_server, "live/08_jackstraw.ipynb")
    lesson.run_all()  # as far as the first name that a blanked cell should have defined
    place = lesson.page.locator(".jp-CodeCell", has_text='lk.fill("08", 1)')
    lesson.go_to(place)
    cell = lesson.page.locator(".jp-CodeCell.jp-mod-active")
    place.get_by_text("lk.fill").click()
    lesson.command("codemirror:toggle-comment")
    lesson.command("notebook:run-cell")
    cell.get_by_text("svd").wait_for()
    assert "lk.fill" not in cell.inner_text()
    assert "PC1" in cell.locator(".jp-OutputArea-output").first.inner_text()
    lesson.close()


def test_the_deck_starts_and_turns_by_its_buttons(browser_and_server):
    lesson = Lesson(*browser_and_server, "notebooks/08_jackstraw.ipynb")
    lesson.page.locator(".jp-NotebookPanel-toolbar [data-command='deck:toggle']").click()
    title = lesson.page.locator(".jp-Deck h1")
    title.wait_for()
    for _ in range(4):
        lesson.page.get_by_title("Go to next slide").click()
    title.wait_for(state="hidden")
    lesson.close()
