"""Changing solutions mechanically, to find gaps in their checks."""

import ast
import signal

import pytest

from tools import mutate

needs_a_timer = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="not on Windows")


def test_each_mutant_changes_one_operator_axis_bound_or_line():
    source = "def f(x):\n    x = x + y\n    return x.sum(axis=0) < z"
    function = ast.parse(source).body[0]
    changes = [
        ("x = x + y", "pass"),
        ("return x.sum(axis=0) < z", "pass"),
        ("+", "-"),
        ("<", "<="),
        ("<", ">"),
        ("sum", "mean"),
        ("axis=0", ""),
        ("0", "1"),
        ("0", "-1"),
    ]
    assert sorted(mutate.mutants(function)) == sorted(source.replace(*pair) for pair in changes)


@needs_a_timer
def test_an_endless_mutant_fails(monkeypatch):
    monkeypatch.setattr(mutate, "CPU_SECONDS", 0.1)
    assert not mutate.passes("04.5", "def f(p, alpha):\n    while True: pass", {}, 0)


@needs_a_timer
@pytest.mark.filterwarnings("ignore")
def test_no_mutant_of_the_jackstraw_passes(capsys):
    mutate.report(["08"], seeds=1)
    passed, _, tried, *_ = capsys.readouterr().out.split()
    assert passed == "0"
    assert int(tried) > 30
