"""Where the course is: the original, and the folder that someone works in."""

from pathlib import Path

DEFAULT_FOLDER = Path("lecturekit-course")


def original_course() -> Path:
    """The course that an installed wheel carries, or else the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "course" if (package / "course").is_dir() else package.parent


def course_folder(folder: str | Path | None = None) -> Path:
    """The given course folder, or by default the one that we are in or just above."""
    here = Path(folder or ".").expanduser().resolve()
    for candidate in [here] if folder else [here, *here.parents, here / DEFAULT_FOLDER]:
        if any(candidate.glob("notebooks/[0-9][0-9]_*.ipynb")):
            return candidate
    raise FileNotFoundError(
        f"There is no course in {here}. Go to its folder, or make one with: lecturekit lab"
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
