"""A live-coding copy hides the by-hand code, and one call brings each cell back."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat import v4

import lecturekit as lk
from lecturekit.classroom.cli import main
from lecturekit.classroom.live import by_hand_cells, write_live_copy

ROOT = Path(__file__).parents[2]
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
    assert cells[1].source.startswith('# Double a number.\n# Use *.\n\n\n#lk.fill("08", 1)')
    assert "secret" not in copy.read_text()
    assert (cells[2].source, cells[2].outputs) == ("print(double(21))", [])


def run(notebook, folder):
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()


def test_a_cell_may_be_left_filled_given_up_or_typed(copy):
    start, blank, use = nbformat.read(copy, as_version=4).cells
    filled = blank.source.replace("#lk.fill", "lk.fill")
    given_up = filled.replace("\n\n", "\ndef double(x:\n")
    typed = blank.source.replace("\n\n", "\ndouble = lambda x: 0\n")
    sources = [start.source, blank.source, use.source, filled, given_up, typed, use.source]
    notebook = v4.new_notebook(cells=list(map(v4.new_code_cell, sources)))
    run(notebook, copy.parent)
    shown = [[o.get("text") or o.data["text/plain"] for o in c.outputs] for c in notebook.cells]
    assert shown == [[], [], ["42\n"], ["8"], ["8"], [], ["0\n"]]


@pytest.mark.parametrize("lesson", sorted(p.name[:2] for p in ROOT.glob("notebooks/*.ipynb")))
def test_every_live_copy_runs_and_its_links_lead_somewhere(lesson, tmp_path, require_lesson_data):
    require_lesson_data(lesson)
    for part in ("notebooks", "exercises", "solutions", "docs"):
        shutil.copytree(ROOT / part, tmp_path / part)
    path = write_live_copy(tmp_path, lesson)
    notebook = nbformat.read(path, as_version=4)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    targets = re.findall(r"""(?:\]\(|src=")(?!http|#)([^)#"]+)""", prose)
    assert targets
    assert [target for target in targets if not (path.parent / target).exists()] == []

    blanks = by_hand_cells(notebook)
    for cell in blanks[::2]:
        cell.source = cell.source.replace("#lk.fill", "lk.fill")
    # The rest of the lesson is run by its own test.
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    notebook.cells = code[: code.index(blanks[-1]) + 2]
    run(notebook, path.parent)
    outputs = [output for cell in notebook.cells for output in cell.outputs]
    assert [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"] == []
    assert [cell.outputs for cell in blanks[1::2]] == [[]] * (len(blanks) // 2)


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
