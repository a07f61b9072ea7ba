"""A copy of a lesson for live coding, and the call that fills in one of its cells."""

import re
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

import nbformat

from lecturekit.classroom.folders import course_folder, lesson_path
from lecturekit.inputs import check_count

__all__ = ["fill"]

SHORTCUT = re.compile(r'(#?) *(lk\.fill\("(\d+)", (\d+)\))')
LINK = re.compile(r"""(\]\(|src=["'])([^)"'#\s]+)""")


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
        # No space follows the #, since Python would take it for an indent once the # is gone.
        shortcut = f'#lk.fill("{source.name[:2]}", {number})  # short of time? Remove the first #.'
        cell.source = "\n".join([*prompt, "", "", shortcut])
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in code:
        cell.outputs, cell.execution_count = [], None
    code[0].source = f"%load_ext {__name__}\n{code[0].source}"
    for cell in (cell for cell in notebook.cells if cell.cell_type == "markdown"):
        cell.source = LINK.sub(partial(_from_live, source.parent), cell.source)

    path, content = course / "live" / source.name, nbformat.writes(notebook).encode()
    if path.exists() and path.read_bytes() != content and not overwrite:
        raise FileExistsError(f"{path} holds other work. Rename it, or add --overwrite.")
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    return path


def _from_live(lessons: Path, link: re.Match[str]) -> str:
    """A link to something beside the lesson, as it must read one folder away."""
    beside = not link[2].startswith(("..", "/")) and ":" not in link[2]
    return (
        f"{link[1]}../notebooks/{link[2]}" if beside and (lessons / link[2]).exists() else link[0]
    )


def load_ipython_extension(shell: Any) -> None:
    """What the ``%load_ext`` at the top of a live copy does."""
    shell.input_transformers_cleanup.append(_complete)


def _complete(lines: list[str]) -> list[str]:
    """Make a blanked cell safe to run, whether it is untouched or was given up half typed."""
    shortcut = next(filter(None, map(SHORTCUT.match, lines)), None)
    if shortcut is None:
        return lines
    commented, call, lesson, cell = shortcut.groups()
    if not commented:
        return [f"{call}\n"]
    if all(line.startswith("#") or line.isspace() for line in lines):
        # The later cells need what this one defines, so the lesson's code runs unseen.
        return f"%%capture\n{_code_of(lesson, int(cell))}\n".splitlines(keepends=True)
    return lines


def _code_of(lesson: str | int, cell: int) -> str:
    cells = by_hand_cells(nbformat.read(lesson_path(course_folder(), lesson), as_version=4))
    check_count(cell, "cell", 1, len(cells), f"The lesson has {len(cells)} by-hand cells.")
    return cells[cell - 1].source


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
    code = _code_of(lesson, cell)
    shell.set_next_input(code, replace=True)
    shell.run_cell(code)
