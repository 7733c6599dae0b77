"""Our Dawid-Skene beside crowd-kit's, which has no priors, so ours are set to 0.

PEERS_ENV=/a/venv/with/crowd-kit python benchmarks/dawid_skene.py
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import shapes

from crowdgold.stats.dawid_skene import DawidSkene, Priors

ROUNDS = 20


def side_by_side(items):
    """The largest gap between the two posteriors, and each side's seconds."""
    table = shapes.choices(words=1, items=items)[0][["item", "worker", "value"]].set_axis(
        ["task", "worker", "label"], axis=1
    )
    with tempfile.TemporaryDirectory() as folder:
        answers, posterior = Path(folder, "answers.parquet"), Path(folder, "posterior.npy")
        table.to_parquet(answers)
        python, script = Path(os.environ["PEERS_ENV"], "bin/python"), Path(__file__).with_name("peer_crowdkit.py")
        their_seconds = float(subprocess.check_output([python, script, answers, posterior, str(ROUNDS)]))
        theirs = np.load(posterior)
    started = time.perf_counter()
    item, worker, choice = (pd.factorize(table[name], sort=True)[0] for name in table)
    ours = DawidSkene(item, worker, choice, np.zeros(items, dtype=int), Priors(0, 0, 0)).posterior(ROUNDS)
    return np.abs(ours - theirs).max(), time.perf_counter() - started, their_seconds


if __name__ == "__main__":
    gap, ours, theirs = side_by_side(100_000)
    print(f"1M answers, {ROUNDS} rounds: {ours:.2f} s, and crowd-kit {theirs:.2f} s ({theirs / ours:.0f}×)")
    print(f"largest gap between the posteriors: {gap:.0e}")
