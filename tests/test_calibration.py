"""The quick form of the calibration table."""

import pytest

from benchmarks.calibration import LOUD_LIMIT, measure, scenarios


@pytest.mark.parametrize("scenario", scenarios(), ids=lambda s: f"{s.method}, {s.data}")
def test_level_and_power(scenario):
    rates = measure(scenario, quick=True)
    # The full table holds the limit itself; a few data sets are allowed their sampling error.
    assert rates.level <= scenario.limit + 2 * rates.error
    assert rates.loud_level <= LOUD_LIMIT + 3 * rates.loud_error
    assert not rates.power < scenario.least_power
