import pytest
from coverage_study import CASES, coverage


@pytest.mark.parametrize("case", CASES)
def test_intervals_cover_the_truth_93_to_97_percent_of_the_time_at_50_items(case):
    assert 0.93 <= coverage(case, studies=1500) <= 0.97
