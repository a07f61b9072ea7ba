"""Put the course in a folder, never overwriting a student's work, and open it."""

import json
import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from lecturekit.classroom.folders import lesson_path

PARTS = ("notebooks", "exercises", "solutions", "docs")
RECORD = ".lecturekit.json"
LINK_TO_SOLUTIONS = re.compile(rb"\[([^][]*)\]\((?:\.\./)+solutions\b[^)]*\)")


class Copied(NamedTuple):
    """The files written, and those that have a new version but hold the student's changes."""

    written: list[str]
    held_back: list[str]


def copy_course(source: Path, folder: Path, *, solutions: bool | None = None) -> Copied:
    """Write each file that is missing, or outdated and still exactly as we last wrote it.

    ``solutions=None`` repeats the last choice made for this folder, or includes them.
    """
    copied = Copied([], [])
    if folder.resolve() == source.resolve():
        if solutions is False:
            raise ValueError("This is the course's own folder. Name another for --no-solutions.")
        return copied
    record = _read_record(folder)
    record["solutions"] = record["solutions"] if solutions is None else solutions
    for name, content in _files(source, record["solutions"]):
        new, last_written = sha256(content).hexdigest(), record["files"].get(name)
        path = folder / name
        present = sha256(path.read_bytes()).hexdigest() if path.exists() else None
        if present not in (None, new, last_written):
            if new != last_written:
                copied.held_back.append(name)
            continue
        if present != new:
            _write_whole(path, content)
            copied.written.append(name)
        record["files"][name] = new
    if record != _read_record(folder):
        _write_whole(folder / RECORD, json.dumps(record, indent=1).encode())
    return copied


def _files(source: Path, solutions: bool) -> Iterator[tuple[str, bytes]]:
    for part in (part for part in PARTS if solutions or part != "solutions"):
        for path in sorted((source / part).rglob("*")):
            name = path.relative_to(source).as_posix()
            if path.is_file() and "/." not in name and path.suffix not in (".py", ".pyc"):
                content = path.read_bytes()
                if not solutions and path.suffix in (".ipynb", ".md"):
                    content = LINK_TO_SOLUTIONS.sub(rb"\1 (ask your instructor)", content)
                yield name, content


def _read_record(folder: Path) -> dict[str, Any]:
    """What we last wrote. Without a record, every file that differs counts as the student's."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        return {"solutions": bool(record["solutions"]), "files": dict(record["files"])}
    except (OSError, ValueError, KeyError, TypeError):
        return {"solutions": True, "files": {}}


def _write_whole(path: Path, content: bytes) -> None:
    # Half a file, left by an interruption, would pass for the student's work ever after.
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content)
    draft.replace(path)


def open_lab(folder: Path, options: Sequence[str] = ()) -> None:
    """Run JupyterLab on the folder, at the first lesson, until it is stopped."""
    from jupyterlab.labapp import LabApp

    first = lesson_path(folder, "00").relative_to(folder).as_posix()
    root = f"--ServerApp.root_dir={folder.resolve()}"
    LabApp.launch_instance([root, f"--LabApp.default_url=/lab/tree/{first}", *options])
