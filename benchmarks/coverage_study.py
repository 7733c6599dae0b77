"""How often the 95% intervals cover the true value, in simulated studies of 50 items.

    python benchmarks/coverage_study.py [STUDIES]

The options of an item share its difficulty, so they are not independent. The true value is the
statistic on all the studies' items together.
"""

import sys

import numpy as np

from crowdgold.stats.alpha import IntervalSums, Moments, alpha
from crowdgold.stats.estimate import Partition, mean_estimate
from crowdgold.stats.tally import Tally

ITEMS = 50


def world(rng, items, options):
    """Each unit's item, and a function that draws ratings of all units from 1 to 5."""
    item = np.repeat(np.arange(items), options)
    truth = 0.7 * rng.beta(0.4, 0.8, len(item)) + 0.3 * rng.random(items)[item]
    difficulty = rng.uniform(0.5, 1.5, items)[item]

    def rate(workers, noise):
        return np.clip(1 + 4 * (truth + noise * difficulty * rng.normal(size=(workers, len(item)))), 1, 5).round()

    return item, rate


def tally(matrix):
    return Tally.of(np.tile(np.arange(matrix.shape[1]), len(matrix)), matrix.ravel(), matrix.shape[1])


def among_workers(level, options, workers, noise, values=lambda ratings: ratings):
    def case(rng, items):
        item, rate = world(rng, items, options)
        ratings = tally(values(rate(workers, noise)))
        return lambda partition: alpha(ratings, item, partition, level)

    return case


def with_experts(kind):
    def case(rng, items):
        item, rate = world(rng, items, 5)
        experts = Moments.of(tally(rate(3, 0.15)), 3)
        first, second = (Moments.single(rate(10, noise).mean(axis=0), 3) for noise in (0.3, 0.45))
        pairwise, other = (IntervalSums.between(side, experts, item, items).alpha for side in (first, second))
        return {
            "pooled": IntervalSums.within(first.together(experts), item, items).alpha,
            "pairwise": pairwise,
            "cross": IntervalSums.between(first, second, item, items).alpha,
            "difference": lambda partition: pairwise(partition).minus(other(partition)),
        }[kind]

    return case


def overlap(rng, items):
    item = np.repeat(np.arange(items), 4)
    values = rng.binomial(10, rng.beta(2, 2, items)[item]) / 10
    return lambda partition: mean_estimate(values, item, Partition(partition.part[item], partition.size))


CASES = {
    "interval α, 5 options, 10 workers": among_workers("interval", 5, 10, 0.3),
    "interval α, 1 option, 5 workers": among_workers("interval", 1, 5, 0.2),
    "interval α, high agreement, 3 workers": among_workers("interval", 4, 3, 0.08),
    "ordinal α": among_workers("ordinal", 5, 5, 0.3),
    "nominal α, ticks": among_workers("nominal", 5, 10, 0.25, lambda ratings: (ratings > 3).astype(float)),
    "nominal α, choices": among_workers("nominal", 1, 5, 0.12),
    "expert_pooled": with_experts("pooled"),
    "expert_pairwise": with_experts("pairwise"),
    "cross_task": with_experts("cross"),
    "paired difference": with_experts("difference"),
    "span overlap": overlap,
}


def coverage(name, studies):
    statistic = CASES[name](np.random.default_rng(0), studies * ITEMS)
    truth = statistic(Partition.whole(studies * ITEMS)).value[0]
    low, high = statistic(Partition(np.arange(studies * ITEMS) // ITEMS, studies)).summary().interval()
    return np.mean((low <= truth) & (truth <= high))


if __name__ == "__main__":
    for name in CASES:
        print(f"{name:<42}{coverage(name, int(sys.argv[1]) if sys.argv[1:] else 10_000):.1%}")
