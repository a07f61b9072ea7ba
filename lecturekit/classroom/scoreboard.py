"""Which exercises are done, read from the checks in the saved notebooks."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from lecturekit.classroom.exercises import exercises_of, lessons_with_exercises
from lecturekit.classroom.folders import course_folder
from lecturekit.summary import Summarised, Summary

__all__ = ["status"]

WORST_TO_BEST = ["not attempted", "wrong", "right"]
VERDICT = re.compile(rf"^Exercise (\d\d\.\d+): ({'|'.join(WORST_TO_BEST)})\.", re.MULTILINE)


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
            [*notes, "An exercise counts once you have run its check and saved the notebook."],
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
    """Show which exercises you have done, as of the last time you saved their notebooks.

    Parameters
    ----------
    folder : path, optional
        The course folder. By default, the one that you are working in.
    """
    ids = [id for lesson in lessons_with_exercises() for id in exercises_of(lesson)]
    board = Scoreboard(dict.fromkeys(ids, "not attempted"), [])
    for path in sorted(course_folder(folder).glob("exercises/*.ipynb")):
        try:
            saved = _saved_verdicts(path)
        except (ValueError, KeyError, TypeError):
            board.unreadable.append(path.name)
            continue
        # Of two copies of a notebook, the better counts.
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
