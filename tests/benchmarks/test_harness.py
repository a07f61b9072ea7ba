"""The benchmark's bookkeeping. Nothing here depends on how long anything takes."""

import pytest

from benchmarks import PythonPeer, Race, RPeer, case, report
from benchmarks.__main__ import main, matching
from benchmarks.measure import Measurement, measure
from benchmarks.timing import Settings


def test_missing_and_broken_peers_are_reported_beside_the_others(monkeypatch):
    monkeypatch.setenv("RSCRIPT", "no-such-program")
    peers = [
        PythonPeer("present", "math", lambda math: math.sqrt(2)),
        PythonPeer("absent", "no_such_module", print),
        PythonPeer("broken", "math", lambda math: math.sqrt(-1)),
        RPeer("R", "1"),
        RPeer("jackstraw", "1", jackstraw=True),
    ]
    result = measure(Race("work", lambda: None, peers), Settings())
    assert list(result.peers) == ["present"]
    assert result.untimed.pop("broken").startswith("failed (ValueError")
    assert result.untimed == {
        "absent": "missing (no module no_such_module)",
        "R": "missing (no Rscript)",
        "jackstraw": "missing (give --r-jackstraw)",
    }


def test_the_ratio_is_against_the_fastest_peer():
    result = Measurement("a | b", "", 0.5, 10**8, {"slow": 20.0, "quick": 0.75})
    assert report.result_row(case("f", target=2)(print), result) == (
        r"| f | a \| b | 500 ms | quick 750 ms | 1.50× | 2× (missed) | 100 MB | slow 20.0 s |  |"
    )


def test_every_file_of_cases_loads_and_words_pick_from_them():
    assert all(found.sizes for _, _, found in matching([]))
    assert {area for area, _, _ in matching(["embedded"])} == {"embedded"}
    assert [name for _, name, _ in matching(["sparse_pca"])] == ["sparse_pca"]
    with pytest.raises(SystemExit):
        main(["no-such-method"])
