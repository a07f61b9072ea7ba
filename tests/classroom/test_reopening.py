"""Jupyter's server takes the references to widgets out of a lesson, and out of nothing else."""

import base64
from copy import deepcopy
from types import SimpleNamespace

import nbformat
import pytest
from jupyter_server.services.contents.filemanager import FileContentsManager
from nbformat import v4
from nbformat.sign import NotebookNotary
from tqdm import tqdm

import lecturekit as lk
from lecturekit.classroom import reopening
from lecturekit.classroom.reopening import NOTE, WIDGET_VIEW, remove_widgets

VIEW = {WIDGET_VIEW: {"model_id": "gone", "version_major": 2, "version_minor": 0}}


def notebook_of(source, *bundles):
    outputs = [v4.new_output("display_data", bundle) for bundle in bundles]
    cell = v4.new_code_cell(source, outputs=outputs, metadata={"trusted": True})
    return v4.new_notebook(cells=[v4.new_markdown_cell("# Title"), cell])


def bundles_of(notebook):
    return [output["data"] for output in notebook["cells"][1]["outputs"]]


@pytest.fixture
def lesson():
    explorer = lk.explore.widget_check()._repr_mimebundle_()
    explorer["image/png"] = base64.b64encode(explorer["image/png"]).decode()
    bar = VIEW | {"text/plain": tqdm.format_meter(4, 10, 1, prefix="jackstraw")}
    return notebook_of("import lecturekit", explorer, bar, lk.quiz(0)._repr_mimebundle_())


def contents_of(folder, *, extended):
    notary = NotebookNotary(data_dir=str(folder))
    contents = FileContentsManager(root_dir=str(folder), notary=notary)
    if extended:
        reopening._load_jupyter_server_extension(SimpleNamespace(contents_manager=contents))
    return contents


@pytest.mark.parametrize("saved_with_extension", [True, False])
def test_a_saved_lesson_opens_with_pictures_a_note_and_no_bar(
    lesson, tmp_path, saved_with_extension
):
    explorer, _, quiz = (dict(bundle) for bundle in bundles_of(deepcopy(lesson)))
    del explorer[WIDGET_VIEW], quiz[WIDGET_VIEW]
    expected = [{"text/markdown": NOTE}, explorer, {"text/markdown": NOTE}, quiz]

    saving = contents_of(tmp_path, extended=saved_with_extension)
    saving.save({"type": "notebook", "content": lesson}, "a.ipynb")
    on_disk = nbformat.read(tmp_path / "a.ipynb", as_version=4)
    assert (bundles_of(on_disk) == expected) == saved_with_extension

    opened = contents_of(tmp_path, extended=True).get("a.ipynb")["content"]
    assert bundles_of(opened) == expected
    assert opened.cells[1].metadata.trusted
    nbformat.validate(opened)


@pytest.mark.parametrize(
    "notebook",
    [
        notebook_of("import another", VIEW | {"image/png": ""}),
        notebook_of("import lecturekit", VIEW | {"text/plain": "IntSlider(value=0)"}),
    ],
)
def test_other_widgets_are_left_alone(notebook):
    before = deepcopy(notebook)
    remove_widgets(notebook)
    assert notebook == before
