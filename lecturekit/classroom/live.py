"""A copy of a lesson for live coding, and the call that fills in one of its cells."""

from itertools import takewhile
from pathlib import Path

import nbformat

from lecturekit.classroom.folders import course_folder, lesson_path
from lecturekit.inputs import check_count

__all__ = ["fill"]


def by_hand_cells(notebook: nbformat.NotebookNode) -> list[nbformat.NotebookNode]:
    return [cell for cell in notebook.cells if "by-hand" in cell.metadata.get("tags", [])]


def write_live_copy(course: Path, lesson: str, *, overwrite: bool = False) -> Path:
    """Write the lesson to ``live/``, without outputs and with prompts for its by-hand cells."""
    source = lesson_path(course, lesson)
    notebook = nbformat.read(source, as_version=4)
    if not by_hand_cells(notebook):
        raise ValueError(f"{source.name} has no cells tagged by-hand. Teach it as it is.")
    for number, cell in enumerate(by_hand_cells(notebook), 1):
        prompt = takewhile(lambda line: line.startswith("#"), cell.source.splitlines())
        shortcut = f'# lk.fill("{source.name[:2]}", {number})  # short of time? Run this line.'
        cell.source = "\n".join([*prompt, "", "", shortcut])
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None

    path, content = course / "live" / source.name, nbformat.writes(notebook).encode()
    if path.exists() and path.read_bytes() != content and not overwrite:
        raise FileExistsError(f"{path} holds other work. Rename it, or add --overwrite.")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    return path


def fill(lesson: str | int, cell: int) -> None:
    """In a live-coding copy, replace the current cell by the lesson's code, and run that.

    Parameters
    ----------
    lesson : str or int
        The lesson, such as ``"08"``.
    cell : int
        Which of its by-hand cells, from 1. Each blanked cell holds its own call as a comment.
    """
    from IPython import get_ipython

    if (shell := get_ipython()) is None:
        raise RuntimeError("lk.fill works in a notebook. Make one with: lecturekit live NN")
    cells = by_hand_cells(nbformat.read(lesson_path(course_folder(), lesson), as_version=4))
    check_count(cell, "cell", 1, len(cells), f"The lesson has {len(cells)} by-hand cells.")
    shell.set_next_input(cells[cell - 1].source, replace=True)
    shell.run_cell(cells[cell - 1].source)
