"""A live-coding copy hides the by-hand code, and one call brings each cell back."""

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat import v4

import lecturekit as lk
from lecturekit.classroom.cli import main

DOUBLE = "# Double a number.\n# Use *.\ndef double(x):\n    return 2 * x  # secret\n\n\ndouble(4)"


@pytest.fixture
def copy(tmp_path, monkeypatch):
    cells = [
        v4.new_code_cell("import lecturekit as lk"),
        v4.new_code_cell(DOUBLE, metadata={"tags": ["by-hand"]}),
        v4.new_code_cell("print(double(21))", outputs=[v4.new_output("stream", text="42\n")]),
    ]
    (tmp_path / "notebooks").mkdir()
    nbformat.write(v4.new_notebook(cells=cells), tmp_path / "notebooks/08_a.ipynb")
    nbformat.write(v4.new_notebook(), tmp_path / "notebooks/08_a-Copy1.ipynb")
    monkeypatch.chdir(tmp_path)
    main(["live", "8"])
    return tmp_path / "live/08_a.ipynb"


def test_only_the_prompt_is_left(copy):
    cells = nbformat.read(copy, as_version=4).cells
    assert cells[1].source.startswith('# Double a number.\n# Use *.\n\n\n# lk.fill("08", 1)')
    assert "secret" not in copy.read_text()
    assert (cells[2].source, cells[2].outputs) == ("print(double(21))", [])


def test_fill_lets_the_rest_run(copy):
    notebook = nbformat.read(copy, as_version=4)
    notebook.cells[1].source = notebook.cells[1].source.replace("# lk.fill", "lk.fill")
    NotebookClient(notebook, resources={"metadata": {"path": copy.parent}}).execute()
    assert [output.data["text/plain"] for output in notebook.cells[1].outputs] == ["8"]
    assert notebook.cells[2].outputs[0].text == "42\n"


def test_a_copy_that_was_typed_in_is_kept(copy):
    fresh = copy.read_bytes()
    assert main(["live", "08"]) == 0
    copy.write_text("typed in class")
    with pytest.raises(SystemExit, match="--overwrite"):
        main(["live", "08"])
    assert copy.read_text() == "typed in class"
    main(["live", "08", "--overwrite"])
    assert copy.read_bytes() == fresh


def test_mistakes_are_explained(copy):
    with pytest.raises(SystemExit, match="no lesson '99'. Choose from 08"):
        main(["live", "99"])
    with pytest.raises(SystemExit, match="There is no course in"):
        main(["live", "08", "elsewhere"])
    with pytest.raises(RuntimeError, match="works in a notebook"):
        lk.fill("08", 1)
