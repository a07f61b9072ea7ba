"""Run one handed-in notebook in a process of its own, and collect the verdicts of its checks."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil


class Outcome(NamedTuple):
    """The last verdict of each check that ran, and what went wrong."""

    verdicts: dict[str, str]
    problems: list[str]


def run_submission(notebook: Path, timeout: float) -> Outcome:
    """Run all cells in an empty folder. Checks that ran before a crash or the limit count."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        log, workplace = Path(temporary, "log"), Path(temporary, "work")
        log.touch()
        workplace.mkdir()
        process = psutil.Popen(
            [sys.executable, "-m", __name__, str(notebook.resolve()), str(log)],
            cwd=workplace,
            env=os.environ | {"MPLBACKEND": "agg", "IPYTHONDIR": temporary},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        stopped = _supervise(process, timeout)
        # Whatever follows the last newline was cut off in the middle.
        events = [json.loads(line) for line in log.read_text().split("\n")[:-1]]
    errors = [event["error"] for event in events if "error" in event]
    if not stopped and {"finished": True} not in events:
        stopped = "Python stopped before the last cell"
    verdicts = {event["id"]: event["status"] for event in events if "id" in event}
    return Outcome(verdicts, errors[:1] + ([stopped] if stopped else []))


def _supervise(process: psutil.Popen, timeout: float) -> str:
    """Wait for the process, and end it and all that it started. Say why, if it was cut short."""
    deadline, family = time.monotonic() + timeout, {process}
    memory_limit = psutil.virtual_memory().available / 2
    try:
        while process.poll() is None:
            if time.monotonic() > deadline:
                return f"stopped after {timeout:g} s"
            with suppress(psutil.Error):
                running = [process, *process.children(recursive=True)]
                family.update(running)
                if sum(member.memory_info().rss for member in running) > memory_limit:
                    return f"stopped at {memory_limit / 1e9:.1f} GB of memory"
            time.sleep(0.1)
        return ""
    finally:
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        process.wait()


def _run_cells(notebook: Path, log: Path) -> None:
    """The work of the other process."""
    import nbformat
    from IPython.core.interactiveshell import InteractiveShell

    import lecturekit
    from lecturekit.classroom.feedback import Verdict, check

    def record(**event: Any) -> None:
        with log.open("a") as file:
            print(json.dumps(event), file=file)

    def recorded_check(exercise: str, answer: Any, *, rng: Any = None) -> Verdict:
        verdict = check(exercise, answer, rng=0)  # the same inputs for the whole class
        record(id=verdict.exercise, status=verdict.status)
        return verdict

    class Shell(InteractiveShell):
        def enable_gui(self, gui: Any = None) -> None:
            """Let ``%matplotlib inline`` pass."""

    lecturekit.check = recorded_check
    shell = Shell.instance()
    for number, cell in enumerate(nbformat.read(notebook, as_version=4).cells, 1):
        if cell.cell_type == "code":
            result = shell.run_cell(cell.source)
            if (error := result.error_before_exec or result.error_in_exec) is not None:
                record(error=f"{type(error).__name__} in cell {number}")
    record(finished=True)


if __name__ == "__main__":
    _run_cells(Path(sys.argv[1]), Path(sys.argv[2]))
    os._exit(0)  # without waiting for threads that the notebook left running
