"""Shared test settings. A case study without its data is skipped, except in CI."""

import os
from functools import cache

import pytest
from nbval.kernel import RunningKernel

# Bars depend on the clock, and the test workers already fill the cores.
os.environ["TQDM_DISABLE"] = "1"
os.environ.setdefault("OMP_NUM_THREADS", "1")

CASE_STUDIES = {"12": ["yeast"], "13": ["hgdp"], "14": ["cysteine_optm", "reactome"]}


def execute_with_history(kernel, source, allow_stdin=None):
    return kernel.kc.execute(source, allow_stdin=allow_stdin, stop_on_error=False)


# nbval keeps no history, and without it IPython ignores the semicolon that silences a cell.
RunningKernel.execute_cell_input = execute_with_history


@cache
def why_unavailable(name):
    from lecturekit import datasets

    try:
        datasets.require(name)
    except datasets.DataUnavailable as error:
        return str(error)
    return ""


def require_data(names):
    for reason in filter(None, map(why_unavailable, names)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture
def require_lesson_data():
    return lambda lesson: require_data(CASE_STUDIES.get(lesson, []))


def pytest_collection_modifyitems(items):
    # Untouched exercises have no outputs to compare, but must survive Run All.
    for item in items:
        if item.path.parent.name == "exercises" and item.path.suffix == ".ipynb":
            item.options["check"] = False


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if item.path.suffix == ".ipynb":
        require_data(CASE_STUDIES.get(item.path.name[:2], []))
    require_data([name for mark in item.iter_markers("case_data") for name in mark.args])
