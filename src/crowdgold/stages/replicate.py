"""One job's share of a task's split-half trials."""

import pandas as pd

from crowdgold.evidence.replicability import Halves, run_trials
from crowdgold.pipeline.plan import Plan
from crowdgold.pipeline.progress import counted
from crowdgold.pipeline.shards import trials_of
from crowdgold.stages.loading import load_method
from crowdgold.storage import read_parquet, write_parquet


def run(plan: Plan, name: str, shard: int) -> str:
    numbers = trials_of(shard, plan.shards(name), plan.study.trials)
    halves = run_trials(load_method(plan, name), plan.study.seed, counted(numbers, "trials"), plan.study.trials)
    for frame, path in zip(halves, plan.layout.halves(name, shard), strict=True):
        write_parquet(frame, path)
    return f"ran {len(numbers)} trials"


def load_halves(plan: Plan, name: str) -> Halves:
    """All shards' trials, in the order that one job would have run them."""
    paths = [plan.layout.halves(name, shard) for shard in range(plan.shards(name))]
    values = pd.concat(read_parquet(values) for values, _ in paths)
    return Halves(values.sort_values("trial", kind="stable"), read_parquet(paths[0][1]))
