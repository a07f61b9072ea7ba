"""Whose each handed-in file is, in a folder or a zip as Canvas, Moodle or a person arranges it."""

import os
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize
from zipfile import ZipFile

from lecturekit.classroom.folders import original_course

MOST_BYTES = 10**9  # in one zip, once it is unpacked
MOST_ZIPS_DEEP = 3
NAME_IS_UTF8 = 0x800
LITTER = (".*", "__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")

TITLES = "|".join(
    path.stem.replace("_", "[ _-]") for path in original_course().glob("notebooks/[0-9][0-9]_*")
)
# Each pattern gives a name, an id, and the file's name as the student had it.
# Moodle: Student A_21_assignsubmission_file, as a folder or before _NAME_OF_FILE.
MOODLE = re.compile(r"(.+?)(?:_(\d+))?_assignsubmission_[a-z]+_?(.*)")
# Canvas: studenta_LATE_11_701_NAME_OF_FILE, with anon_x1Y2z in place of a name and id if hidden.
CANVAS = re.compile(
    r"(?:LATE_)?([^A-Z .-]+?)_(?:LATE_)?((?<=anon_)[^\W_]+|[1-9]\d*)_"
    rf"(?:(?!{TITLES})[1-9]\d*_|(?=text\.html|link\.html))(.+)"
)
COPY_MARK = re.compile(r"^Copy of |(?: ?\(\d\)|[ -]+[Cc]opy ?\d*)+$")
VERSION = re.compile(r"(?:-\d|[ _-]+(?:v\d+|final|new|old))$", re.IGNORECASE)


class Student(NamedTuple):
    """A name, and the platform's id that tells namesakes apart."""

    name: str
    id: str = ""


NOBODY = Student("(no student)")


def unpack(source: Path, target: Path, depth: int = 0) -> None:
    """Copy a folder or zip to ``target``, with a folder in place of each zip that can be read."""
    if source.is_dir():
        target.mkdir()
        for path in source.iterdir():
            if not any(map(path.match, LITTER)):
                readable = normalize("NFC", os.fsencode(path.name).decode(errors="replace"))
                unpack(path, target / readable, depth)
    elif source.suffix.lower() == ".zip" and depth < MOST_ZIPS_DEEP:
        raw = target.with_name(f".{target.name}")
        if _extracted(source, raw):
            unpack(raw, target, depth + 1)
        else:
            target.touch()
        shutil.rmtree(raw, ignore_errors=True)
    elif source.is_file():
        shutil.copyfile(source, target)
    else:
        target.touch()  # a broken link is still named in a note


def _extracted(source: Path, target: Path) -> bool:
    try:
        with ZipFile(source) as archive:
            for member in archive.infolist():
                if not member.flag_bits & NAME_IS_UTF8:  # many programs write it without saying so
                    member.filename = member.filename.encode("cp437").decode(errors="replace")
            if sum(member.file_size for member in archive.infolist()) <= MOST_BYTES:
                archive.extractall(target, archive.infolist())
    except Exception:  # a damaged or encrypted zip can fail in many ways
        return False
    return target.is_dir()


def is_notebook(path: Path) -> bool:
    """By its name or, since browsers and mail programs rename notebooks, by how it begins."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = re.match(rb'\W*"(cells|nbformat)"\s*:', file.read(50))
    return path.suffix.lower() == ".ipynb" or bool(start)


def hand_ins(folder: Path) -> dict[Student, dict[Path, Path]]:
    """Each student's files in an unpacked folder, with the relative path that the student used."""
    found: dict[Student, dict[Path, Path]] = defaultdict(dict)
    for student, entry, own_name in _entries(folder):
        files = found[student]
        if entry.is_file():
            files[entry] = Path(own_name)
        files |= {p: p.relative_to(entry) for p in sorted(entry.rglob("*")) if p.is_file()}
    return dict(sorted(found.items(), key=lambda item: (item[0] == NOBODY, item[0].name.lower())))


def _entries(folder: Path) -> Iterator[tuple[Student, Path, str]]:
    """Each file or folder that is one student's, looking through those that hold several."""
    entries = sorted(folder.iterdir())
    look_inside = _are_groups([entry for entry in entries if _lessons_in(entry)])
    names = {_name(entry) for entry in entries if entry.is_dir() or is_notebook(entry)}
    for entry in entries:
        if named := _platform_name(entry):
            # Canvas calls a second upload helpers-1.py, which the notebook could not import.
            own_name = re.sub(r"-\d+\.py$", ".py", named[3] or entry.name)
            yield Student(named[1], named[2] or ""), entry, own_name
        elif entry.is_dir() and (_is_export(entry) or (look_inside and _lessons_in(entry))):
            yield from _entries(entry)
        elif (name := _name(entry)) in names or re.search(TITLES, entry.name, re.IGNORECASE):
            yield Student(name or entry.name), entry, entry.name
        elif owner := max((n for n in names if name.startswith(f"{n}_")), key=len, default=""):
            yield Student(owner), entry, entry.name[len(owner) + 1 :]
        else:
            yield NOBODY, entry, entry.name


def _platform_name(entry: Path) -> re.Match[str] | None:
    return MOODLE.fullmatch(entry.name) or CANVAS.fullmatch(entry.name)


def _is_export(folder: Path) -> bool:
    """Whether a platform named what is in a folder. A data file could fit Canvas's pattern."""
    return any(
        MOODLE.fullmatch(path.name) or (CANVAS.fullmatch(path.name) and _lessons_in(path))
        for path in folder.rglob("*")
    )


def _are_groups(entries: list[Path]) -> bool:
    """Whether these are folders of students, such as weeks or sections, and not students."""
    if not entries or not all(entry.is_dir() for entry in entries):
        return False
    groups, seen = 0, Counter[tuple[str, str]]()
    for entry in entries:
        inside = [path for path in entry.iterdir() if _lessons_in(path)]
        if not all(map(_name, inside)):  # a plain 08_jackstraw.ipynb is this folder's own
            return False
        # One student does a lesson once, so the same lesson under two names means two students.
        work = {(lesson, _name(path)) for path in inside for lesson in _lessons_in(path)}
        times = Counter(lesson for lesson, _ in work)
        groups += max(times.values()) > 1 or _are_groups(inside)
        seen.update(work)
    # Names that recur from folder to folder, such as "draft", are not those of students.
    recurring = sum(folders > 1 for folders in seen.values())
    return 2 * groups >= len(entries) and 2 * recurring < len(seen)


def _lessons_in(entry: Path) -> set[str]:
    """The lessons that an entry's notebooks belong to, by their names or else their checks."""
    lessons = set()
    for path in filter(is_notebook, [entry, *entry.rglob("*")]):
        text = path.read_text(encoding="utf-8", errors="replace")
        by_name = [title[:2] for title in re.findall(TITLES, path.name, re.IGNORECASE)]
        lessons.update(by_name or re.findall(r"check\(\W+(\d\d)\.\d", text) or ["unknown"])
    return lessons


def _name(entry: Path) -> str:
    """What is left of a name without its endings, the marks of a copy, and the lesson's title."""
    stem = entry.name
    if entry.is_file() or entry.suffix.lower() == ".zip":
        stem = COPY_MARK.sub("", re.sub(r"(\.ipynb)?\.\w+$", "", stem, flags=re.IGNORECASE))
    before, *after = re.split(TITLES, stem, flags=re.IGNORECASE)
    words = [word.strip(" _-") for word in (before, *(VERSION.sub("", rest) for rest in after))]
    name = "_".join(filter(None, words))
    return "" if name in ("notebooks", "exercises", "solutions", "live") else name
