import itertools
import tracemalloc

import krippendorff
import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr

import crowdgold
from crowdgold.stats.alpha import alpha, nominal_alpha_over_answers
from crowdgold.stats.correlation import pairwise_spearman
from crowdgold.stats.estimate import Partition
from crowdgold.stats.masi import masi
from crowdgold.stats.tally import Tally

LEVELS = {"nominal": 0.743, "ordinal": 0.815, "interval": 0.849, "ratio": 0.797}
EXAMPLE_C = ["1 2 3 3 2 1 4 1 2 . . .", "1 2 3 3 2 2 4 1 2 5 . 3", ". 3 3 3 2 3 4 2 2 5 1 .", "1 2 3 3 2 4 4 1 2 5 1 ."]


def random_matrix(seed, real=False, units=24):
    rng = np.random.default_rng(seed)
    matrix = np.clip(rng.integers(1, 6, units) + rng.normal(0, 1, (5, units)), 0, 6).round(2 if real else 0)
    return np.where(rng.random(matrix.shape) < 0.3, np.nan, matrix)


def estimate(matrix, level, item=None, partition=None):
    _, unit = np.nonzero(~np.isnan(matrix))
    item = np.arange(matrix.shape[1]) if item is None else item
    tally = Tally.of(unit, matrix[~np.isnan(matrix)], matrix.shape[1])
    return alpha(tally, item, partition or Partition.whole(item.max() + 1), level)


def standard(matrix, level):
    return krippendorff.alpha(matrix, level_of_measurement=level)


@pytest.mark.parametrize("level", LEVELS)
def test_krippendorffs_published_example(level):
    cells = [(u, w, v) for w, line in enumerate(EXAMPLE_C) for u, v in enumerate(line.split()) if v != "."]
    table = pd.DataFrame(cells, columns=["item", "worker", "value"]).astype({"value": int})
    assert round(crowdgold.alpha(table, level).value, 3) == LEVELS[level]


@pytest.mark.parametrize(("level", "real", "seed"), list(itertools.product(LEVELS, (False, True), range(4))))
def test_each_group_equals_the_krippendorff_package(level, real, seed):
    matrix, item = random_matrix(seed, real), np.arange(24) // 2
    by_group = estimate(matrix, level, item, Partition(np.arange(12) // 6, 2))
    assert by_group.value == pytest.approx(
        [standard(matrix[:, :12], level), standard(matrix[:, 12:], level)], abs=1e-12
    )
    assert estimate(matrix, level).value[0] == pytest.approx(standard(matrix, level), abs=1e-12)


@pytest.mark.parametrize("level", ["nominal", "interval", "ratio"])
def test_leaving_an_item_out_equals_recomputing_without_it(level):
    matrix, item = random_matrix(1), np.arange(24) // 3
    found = estimate(matrix, level, item)
    without = [standard(matrix[:, item != each], level) for each in found.item]
    assert found.value[0] + found.shift == pytest.approx(without)


def test_leaving_an_answer_out_of_one_list_equals_recomputing():
    rng = np.random.default_rng(0)
    unit = np.concatenate([rng.permutation(6)[:4] for _ in range(20)])
    value, answer = np.tile([1.0, 0, 0, -1], 20), np.repeat(np.arange(20), 4)
    found = nominal_alpha_over_answers(unit, value, answer)
    without = [nominal_alpha_over_answers(*(each[answer != at] for each in (unit, value, answer))) for at in range(20)]
    assert found.value[0] + found.shift == pytest.approx([each.value[0] for each in without])


@pytest.mark.parametrize("level", LEVELS)
def test_undefined_alpha_says_why(level):
    equal, unpaired = estimate(np.full((3, 5), 0.1), level), estimate(np.array([[1.0, 2, 3]]), level)
    assert np.isnan([equal.value[0], unpaired.value[0]]).all()
    assert "all values are equal" in equal.why[0]
    assert "no unit has two values" in unpaired.why[0]


def test_a_large_offset_costs_no_precision():
    matrix = random_matrix(2)
    assert estimate(matrix + 1e9, "interval").value[0] == pytest.approx(standard(matrix, "interval"), abs=1e-9)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
def test_memory_is_linear_for_real_values(level):
    matrix = np.random.default_rng(0).random((5, 20_000))
    tracemalloc.start()
    estimate(matrix, level)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400 * matrix.size


def test_masi_alpha_equals_the_definition():
    rng = np.random.default_rng(3)
    sets = [frozenset(np.flatnonzero(rng.random(3) < 0.45) + 3 * (at // 20)) for at in range(40)]

    def distance(a, b):
        monotonicity = 2 / 3 if a <= b or b <= a else 1 / 3
        return 0 if a == b else 1 - len(a & b) / len(a | b) * monotonicity

    def mean_distance(among):
        return np.mean([distance(a, b) for a, b in itertools.combinations(among, 2)])

    expected = 1 - np.mean([mean_distance(sets[at : at + 4]) for at in range(0, 40, 4)]) / mean_distance(sets)
    owner, member = np.array([(at, each) for at, members in enumerate(sets) for each in members]).T
    code, between = masi(owner, member, 40)
    found = alpha(Tally.of(np.arange(40) // 4, code, 10), np.arange(10), Partition.whole(10), between)
    assert found.value[0] == pytest.approx(expected)


def test_pairwise_spearman_equals_scipys():
    matrix = random_matrix(4, units=60)
    worker, unit = np.nonzero(~np.isnan(matrix))
    expected = [spearmanr(a, b, nan_policy="omit").statistic for a, b in itertools.combinations(matrix, 2)]
    assert pairwise_spearman(unit, worker, matrix[worker, unit]) == pytest.approx(expected)
