import os

import numpy as np
import pandas as pd
import pytest

import lecturekit as lk

COUNTS = np.array(
    [
        [10, 30, 12, 55],
        [200, 390, 150, 1300],
        [0, 45, 20, 80],
        [75, 160, 31, 410],
        [1000, 1800, 2500, 4100],
        [33, 51, 18, 170],
        [500, 990, 260, 2400],
    ]
)
# From deseq2_norm(COUNTS.T) in PyDESeq2 0.5.4.
SIZE_FACTORS = [0.6180308080645227, 1.2143951538880997, 0.40173533993445965, 3.38946118722487]


def found(Y, treatment, donor):
    """The route of lesson 15."""
    qvalues = lk.linear_test(lk.log_counts(Y), treatment, covariates=donor).qvalues
    return qvalues.index[qvalues <= 0.05]


def test_it_equals_deseq2s_normalised_counts():
    np.testing.assert_allclose(lk.log_counts(COUNTS), np.log2(COUNTS / SIZE_FACTORS + 1))


def test_the_kept_genes_keep_their_labels_or_positions():
    Y = pd.DataFrame(COUNTS, list("abcdefg"), list("wxyz"))
    logged = lk.log_counts(Y, min_count=68)
    assert ("".join(logged.index), "".join(logged.columns)) == ("bdefg", "wxyz")
    assert lk.log_counts(COUNTS, min_count=68).index.tolist() == [1, 3, 4, 5, 6]
    assert np.array_equal(Y, COUNTS)


def test_one_abundant_gene_that_responds_does_not_move_the_others():
    study = lk.simulate.sequenced_genes(2000, rng=0)
    Y = study.Y.copy()
    Y.loc["globin"] = 1 + Y.sum() * (study.samples["treatment"] == "drug")
    moved = lk.log_counts(Y).drop("globin") - lk.log_counts(study.Y)
    assert moved.abs().to_numpy().max() < 0.01


def test_the_simulated_depths_and_effects_are_recovered():
    study = lk.simulate.sequenced_genes(donors=10, rng=0)
    logged = lk.log_counts(study.Y, min_count=200)
    depth = (study.Y.loc[logged.index] / (2**logged - 1)).median() / study.samples["depth"]
    np.testing.assert_allclose(depth, depth.mean(), rtol=0.08)
    treated = study.samples["treatment"] == "drug"
    change = logged.loc[:, treated].mean(axis=1) - logged.loc[:, ~treated].mean(axis=1)
    assert (change - study.effect[logged.index]).abs().mean() < 0.12


def test_sparse_counts_are_divided_by_their_totals():
    Y = np.random.default_rng(0).poisson(0.5, (200, 60))
    totals = Y.sum(axis=0)
    expected = np.log2(Y / totals * np.exp(np.log(totals).mean()) + 1)
    np.testing.assert_allclose(lk.log_counts(Y, min_count=0), expected)


@pytest.mark.parametrize(
    ("Y", "message"),
    [
        (pd.DataFrame({"a": [20, 30], "b": [-1.5, 40]}), "column 'b' has -1.5"),
        (pd.DataFrame({"a": [20, 30], "b": [0, 0]}), "Column 'b' of Y has no reads"),
        ([[1, 2], [3, 4]], "0 rows with a mean of at least 10"),
        ([[20, np.nan], [30, 40]], "missing value"),
    ],
)
def test_what_is_not_a_table_of_counts_is_refused(Y, message):
    with pytest.raises(ValueError, match=message):
        lk.log_counts(Y)


def test_the_false_discovery_rate_is_held():
    shares, lists_without_effect = [], 0
    for seed in range(40):
        for responding in (0, 0.2):
            study = lk.simulate.sequenced_genes(2000, responding=responding, rng=seed)
            genes = found(study.Y, study.samples["treatment"], study.samples["donor"])
            if responding:
                shares.append(np.mean(study.effect[genes] == 0))
            else:
                lists_without_effect += len(genes) > 0
    assert np.mean(shares) < 0.07 and lists_without_effect <= 6


@pytest.fixture(scope="module")
def airway():
    """Himes and others (2014): cells of four donors, each without and with dexamethasone."""
    names = ["airway_rawcounts.csv.gz", "airway_metadata.csv"]
    paths = [lk.datasets.data_folder() / name for name in names]
    if not all(path.is_file() for path in paths):
        reason = f"Put {' and '.join(names)} in the folder named by LECTUREKIT_DATA."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    Y, samples = map(lk.read_table, paths)
    return Y, samples["dex"] == "treated", samples["celltype"]


def test_the_drug_moves_thousands_of_airway_genes(airway):
    genes = found(*airway)
    assert len(genes) > 4000
    assert "ENSG00000103196" in genes  # CRISPLD2, the gene of the paper's title


def test_labels_swapped_in_half_of_the_airway_donors_find_nothing(airway):
    Y, treated, donor = airway
    first, *others = donor.unique()
    for other in others:
        assert len(found(Y, treated ^ donor.isin([first, other]), donor)) == 0


def test_airway_reads_split_at_random_seldom_give_a_list(airway):
    Y, treated, donor = airway
    controls, lists = Y.loc[:, ~treated].to_numpy(), 0
    for seed in range(20):
        # One group gets a quarter of each sample's reads, so the groups differ in depth alone.
        shallow = np.random.default_rng(seed).binomial(controls, 0.25)
        split = np.hstack([shallow, controls - shallow])
        lists += len(found(split, np.repeat([0, 1], 4), [*donor[~treated]] * 2)) > 0
    assert lists <= 4
