"""Ratings corrected for each worker's bias and weighted by their reliability."""

from typing import NamedTuple

import numpy as np

from crowdgold.arrays import Floats, Ints, count_of, ratio, total

# How many ratings' worth of an average worker stands behind every worker's estimates.
PRIOR_RATINGS = 20
ROUNDS = 2


class Weighted(NamedTuple):
    label: Floats
    standard_error: Floats


def weighted_mean(unit: Ints, worker: Ints, value: Floats, units: int, scale: tuple[float, float]) -> Weighted:
    """Each worker is judged against the others' consensus on the same units.

    The more a worker's ratings stray from it, the less they count. With few ratings a worker, the
    priors leave bias at 0 and the weights equal, which is the plain mean.
    """
    workers = count_of(worker)
    bias, weight = np.zeros(workers), np.ones(workers)
    n = total(unit, None, units)[unit]
    judged = (n > 1).astype(float)
    volume = total(worker, judged, workers)
    spread = 0.0
    for _ in range(ROUNDS):
        own, corrected = weight[worker], value - bias[worker]
        others = total(unit, own * corrected, units)[unit] - own * corrected
        residual = judged * (value - others / np.maximum(total(unit, own, units)[unit] - own, 1e-12))
        bias = total(worker, residual, workers) / (volume + PRIOR_RATINGS)
        # The others' consensus has an error of its own, which the residual includes.
        squares = total(worker, judged * (residual - bias[worker]) ** 2 * (1 - 1 / n), workers)
        spread = squares.sum() / max(volume.sum(), 1)
        if spread == 0:
            break
        weight = spread * (volume + PRIOR_RATINGS) / (squares + PRIOR_RATINGS * spread)
    own = weight[worker]
    mass = total(unit, own, units)
    label = ratio(total(unit, own * (value - bias[worker]), units), mass)
    return Weighted(np.clip(label, *scale), np.sqrt(ratio(spread or np.nan, mass)))
