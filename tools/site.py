"""Build the static site, with no network: ``python -m tools.site [FOLDER]``.

The pages are copied to a temporary folder in the layout of the repository, so that their links
hold, and the contents and the API reference are added there. A dead link fails the build.
"""

import argparse
import inspect
import re
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from sphinx.cmd.build import build_main

import lecturekit as lk

ROOT = Path(__file__).parents[1]
# Pages under docs/ that are not named here go under Reference.
SECTIONS = {
    "Start": ["install", "commands"],
    "Lessons": ["../notebooks/*"],
    "Study and teach": [
        "../exercises/index",
        "../solutions/index",
        "cheatsheet",
        "glossary",
        "topics",
        "instructors",
    ],
    "Methods": ["methods/*"],
    "Reference": ["../api/index", "*", "../CHANGELOG"],
}
AREAS = {
    "significance": "Tests and false discoveries",
    "cultures": "Inference and prediction",
    "selection": "Feature selection",
    "resampling": "Resampling",
    "latent": "Latent variables",
    "jackstraw": "The jackstraw",
    "files": "Your own files",
    "counts": "Sequencing counts",
    "datasets": "Data sets",
    "simulate": "Simulations",
    "plots": "Plots",
    "lessons": "Explorers",
    "classroom": "Exercises and quizzes",
}
FRONT_DOOR = """<!doctype html><title>lecturekit</title>
<meta http-equiv="refresh" content="0; url=docs/index.html"><a href="docs/index.html">lecturekit</a>
"""


def build(output: Path) -> int:
    """Write the site to ``output``. The result is 0 if there was no warning."""
    with TemporaryDirectory() as temporary:
        source = Path(temporary, "source")
        copy_pages(source)
        add_contents(source)
        add_api_reference(source / "api")
        options = ["-q", "-W", "-c", ROOT / "docs", "-d", Path(temporary, "cache")]
        status = build_main([str(word) for word in (*options, source, output)])
    (output / "index.html").write_text(FRONT_DOOR)
    return status


def copy_pages(source: Path) -> None:
    for part in ("docs", "notebooks", "exercises", "solutions"):
        shutil.copytree(ROOT / part, source / part, ignore=shutil.ignore_patterns(".*"))
    for path in ROOT.glob("CHANGELOG.md"):
        shutil.copy(path, source)
    # A site cannot list a folder, so a link to one goes to its page of contents.
    for page in [*source.rglob("*.md"), *source.rglob("*.ipynb")]:
        folder_link = rb"(\]\((?:\.\./)+(?:exercises|solutions))/?\)"
        page.write_bytes(re.sub(folder_link, rb"\1/index.md)", page.read_bytes()))


def toctree(entries: list[str], *options: str) -> str:
    return "\n".join(["\n```{toctree}", ":glob:", ":maxdepth: 1", *options, *entries, "```\n"])


def add_contents(source: Path) -> None:
    named = {entry for entries in SECTIONS.values() for entry in entries} | {"index"}
    others = sorted(page.stem for page in source.glob("docs/*.md") if page.stem not in named)
    with (source / "docs" / "index.md").open("a", encoding="utf-8") as index:
        for caption, entries in SECTIONS.items():
            pages = [page for entry in entries for page in (others if entry == "*" else [entry])]
            index.write(toctree(pages, ":hidden:", f":caption: {caption}"))
    for part in ("exercises", "solutions"):
        (source / part / "index.md").write_text(f"# {part.title()}\n{toctree(['*'])}")


def public_names() -> dict[str, list[str]]:
    """The full name of every public function and class, by area."""
    found = defaultdict(list)
    for package in (lk, lk.datasets, lk.simulate, lk.plots, lk.explore):
        for name in sorted(package.__all__, key=str.lower):
            if callable(value := getattr(package, name)):
                found[value.__module__.split(".")[1]].append(f"{package.__name__}.{name}")
    return found


def add_api_reference(folder: Path) -> None:
    folder.mkdir()
    intro = "# API reference\n\nThe lessons use these names after `import lecturekit as lk`.\n"
    (folder / "index.md").write_text(intro + toctree(list(AREAS)))
    for area, names in public_names().items():
        lines = [AREAS[area], "=" * len(AREAS[area])]
        for name in names:
            kind = "class" if inspect.isclass(resolve_name(name)) else "function"
            lines += ["", f".. auto{kind}:: {name}"]
        (folder / f"{area}.rst").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "site")
    folder = parser.parse_args().folder
    if status := build(folder):
        sys.exit(status)
    print(f"Open {folder.resolve() / 'index.html'}")
