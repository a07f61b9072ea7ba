"""Time each method of lecturekit beside its peers, in the same run and on equal work.

    python -m benchmarks [WORD ...] [--size small|large] [--r-jackstraw PATH] [--cpu-time]

A case is a function in ``benchmarks/cases/AREA.py``. It makes the data for one size and returns
a `Race`, which says what to time::

    @case("pearson", small={"m": 2000}, large={"m": 20_000}, target=2)
    def pearson(m):
        X = np.random.default_rng(0).normal(size=(200, m))
        y = X[:, 0] + X[:, 1]
        return Race(
            work=f"200 × {m:,}",
            ours=lambda: lk.pearson(X, y),
            peers=[
                PythonPeer("SciPy", "scipy.stats", lambda stats: stats.pearsonr(X.T, y, axis=1)),
                RPeer("R cor", "cor(X, y)", data={"X": X, "y": y}),
            ],
            remark="R gives no p-values",
        )

``target`` is the ratio to reach, or text such as ``"5 min, 2 GB"``. A size or the peers may be
left out. Keep the top of a case file light: it is imported just to list the cases.

Each case and size runs in a fresh process. Peak memory is that process's, with the interpreter
and the data, read before any peer runs. The first call is a warm-up, and the best of up to five
more counts; a first call of over ten seconds counts itself and is not repeated.

R peers run under ``Rscript``. Set ``R_LIBS`` to add a library, or ``RSCRIPT`` to use another R;
if it lists several, separated as in ``PATH``, each peer takes the first that has its packages.
"""

from benchmarks.peers import PythonPeer, RPeer, Unavailable
from benchmarks.registry import Race, case

__all__ = ["PythonPeer", "RPeer", "Race", "Unavailable", "case"]
