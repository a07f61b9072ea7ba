"""The compiled loops work whatever the state of Numba's cache."""

import errno

import numpy as np
import pytest

numba = pytest.importorskip("numba")

from numba.core import caching  # noqa: E402

from lecturekit.selection.compiled import Compiled  # noqa: E402


def doubled(x):
    return 2 * x


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_passed_over(cache, pattern):
    assert Compiled(doubled)(np.float64(2)) == 4
    (stored,) = cache.rglob(pattern)
    stored.write_bytes(stored.read_bytes()[:20])
    assert Compiled(doubled)(np.float64(3)) == 6


@pytest.mark.parametrize(
    ("owner", "method", "code"),
    [
        (caching._CacheLocator, "ensure_cache_path", errno.EROFS),
        (caching.IndexDataCacheFile, "save", errno.ENOSPC),
    ],
)
def test_a_read_only_or_full_disk_does_no_harm(cache, monkeypatch, owner, method, code):
    def refuse(*_):
        raise OSError(code, "cannot write")

    monkeypatch.setattr(owner, method, refuse)
    assert Compiled(doubled)(np.float64(2)) == 4
    assert not list(cache.rglob("*.nbc"))
