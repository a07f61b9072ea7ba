"""Put the course in a folder, never overwriting a student's work, and open it."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple

from lecturekit.classroom.folders import PARTS, RECORD, is_course, lesson_path

FOR_INSTRUCTORS = ("solutions/", "docs/instructors.md")
LINK_FOR_INSTRUCTORS = re.compile(rb"\[([^][]*)\]\([./a-z]*\b(?:solutions|instructors)\b[^)]*\)")
NOT_COURSE = re.compile(r"/\.|/__pycache__/|^docs/conf\.py$")


class Copied(NamedTuple):
    """The files written, and those that have a new version but hold the student's changes."""

    written: list[str]
    held_back: list[str]


@dataclass
class Record:
    """A folder's memory: its choice, our files as we last wrote them, and the work brought in."""

    solutions: bool
    files: dict[str, str] = field(default_factory=dict)
    brought: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> "Record":
        try:
            saved = json.loads((folder / RECORD).read_bytes())
            return cls(saved["solutions"], dict(saved["files"]), dict(saved.get("brought", {})))
        except (OSError, ValueError, KeyError, TypeError):
            # Every file that differs now counts as the student's, and absent solutions stay out.
            return cls(solutions=(folder / "solutions").is_dir() or not is_course(folder))

    def write(self, folder: Path) -> None:
        _write_whole(folder / RECORD, json.dumps(asdict(self), indent=1).encode())


def copy_course(source: Path, folder: Path, *, solutions: bool | None = None) -> Copied:
    """Write each file that is missing, or outdated and still exactly as we last wrote it.

    ``solutions=None`` repeats the last choice made for this folder, or includes them.
    """
    copied = Copied([], [])
    if folder.resolve() == source.resolve():
        if solutions is False:
            raise ValueError("This is the course's own folder. Name another for --no-solutions.")
        return copied
    record = Record.read(folder)
    record.solutions = record.solutions if solutions is None else solutions
    record.write(folder)  # first, so that the choice outlives an interruption
    for name, content in _files(source, record.solutions):
        new, last_written = sha256(content).hexdigest(), record.files.get(name)
        present, brought = _digest(folder / name), record.brought.get(name, [])
        if present not in (None, new, last_written) or present in brought:
            if new not in (present, last_written, *brought):
                copied.held_back.append(name)
            continue
        if present != new:
            _write_whole(folder / name, content)
            copied.written.append(name)
        record.files[name] = new
    record.write(folder)
    return copied


def bring_work(work: Iterable[tuple[str, bytes]], folder: Path) -> list[str]:
    """Write each piece of work once, beside any other work of its name. Give the names used."""
    record, names = Record.read(folder), []
    for name, content in work:
        digest, brought = sha256(content).hexdigest(), record.brought.setdefault(name, [])
        if digest in brought:
            continue
        path, present = folder / name, _digest(folder / name)
        if present in brought or present not in (None, digest, record.files.get(name)):
            others = (path.with_stem(f"{path.stem}-Copy{number}") for number in count(1))
            path = next(other for other in others if _digest(other) in (None, digest))
        _write_whole(path, content)
        brought.append(digest)
        names.append(path.relative_to(folder).as_posix())
    record.write(folder)
    return names


def _files(source: Path, solutions: bool) -> Iterator[tuple[str, bytes]]:
    for path in (path for part in PARTS for path in sorted((source / part).rglob("*"))):
        name = path.relative_to(source).as_posix()
        withheld = not solutions and name.startswith(FOR_INSTRUCTORS)
        if path.is_file() and not withheld and not NOT_COURSE.search(name):
            content = path.read_bytes()
            if not solutions and path.suffix in (".ipynb", ".md"):
                content = LINK_FOR_INSTRUCTORS.sub(rb"\1 (ask your instructor)", content)
            yield name, content


def _digest(path: Path) -> str | None:
    return sha256(path.read_bytes()).hexdigest() if path.exists() else None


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
