"""Which exercises are done, by the checks' own notes and by the saved notebooks."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lecturekit.classroom.exercises import exercises_of, lessons_with
from lecturekit.classroom.folders import course_folder
from lecturekit.summary import Summarised, Summary

__all__ = ["status"]

WORST_TO_BEST = ["not attempted", "wrong", "right"]
VERDICT = re.compile(rf"^Exercise (\d\d\.\d+): ({'|'.join(WORST_TO_BEST)})\.", re.MULTILINE)
# Outputs alone would not do: a check that is run alone after a restart replaces its verdict with
# a NameError.
NOTES = Path("exercises", ".progress")


@dataclass(frozen=True, repr=False)
class Scoreboard(Summarised):
    """The latest verdict on each exercise, by id, and the notebooks that could not be read."""

    verdicts: dict[str, str]
    unreadable: list[str]

    def _summary(self) -> Summary:
        lessons = sorted({id[:2] for id in self.verdicts})
        done = list(self.verdicts.values()).count("right")
        notes = [f"{name} could not be read." for name in self.unreadable]
        return Summary(
            f"{done} of {len(self.verdicts)} exercises done",
            {f"Lesson {lesson}": self._line(lesson) for lesson in lessons},
            [*notes, "An exercise counts once you have run its check in the exercises folder."],
        )

    def _line(self, lesson: str) -> str:
        parts = []
        for verdict, label in zip(WORST_TO_BEST, ["to do", "try again", "done"], strict=True):
            ids = [
                id for id, found in self.verdicts.items() if (id[:2], found) == (lesson, verdict)
            ]
            parts += [f"{label} {', '.join(ids)}"] if ids else []
        return "; ".join(reversed(parts))


def status(folder: str | Path | None = None) -> Scoreboard:
    """Show which exercises you have done. Restarting Python loses none of them.

    Parameters
    ----------
    folder : path, optional
        The course folder. By default, the one that you are working in.
    """
    return _scoreboard(course_folder(folder), lessons_with("checks.py"))


def note_progress(id: str, verdict: str) -> str:
    """If we work in a course's exercises, note a verdict and say how far its lesson has come."""
    with suppress(OSError):  # no course here, or one that is read-only
        course = course_folder()
        if Path.cwd().samefile(course / "exercises"):
            _note(course, {id: verdict})
            verdicts = _scoreboard(course, [id[:2]]).verdicts | {id: verdict}
            done = list(verdicts.values()).count("right")
            return f"{done} of {len(verdicts)} done in this lesson. lk.status() shows all lessons."
    return ""


def keep_saved_progress(course: Path) -> None:
    """Note the finished exercises that only saved notebooks know of, before a rerun wipes them."""
    with suppress(OSError):
        verdicts, noted = status(course).verdicts, _noted_verdicts(course)
        _note(course, {id: "right" for id in verdicts.keys() - noted if verdicts[id] == "right"})


def _note(course: Path, verdicts: dict[str, str]) -> None:
    # Appending is safe when several notebooks are open. The last line on an exercise counts.
    for id, verdict in verdicts.items():
        with (course / NOTES).open("a", encoding="utf-8") as notes:
            print(f"Exercise {id}: {verdict}.", file=notes)


def _noted_verdicts(course: Path) -> dict[str, str]:
    path = course / NOTES
    return dict(VERDICT.findall(path.read_text("utf-8", "replace"))) if path.exists() else {}


def _scoreboard(course: Path, lessons: list[str]) -> Scoreboard:
    ids = [id for lesson in lessons for id in exercises_of(lesson)]
    noted = _noted_verdicts(course)
    board = Scoreboard({id: noted.get(id, "not attempted") for id in ids}, [])
    for path in sorted(course.glob("exercises/*.ipynb")):
        try:
            saved = _saved_verdicts(path)
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            board.unreadable.append(path.name)
            continue
        # Of the notes and each copy of a notebook, the best counts.
        for id in saved.keys() & board.verdicts.keys():
            board.verdicts[id] = max(board.verdicts[id], saved[id], key=WORST_TO_BEST.index)
    return board


def _saved_verdicts(path: Path) -> dict[str, str]:
    outputs = [
        output
        for cell in json.loads(path.read_bytes())["cells"]
        for output in cell.get("outputs", [])
    ]
    texts = [out.get("text") or out.get("data", {}).get("text/plain", "") for out in outputs]
    return dict(VERDICT.findall("\n".join(map("".join, texts))))
