"""Check that every dependency has a wheel on other computers: ``python -m tools.wheels``."""

import os
import subprocess
import sys
from itertools import product
from pathlib import Path

ROOT = Path(__file__).parents[1]
PLATFORMS = {
    "Windows": "x86_64-pc-windows-msvc",
    "Intel Mac": "x86_64-apple-darwin",
    "Apple silicon": "aarch64-apple-darwin",
    "Linux": "x86_64-manylinux_2_28",
}
# The oldest, the newest with a wheel for everything, and the newest.
PYTHONS = ["3.11", "3.14", "3.15"]


def why_unresolved(platform: str, python: str) -> str:
    """Why what ``course.py`` installs cannot be had as wheels; empty if it can."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--quiet"]
    command += ["--extra=test", "--constraints=constraints.txt", "--only-binary=:all:"]
    command += [f"--python-platform={platform}", f"--python-version={python}"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    return done.stderr if done.returncode else ""


def main() -> int:
    failed = False
    for (name, platform), python in product(PLATFORMS.items(), PYTHONS):
        problem = why_unresolved(platform, python)
        print(f"{name}, Python {python}: {problem or 'all wheels'}", flush=True)
        failed |= bool(problem)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
