"""However a class's files are arranged, each student is found once, under a readable name."""

import io
from zipfile import ZipFile

import pytest

from lecturekit.classroom import handins
from lecturekit.classroom.handins import hand_ins, is_notebook, unpack

NOTEBOOK = '{\n "cells": []}'
NB = "08_jackstraw.ipynb"

# The files, and the number of notebooks that each student then has.
CLASSES = {
    "Canvas": (
        [
            f"studenta_11_701_{NB}",
            "studenta_11_702_08_jackstraw-1.ipynb",
            "studentb_LATE_12_703_10_jackstraw_genotypes.ipynb",
            "studentc_13_text.html",
            f"studentd_14_704_work.zip/{NB}",
        ],
        {"studenta 11": 2, "studentb 12": 1, "studentc 13": 0, "studentd 14": 1},
    ),
    "Canvas, anonymous": (
        [f"anon_x1Y2z_701_{NB}", f"LATE_anon_12345_702_{NB}"],
        {"anon x1Y2z": 1, "anon 12345": 1},
    ),
    "Moodle": (
        [
            f"Student A_21_assignsubmission_file/{NB}",
            "Student A_21_assignsubmission_onlinetext/onlinetext.html",
            f"Student B_22_assignsubmission_file_/work.zip/work/{NB}",
            f"Student C_23_assignsubmission_file_{NB}",
            f"Default group_assignsubmission_file/{NB}",
        ],
        {"Student A 21": 1, "Student B 22": 1, "Student C 23": 1, "Default group": 1},
    ),
    "two exports, and one by mail": (
        [f"week4.zip/studenta_11_701_{NB}", f"x/y/week5/studenta_11_801_{NB}", f"B_{NB}"],
        {"studenta 11": 2, "B": 1},
    ),
    "copies": (
        [
            f"A_{NB}",
            f"Copy of A_{NB}",
            *(f"A_08_jackstraw{mark}.ipynb" for mark in (" (1)", "-1", "-Copy1", " - Copy", "_v2")),
            "08_jackstraw_A.ipynb",
            "A 08 Jackstraw.ipynb",
            "A (2).ipynb",
        ],
        {"A": 10},
    ),
    "numbered students": (
        ["Student-1.ipynb", "Student-2.ipynb", "08_jackstraw_1.ipynb", f"group_1_{NB}"],
        {"Student-1": 1, "Student-2": 1, "1": 1, "group_1": 1},
    ),
    "a shared prefix": (
        ["hw_08_jackstraw_1.ipynb", "hw_08_jackstraw_B.ipynb"],
        {"hw_1": 1, "hw_B": 1},
    ),
    "no names": ([NB, "08_jackstraw (1).ipynb"], {NB: 1, "08_jackstraw (1).ipynb": 1}),
    "renamed or zipped": (
        [f"A_{NB}.txt", f"B_{NB}.json", "C.IPYNB", f"D_08_jackstraw.zip/{NB}", "A_helpers.py"],
        {"A": 1, "B": 1, "C": 1, "D": 1},
    ),
    "deep down": (
        [f"x/submitted/A/week4/{NB}", f"x/submitted/B/week4/{NB}", "x/roster.csv"],
        {"A": 1, "B": 1, "(no student)": 0},
    ),
    "sections": ([f"one/A/{NB}", f"one/B/{NB}", f"two/C_{NB}"], {"A": 1, "B": 1, "C": 1}),
    "weeks": (
        [f"4/A/{NB}", f"4/B/{NB}", "5/A/04_wrappers.ipynb", "5/B/04_wrappers.ipynb"],
        {"A": 2, "B": 2},
    ),
    "one student": ([f"A/week4/{NB}", "A/week5/04_wrappers.ipynb"], {"A": 2}),
    "drafts": ([f"A/draft/{NB}", f"A/last/{NB}", f"B/{NB}"], {"A": 2, "B": 1}),
    "everyone has drafts": (
        [f"{student}/{stage}/{NB}" for student in "AB" for stage in ("draft", "last")],
        {"A": 2, "B": 2},
    ),
    "numbered folders": ([f"Group (1)/{NB}", f"Group (2)/{NB}"], {"Group (1)": 1, "Group (2)": 1}),
    "whole courses": ([f"A/exercises/{NB}", f"A/notebooks/{NB}", "A/data_1_2_x.csv"], {"A": 2}),
    "litter": (
        [f"A/{NB}", f"A/.ipynb_checkpoints/{NB}", f"__MACOSX/A/._{NB}", ".DS_Store"],
        {"A": 1},
    ),
}


def zipped(name, content):
    """The path and bytes of the outermost zip that ``name`` lies in, or else of the file."""
    outer, is_zip, inner = name.partition(".zip/")
    if not is_zip:
        return name, content
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(*zipped(inner, content))
    return f"{outer}.zip", buffer.getvalue()


def write(folder, names):
    for name in names:
        name, content = zipped(name, NOTEBOOK.encode() if ".ipynb" in name.lower() else b"text")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


@pytest.mark.parametrize(("names", "expected"), CLASSES.values(), ids=CLASSES)
def test_students_are_found(tmp_path, names, expected):
    write(tmp_path / "class", names)
    unpack(tmp_path / "class", tmp_path / "unpacked")
    found = hand_ins(tmp_path / "unpacked")
    counts = {" ".join(who).strip(): sum(map(is_notebook, files)) for who, files in found.items()}
    assert counts == expected
    everything = sorted(path for path in (tmp_path / "unpacked").rglob("*") if path.is_file())
    assert sorted(path for files in found.values() for path in files) == everything


def test_a_zip_that_is_too_large_stays_packed(tmp_path, monkeypatch):
    monkeypatch.setattr(handins, "MOST_BYTES", 5)
    write(tmp_path / "class", [f"A.zip/{NB}"])
    unpack(tmp_path / "class", tmp_path / "unpacked")
    assert [path.name for path in (tmp_path / "unpacked").rglob("*")] == ["A.zip"]


def test_a_zip_need_not_say_that_its_names_are_utf8(tmp_path):
    _, content = zipped(f"class.zip/studentXX_11_701_{NB}", NOTEBOOK)
    (tmp_path / "class.zip").write_bytes(content.replace(b"studentXX", "studentł".encode()))
    unpack(tmp_path / "class.zip", tmp_path / "unpacked")
    assert list(hand_ins(tmp_path / "unpacked")) == [("studentł", "11")]
