"""Lesson 15 with a student's own file: chosen once, kept through Run All, and saved by name."""

import sys

import nbformat
import pytest

import lecturekit as lk

pytest.importorskip("playwright")
from playwright.sync_api import expect

from tools.browser import ROOT, Lesson, chromium, jupyterlab

pytestmark = pytest.mark.browser
NAME = "15_your_own_data.ipynb"


@pytest.fixture
def folder(tmp_path):
    notebook = nbformat.read(ROOT / "notebooks" / NAME, as_version=4)
    for cell in notebook.cells:
        cell.source = cell.source.replace('name = ""', 'name = "trial"')
    nbformat.write(notebook, tmp_path / NAME)
    X, y = lk.simulate.shifted_means(24, n_relevant=2, n_noise=8, shift=3, rng=0)
    table = X.assign(site=["Leeds", "leeds", "York"] * 8, arm=y.map({0: "control", 1: "drug"}))
    lk.save_table(table.assign(switched=X["noise1"].where(y == 1)), tmp_path / "mine.csv")
    return tmp_path


def assert_printed(lesson, text):
    expect(lesson.page.locator(".jp-OutputArea", has_text=text)).to_be_attached(timeout=60_000)


def test_the_chosen_file_outlasts_run_all_and_a_restart(folder):
    workbook, picture = folder / "trial.xlsx", folder / "trial.png"
    with jupyterlab(sys.executable, "-m", "jupyterlab", folder) as server, chromium() as browser:
        lesson = Lesson(browser, server, NAME)
        lesson.run_all()
        explorer = lesson.explorers.first
        lesson.go_to(explorer)
        file, _, target = lesson.controls(explorer)
        file.select_option(label="mine.csv")
        expect(explorer).to_contain_text("'Leeds', 'leeds', which count as", timeout=60_000)
        target.select_option(label="arm")
        expect(explorer).to_contain_text("switched (present)", timeout=60_000)

        lesson.run_all()
        assert_printed(lesson, "trial.xlsx or trial.png exists")
        assert_printed(lesson, "Source: mine.csv. Target: arm.")
        assert set(lk.read_table(workbook)["source"]) == {"example: mice.csv"}
        assert lesson.complaints() == []
        lesson.close()

        workbook.unlink()
        picture.unlink()
        lesson = Lesson(browser, server, NAME)  # with a new kernel
        lesson.run_all()
        assert_printed(lesson, "Saved trial.xlsx and trial.png, from mine.csv.")
        assert lesson.complaints() == []
        lesson.close()

    saved = lk.read_table(workbook)
    assert (set(saved["source"]), set(saved["target"])) == ({"mine.csv"}, {"arm"})
    assert saved.loc["signal1", "test"].startswith("ANOVA test of 10 features")
    assert saved.loc[["signal1", "signal2", "switched (present)"], "selected"].all()
    assert picture.read_bytes().startswith(b"\x89PNG")
