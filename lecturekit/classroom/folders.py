"""Where the course is: the original, and the folder that someone works in."""

from pathlib import Path

DEFAULT_FOLDER = Path("lecturekit-course")
PARTS = ("notebooks", "exercises", "solutions", "docs")
RECORD = ".lecturekit.json"


def original_course() -> Path:
    """The course that an installed wheel carries, or else the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "course" if (package / "course").is_dir() else package.parent


def is_course(folder: Path) -> bool:
    """Whether the folder is this course, and not just any project with numbered notebooks."""
    return (folder / RECORD).is_file() or (folder / "notebooks/00_start_here.ipynb").is_file()


def is_clone(folder: Path) -> bool:
    """Whether the folder is a copy of the repository. Its owner works in a copy inside it."""
    return is_course(folder) and (folder / "course.py").is_file()


def course_folder(folder: str | Path | None = None) -> Path:
    """The given course folder. By default, the one that we are in, or just above, or came from."""
    here = Path(folder or ".").expanduser().resolve()
    candidates = [here] if folder else [here, *here.parents, here / DEFAULT_FOLDER]
    if is_clone(here) and not folder:
        candidates.insert(0, here / DEFAULT_FOLDER)
    if is_clone(original := original_course()) and not folder:
        candidates += [original / DEFAULT_FOLDER, original]
    for candidate in candidates:
        if any(candidate.glob("notebooks/[0-9][0-9]_*.ipynb")):
            return candidate
    raise FileNotFoundError(
        f"There is no course in {here}. Go to its folder, or make one with: lecturekit lab"
    )


def lab_folder(folder: Path | None) -> Path:
    """Where ``lab`` is to put the course, which is never inside another."""
    wanted = (folder or Path()).resolve()
    around = next(filter(is_course, [wanted, *wanted.parents]), None)
    if around is None:
        return folder or DEFAULT_FOLDER
    if folder is None:
        return around / DEFAULT_FOLDER if is_clone(around) else around
    if wanted == around or (is_clone(around) and wanted.relative_to(around).parts[0] not in PARTS):
        return folder
    raise ValueError(
        f"{wanted} is inside the course in {around}. "
        "Name no folder to open that course, or name a folder outside it."
    )


def lesson_path(course: Path, lesson: str | int) -> Path:
    """The notebook of a lesson, such as "08" or 8."""
    number, found = str(lesson).zfill(2), {}
    # The shortest name wins, so that 08_jackstraw-Copy1 does not stand in for the lesson.
    for path in sorted(course.glob("notebooks/[0-9][0-9]_*.ipynb"), key=lambda p: -len(p.name)):
        found[path.name[:2]] = path
    if number not in found:
        raise ValueError(f"There is no lesson {lesson!r}. Choose from {', '.join(sorted(found))}.")
    return found[number]
