"""Run a class's exercise notebooks, and make one table of students by exercises."""

import re
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import pandas as pd

from lecturekit.classroom.exercises import exercises_of
from lecturekit.classroom.handins import MOST_BYTES, NOBODY, hand_ins, is_notebook, unpack
from lecturekit.classroom.scoreboard import WORST_TO_BEST
from lecturekit.classroom.submission import Outcome, run_submission
from lecturekit.rounds import progress

RANKING = ["not checked", *WORST_TO_BEST]
CHECK = re.compile(r"""check\(\s*["'](\d\d\.\d+)["'],\s*(\.\.\.)?""")


def grade(source: Path, *, timeout: float, output: Path | None = None) -> pd.DataFrame:
    """One row per student: the number right, each verdict, and notes. Runs the students' code.

    ``source`` is a folder or a zip. A table of grades in it, or ``output``, is no one's work.
    """
    if not source.exists():
        raise FileNotFoundError(f"There is no folder or zip {source}.")
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary, "class")
        unpack(source, folder)
        if folder.is_file():
            raise ValueError(f"{source} is not a folder, or a zip that can be read.")
        if not any(map(is_notebook, folder.rglob("*"))):
            raise FileNotFoundError(f"There are no exercise notebooks (.ipynb) in {source}.")
        for table in {"grades.xlsx", output.name if output else "grades.xlsx"}:
            (folder / table).unlink(missing_ok=True)
        students = hand_ins(folder)
        shared = students.get(NOBODY, {})
        outcomes = [
            _mark_student(files, shared, timeout)
            for files in progress(students.values(), len(students), "students")
        ]

    namesakes = Counter(student.name for student in students)
    names = [f"{name} ({id})" if id and namesakes[name] > 1 else name for name, id in students]
    lessons = sorted({id[:2] for outcome in outcomes for id in outcome.verdicts})
    ids = [id for lesson in lessons for id in exercises_of(lesson)]
    rows = [[outcome.verdicts.get(id, "not checked") for id in ids] for outcome in outcomes]
    marks = pd.DataFrame(rows, index=pd.Index(names, name="student"), columns=ids)
    marks.insert(0, "right", [row.count("right") for row in rows])
    return marks.assign(notes=["; ".join(outcome.problems) for outcome in outcomes])


def _mark_student(files: dict[Path, Path], shared: dict[Path, Path], timeout: float) -> Outcome:
    """The best verdicts in a student's notebooks, and a note on each file that gave none."""
    best: dict[str, str] = {}
    sources: dict[str, str] = {}
    notes = []
    notebooks = list(filter(is_notebook, files))
    for path in notebooks:
        # Of two files with one name, the one beside this notebook is copied last.
        ordered = dict(sorted(files.items(), key=lambda item: item[0].parent == path.parent))
        verdicts, problems = _mark_notebook(path, shared | ordered, timeout)
        name = files[path].as_posix()
        for earlier in sorted({sources[id] for id in verdicts if id in sources}):
            problems.append(f"repeats exercises of {earlier}, and the better verdict counts")
        for id, verdict in verdicts.items():
            best[id] = max(best.get(id, verdict), verdict, key=RANKING.index)
            sources.setdefault(id, name)
        notes += [f"{name}: {', '.join(problems)}"] if problems else []
    if not notebooks:
        notes.append("no notebook")
    if others := _names_of([place for path, place in files.items() if path not in notebooks]):
        notes.append(f"not graded: {others}")
    return Outcome(best, notes)


def _names_of(places: list[Path]) -> str:
    """The files by name, or for a crowded folder, such as the course's docs, only its own."""
    crowd = Counter(place.parts[0] for place in places)
    names = (f"{p.parts[0]}/" if crowd[p.parts[0]] > 5 else p.as_posix() for p in places)
    unread = f" (damaged, locked or over {MOST_BYTES / 1e9:g} GB)"
    return ", ".join(name + unread * name.endswith(".zip") for name in dict.fromkeys(names))


def _mark_notebook(path: Path, files: dict[Path, Path], timeout: float) -> Outcome:
    try:
        cells = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4).cells
        title = cells[0].source if cells else ""
        code = {k: cell.source for k, cell in enumerate(cells, 1) if cell.cell_type == "code"}
        text = "\n".join(code.values())
    except Exception:  # a damaged file can fail in any way
        return Outcome({}, ["not a readable notebook"])
    checks = CHECK.findall(text)
    if "lk.quiz(" in text and all(blank for _, blank in checks):
        return Outcome({}, ["a lesson, not its exercises"])
    if title.startswith("# Solutions") and path.parent.name == "solutions":
        return Outcome({}, ["the course's solutions, not graded"])
    try:
        verdicts, problems = run_submission(code, files, files[path].parent, timeout)
    except (OSError, RuntimeError) as error:  # the rest of the class must not lose their marks
        verdicts, problems = {}, [f"could not be run ({error})"]
    if not checks and not verdicts:
        problems.append("no call of lk.check")
    return Outcome({id: "not checked" for id, _ in checks} | verdicts, problems)
