"""The fastest peer that we could write: peer_pandas.py with its group-bys replaced by NumPy counting.

It takes only whole ratings from 1 to 5, with every unit rated in both halves.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from peer_pandas import main

SCALE = np.arange(1, 6)


def counts_of(ratings):
    unit = ratings["unit"].to_numpy()
    cells = unit * len(SCALE) + ratings["value"].to_numpy() - 1
    return np.bincount(cells, minlength=(unit.max() + 1) * len(SCALE)).reshape(-1, len(SCALE))


def aggregates(ratings):
    counts = counts_of(ratings)
    n, running = counts.sum(axis=1), counts.cumsum(axis=1)
    mean = counts @ SCALE / n
    middle = [(running <= rank[:, None]).sum(axis=1) + 1 for rank in ((n - 1) // 2, n // 2)]
    mode = (counts - np.abs(SCALE - mean[:, None]) / 10).argmax(axis=1) + 1
    return pd.DataFrame({"mean": mean, "median": (middle[0] + middle[1]) / 2, "mode": mode})


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]), aggregates, counts_of)
