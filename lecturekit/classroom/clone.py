"""Find the work that someone has done in a clone of the repository. This only ever reads."""

import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from lecturekit.classroom.folders import PARTS, is_course
from lecturekit.classroom.scoreboard import NOTES

LITTER = re.compile(r"(^|/)(\.(?!progress$)|__pycache__/)")
CONFLICT = b"\n<<<<<<< "
# Jupyter writes this into every notebook that it saves, and the course's own have none.
SAVED_BY_JUPYTER = b'"codemirror_mode"'


def work_in(clone: Path) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file that its owner changed or added, the latest first."""
    for path in _changed_on_disk(clone):
        name = path.relative_to(clone).as_posix()
        if path.is_file() and not LITTER.search(name):
            content = path.read_bytes()
            # A notebook with a conflict cannot be opened, and git still holds the whole version.
            if not (path.suffix == ".ipynb" and CONFLICT in content):
                yield name, content

    # When git refuses to pull over changes, it advises to stash or commit them.
    for stash in _git(clone, "stash", "list", "--format=%H").decode().split():
        yield from _stored(clone, stash, _changed(clone, f"{stash}^", stash))
        untracked = _names(clone, "ls-tree", "-rz", "--name-only", f"{stash}^3", *PARTS)
        yield from _stored(clone, f"{stash}^3", untracked)
    yield from _stored(clone, "HEAD", _changed(clone, "@{upstream}...HEAD"))


def blocks_pull(clone: Path) -> bool:
    """Whether the course's own files have changes that would stop ``git pull``."""
    return bool(_changed(clone, "HEAD"))


def _changed_on_disk(clone: Path) -> Iterator[Path]:
    yield from [clone / NOTES, *sorted(clone.glob("live/**/*"))]  # which git ignores
    if not _git(clone, "ls-files", "course.py"):  # downloaded as a zip, or git is not installed
        notebooks = sorted(path for part in (*PARTS, ".") for path in clone.glob(f"{part}/*.ipynb"))
        yield from (path for path in notebooks if SAVED_BY_JUPYTER in path.read_bytes())
        return
    # Halfway through a pull, the course's new files differ from HEAD too.
    base = "MERGE_HEAD" if _git(clone, "rev-parse", "--verify", "MERGE_HEAD") else "HEAD"
    yield from (clone / name for name in _changed(clone, base))
    for name in _names(clone, "ls-files", "-z", "--others", "--exclude-standard", "--directory"):
        path, top = clone / name, Path(name).parts[0]
        is_environment = (path / "pyvenv.cfg").exists() or (path / "conda-meta").exists()
        if (top in PARTS or top == path.name) and not is_environment and not is_course(path):
            yield from [path, *sorted(path.rglob("*"))]


def _stored(clone: Path, commit: str, names: list[str]) -> Iterator[tuple[str, bytes]]:
    for name in names:
        if CONFLICT not in (content := _git(clone, "show", f"{commit}:./{name}")):
            yield name, content


def _changed(clone: Path, *commits: str) -> list[str]:
    options = ["-z", "--name-only", "--relative", "--diff-filter=d"]
    return _names(clone, "diff", *options, *commits, "--", *PARTS)


def _names(clone: Path, *arguments: str) -> list[str]:
    return os.fsdecode(_git(clone, *arguments)).split("\0")[:-1]


def _git(clone: Path, *arguments: str) -> bytes:
    """What git prints, which is nothing if it is missing or has no answer."""
    try:
        return subprocess.run(["git", *arguments], cwd=clone, capture_output=True).stdout
    except FileNotFoundError:
        return b""
