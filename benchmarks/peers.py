"""Other packages that do the same work, in Python or in R."""

import importlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.timing import ENOUGH_SECONDS, REPEATS, SLOW_SECONDS, Settings, best_time

MISSING_PACKAGE = 3  # The exit status by which the R script reports one.

# The rule of `best_time`, run inside R so that start-up and reading the data are not counted.
R_TIMER = """
.once <- function() {{
  start <- {clock}
  utils::capture.output(invisible(suppressMessages(.call())))
  {clock} - start
}}
.times <- .once()
if (.times <= {slow}) {{
  .times <- c()
  while (length(.times) < {repeats} && sum(.times) < {enough}) .times <- c(.times, .once())
}}
writeLines(format(min(.times), digits = 9), "seconds")
"""
R_WALL_CLOCK = "as.numeric(Sys.time())"
R_CPU_CLOCK = "sum(proc.time()[1:2])"


class Unavailable(Exception):
    """A peer, or something that a case needs, is not on this machine."""


@dataclass(frozen=True)
class PythonPeer:
    """A Python peer: `call` is given the imported `module`, and the import is not timed."""

    name: str
    module: str
    call: Callable[[Any], object]

    def seconds(self, settings: Settings) -> float:
        try:
            module = importlib.import_module(self.module)
        except ImportError as error:
            raise Unavailable(f"no module {error.name or self.module}") from error
        return best_time(lambda: self.call(module), settings)


@dataclass(frozen=True)
class RPeer:
    """An R peer: `code` is timed inside R.

    Each entry of `data` (a number, a string or an array of either) becomes an R variable.
    `packages` are attached, R jackstraw's sources are read if `jackstraw` is true, and `setup`
    is run, all before the clock starts.
    """

    name: str
    code: str
    data: Mapping[str, Any] = field(default_factory=dict)
    packages: Sequence[str] = ()
    setup: str = ""
    jackstraw: bool = False

    def seconds(self, settings: Settings) -> float:
        if self.jackstraw and settings.r_jackstraw is None:
            raise Unavailable("give --r-jackstraw")
        named = os.environ.get("RSCRIPT", "Rscript").split(os.pathsep)
        programs = [found for name in named if (found := shutil.which(name))]
        if not programs:
            raise Unavailable("no Rscript")
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "peer.R").write_text(self._script(folder, settings), encoding="utf-8")
            for program in programs:
                command = [Path(program).absolute(), "peer.R"]
                run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
                if run.returncode == 0:
                    return float((folder / "seconds").read_text())
                if run.returncode != MISSING_PACKAGE:
                    raise RuntimeError(run.stderr.strip()[-300:])
        raise Unavailable(f"no R with {', '.join(self.packages)}")

    def _script(self, folder: Path, settings: Settings) -> str:
        lines = [
            f"if (!suppressMessages(require({package}))) quit(status = {MISSING_PACKAGE})"
            for package in self.packages
        ]
        if self.jackstraw and settings.r_jackstraw is not None:
            sources = sorted(settings.r_jackstraw.resolve().glob("R/*.R"))
            lines += [f'source(r"({path.as_posix()})")' for path in sources]
        lines += [_hand_over(name, value, folder) for name, value in self.data.items()]
        timer = R_TIMER.format(
            clock=R_CPU_CLOCK if settings.cpu_time else R_WALL_CLOCK,
            slow=SLOW_SECONDS,
            repeats=REPEATS,
            enough=ENOUGH_SECONDS,
        )
        return "\n".join([*lines, self.setup, ".call <- function() {", self.code, "}", timer])


def _hand_over(name: str, value: Any, folder: Path) -> str:
    """Write `value` into `folder`, and return the R code that reads it back."""
    array = np.asarray(value)
    flat, file = array.ravel(order="F"), f"{name}.data"
    if array.dtype.kind in "biuf":
        flat.astype(float).tofile(folder / file)
        read = f'readBin("{file}", "double", {array.size})'
    else:
        (folder / file).write_text("".join(f"{item}\n" for item in flat), encoding="utf-8")
        read = f'readLines("{file}", encoding = "UTF-8")'
    return f"{name} <- array({read}, c{array.shape})" if array.ndim > 1 else f"{name} <- {read}"
