"""Logistic factors and their jackstraw, beside R's lfa, gcatest and jackstraw."""

import numpy as np

import lecturekit as lk
from benchmarks.peers import RPeer, Unavailable
from benchmarks.registry import Race, case

PACKAGES = ["lfa", "gcatest"]


def genotypes(source: str) -> np.ndarray:
    try:
        return getattr(lk.datasets, source)().G.to_numpy()
    except lk.datasets.DataUnavailable as error:
        raise Unavailable(f"no copy of {source}") from error


def in_r(name: str, code: str, G: np.ndarray, r: int, **options: bool) -> RPeer:
    setup = 'storage.mode(G) <- "integer"'
    return RPeer(name, code, {"G": G, "d": r + 1}, PACKAGES, setup, **options)


@case(
    "lfa and pseudo_r2",
    small={"source": "hgdp_subset", "r": 3},
    large={"source": "thousand_genomes", "r": 4},
)
def lfa(source: str, r: int) -> Race:
    G = genotypes(source)[:, :500]
    code = "F <- af(G, lfa(G, d)); p <- rowMeans(G) / 2\n"
    code += "ll <- function(p) rowSums(G * log(p) + (2 - G) * log(1 - p)); 1 - ll(F) / ll(p)"
    return Race(
        "{:,} × {:,}, r = {}".format(*G.shape, r),
        lambda: lk.pseudo_r2(G, lk.lfa(G, r)),
        [in_r("R lfa", code, G, r)],
    )


@case("jackstraw_lfa", small={"source": "hgdp_subset", "s": 500, "B": 100}, target=15)
def jackstraw_lfa(source: str, s: int, B: int) -> Race:
    G = genotypes(source)
    code = f"jackstraw_lfa(G, d, function(x) lfa(x, d), s = {s}, B = {B}, permute_alleles = FALSE)"
    return Race(
        "{:,} × {}, r = 3, s = {}, B = {}".format(*G.shape, s, B),
        lambda: lk.jackstraw_lfa(G, 3, shuffle="permute", s=s, B=B, rng=0),
        [in_r("R jackstraw", code, G, 3, jackstraw=True)],
        remark="Both permute whole genotypes.",
    )


@case(
    "jackstraw_lfa, genome scale",
    small={"m": 43_135},
    large={"m": 431_345},
    target="2 minutes and 1 GB at the large size",
)
def genome_scale(m: int) -> Race:
    G = lk.simulate.admixed(m, 940, populations=6, missing=0.001, rng=0).G
    return Race(
        f"{m:,} × 940, r = 5, sB = m",
        lambda: lk.jackstraw_lfa(G, 5, s=-(-m // 10), B=10, rng=0),
        remark="The peak memory includes the genotypes.",
    )
