"""crowd-kit's Dawid-Skene, in an environment of its own.

    python benchmarks/peer_crowdkit.py ANSWERS.parquet POSTERIOR.npy ROUNDS

Prints the seconds that the fit took.
"""

import sys
import time

import numpy as np
import pandas as pd
from crowdkit.aggregation import DawidSkene

answers = pd.read_parquet(sys.argv[1])
started = time.perf_counter()
posterior = DawidSkene(n_iter=int(sys.argv[3]), tol=-np.inf).fit_predict_proba(answers)
print(time.perf_counter() - started)
np.save(sys.argv[2], posterior.sort_index().sort_index(axis=1).to_numpy())
