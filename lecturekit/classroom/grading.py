"""Run a class's exercise notebooks, and make one table of students by exercises."""

import re
from collections import defaultdict
from pathlib import Path

import nbformat
import pandas as pd

from lecturekit.classroom.exercises import exercises_of
from lecturekit.classroom.folders import original_course
from lecturekit.classroom.scoreboard import WORST_TO_BEST
from lecturekit.classroom.submission import Outcome, run_submission
from lecturekit.progress import progress

NOT_EXERCISES = {"notebooks", "solutions", "live", "__MACOSX"}
RANKING = ["not checked", *WORST_TO_BEST]


def grade(folder: Path, *, timeout: float) -> pd.DataFrame:
    """One row per student: the number right, each verdict, and notes. Runs the students' code."""
    handed_in = submissions(folder)
    work = [(student, path) for student, paths in handed_in.items() for path in paths]
    if not work:
        raise FileNotFoundError(f"There are no exercise notebooks (.ipynb) in {folder}.")
    marks: dict[str, dict[str, str]] = {student: {} for student in handed_in}
    notes = {student: [] if paths else ["no notebook"] for student, paths in handed_in.items()}
    for student, path in progress(work, len(work), "notebooks"):
        verdicts, problems = _mark(path, timeout)
        notes[student] += [f"{path.name}: {problem}" for problem in problems]
        # Of two copies of a notebook, the better counts.
        for id, verdict in verdicts.items():
            marks[student][id] = max(marks[student].get(id, verdict), verdict, key=RANKING.index)

    lessons = sorted({id[:2] for verdicts in marks.values() for id in verdicts})
    ids = [id for lesson in lessons for id in exercises_of(lesson)]
    rows = [[verdicts.get(id, "not checked") for id in ids] for verdicts in marks.values()]
    table = pd.DataFrame(rows, index=pd.Index(list(marks), name="student"), columns=ids)
    table.insert(0, "right", [row.count("right") for row in rows])
    return table.assign(notes=["; ".join(found) for found in notes.values()])


def submissions(folder: Path) -> dict[str, list[Path]]:
    """Each student's notebooks. A subfolder, or a file's name less the lesson's, is a student."""
    if not folder.is_dir():
        raise FileNotFoundError(f"There is no folder {folder}.")
    titles = "|".join(path.stem for path in original_course().glob("exercises/*.ipynb"))
    found: dict[str, list[Path]] = defaultdict(list)
    for entry in sorted(folder.iterdir()):
        if entry.is_dir() and _is_handed_in(entry.relative_to(folder)):
            paths = sorted(entry.rglob("*.ipynb"))
            found[entry.name] += [p for p in paths if _is_handed_in(p.relative_to(entry))]
        elif entry.suffix == ".ipynb" and not entry.name.startswith("."):
            student = re.sub(rf"[ _-]+({titles})$|^({titles})[ _-]+", "", entry.stem)
            found[student].append(entry)
    return found


def _is_handed_in(path: Path) -> bool:
    return not any(part.startswith(".") or part in NOT_EXERCISES for part in path.parts)


def _mark(path: Path, timeout: float) -> Outcome:
    try:
        code = "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells)
    except Exception:  # a damaged file can fail in any way
        return Outcome({}, ["not a readable notebook"])
    ids = re.findall(r"""check\(\s*["'](\d\d\.\d+)""", code)
    verdicts, problems = run_submission(path, timeout)
    if not ids and not verdicts:
        problems.append("no call of lk.check")
    return Outcome(dict.fromkeys(ids, "not checked") | verdicts, problems)
