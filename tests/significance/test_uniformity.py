"""The KS and double KS tests against a case that can be worked by hand."""

import pytest

import lecturekit as lk


def test_the_ks_test_of_one_p_value_returns_it():
    assert lk.calibration([0.2]).pvalue == pytest.approx(0.2)


def test_the_double_ks_test_sees_only_p_values_that_are_too_small():
    small, large = lk.calibration([[0.1], [0.2]]), lk.calibration([[0.9], [0.99]])
    assert small.ks_pvalues == pytest.approx([0.1, 0.2])
    assert small.pvalue == pytest.approx(0.2**2)  # the chance that both lie at or below 0.2
    assert large.pvalue > 0.9
