"""Which items get the next round of answers."""

import numpy as np

from crowdgold.arrays import Floats, Ints, ratio, total

FIRST_ROUND = 2
# A round buys about this many answers for each item that could still take one.
ROUND_SHARE = 0.4


def spread_elsewhere(spread: Floats, group: Ints) -> Floats:
    """The mean spread of the group's other items.

    An item that stopped because its own ratings happened to agree would keep its luck as its label,
    so how many answers it gets must not depend on them.
    """
    known = ~np.isnan(spread)
    own = np.where(known, spread, 0)
    in_group = ratio(total(group, own, 0)[group] - own, total(group, known, 0)[group] - known)
    return np.where(np.isnan(in_group), ratio(own.sum() - own, known.sum() - known, 0.5), in_group)


def next_round(risk: Floats, have: Ints, room: Ints, budget: float, precision: float | None) -> Ints:
    """How many more answers each item gets. `room` is the most that it may get, and `budget` the most in all."""
    more = np.clip(FIRST_ROUND - have, 0, room)
    if not more.any():
        open_ = np.flatnonzero((room > 0) & (risk > (precision or -1)))
        riskiest = open_[np.argsort(-risk[open_], kind="stable")]
        more[riskiest if np.isinf(budget) else riskiest[: int(np.ceil(ROUND_SHARE * len(open_)))]] = 1
    order = np.argsort(-risk, kind="stable")
    affordable = np.minimum(np.cumsum(more[order]), max(np.floor(budget), 0))
    more[order] = np.diff(affordable, prepend=0)
    return np.asarray(more)
