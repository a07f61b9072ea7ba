import numpy as np
import pytest

from lecturekit.arrays import with_rows
from lecturekit.jackstraw import engine


@pytest.fixture
def record_rounds(monkeypatch):
    """Watch a module's calls of the engine. Each adds a list of (changed data, shuffled rows)."""

    def record(module):
        calls = []

        def recording(Y, shuffle, score, *settings):
            calls.append([])

            def watched(rows, shuffled, rng):
                calls[-1].append((with_rows(np.array(Y), rows, shuffled), rows))
                return score(rows, shuffled, rng)

            return engine.shuffled_rounds(Y, shuffle, watched, *settings)

        monkeypatch.setattr(module, "shuffled_rounds", recording)
        return calls

    return record
