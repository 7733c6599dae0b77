"""Split-half trials. Each trial has its own random stream, so any split across jobs gives the same numbers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from crowdgold.arrays import Floats, mean_by
from crowdgold.evidence.metrics import Metrics, Scored, joined_notes
from crowdgold.methods.base import Method, Subset
from crowdgold.methods.maxdiff import MaxDiff
from crowdgold.methods.roles import Roles
from crowdgold.pipeline.shards import TRIALS_TOGETHER
from crowdgold.stats.correlation import pearson, spearman
from crowdgold.stats.estimate import Estimate, Summary, average
from crowdgold.stats.sampling import generator, spearman_brown

# A model is refitted on both halves of every trial, so it gets fewer trials where they vary less.
ROWS_FITTED = 1_000_000
CORRELATIONS: dict[str, Callable[..., Floats]] = {"pearson": pearson, "spearman": spearman}
NO_HALVES = "undefined: no item has two answers, or all labels are equal"


class Halves(NamedTuple):
    """`values` has each trial's figure for each part; `shifts` what their intervals need."""

    values: pd.DataFrame
    shifts: pd.DataFrame


def model_trials(method: Method, trials: int) -> int:
    return min(trials, max(1, ROWS_FITTED // max(len(method.data.rows), 1)))


def run_trials(method: Method, seed: int, numbers: Iterable[int], trials: int) -> Halves:
    values: dict[str, list[Floats]] = defaultdict(list)
    early: dict[tuple[str, int], list[Estimate]] = defaultdict(list)
    keys: list[tuple[str, int, int]] = []
    for trial in numbers:
        names = [n for n in method.aggregates if n not in method.models or trial < model_trials(method, trials)]
        halves = method.shuffler.halves(generator(seed, "halves", trial))
        first, second = (method.aggregate(names, Subset(half, 0.5)) for half in halves)
        for name in names:
            scored = Scored.of(method, method.concordance(first[name], second[name]), trial < TRIALS_TOGETHER)
            for grouped, estimate in enumerate(scored):
                keys.append((name, grouped, trial))
                for column in ("value", "n", "floor"):
                    values[column].append(getattr(estimate, column))
                if trial < TRIALS_TOGETHER:
                    early[name, grouped].append(estimate)
        if isinstance(method, MaxDiff):
            both = ~np.isnan(first["score"] + second["score"])
            for name, correlation in CORRELATIONS.items():
                keys.append((name, 0, trial))
                rho = correlation(np.zeros(both.sum(), dtype=np.intp), first["score"][both], second["score"][both], 1)
                for column, cell in (("value", rho), ("n", np.array([both.sum()])), ("floor", np.array([-1]))):
                    values[column].append(cell)
    sizes = [len(each) for each in values["value"]]
    table = pd.DataFrame(keys, columns=["variant", "grouped", "trial"]).take(np.repeat(np.arange(len(keys)), sizes))
    table = table.assign(part=np.concatenate([np.arange(size) for size in sizes]))
    shifts = [
        pd.DataFrame({"variant": name, "grouped": grouped, "item": mean.item, "part": mean.part, "shift": mean.shift})
        for (name, grouped), mean in zip(early, map(average, early.values()), strict=True)
    ]
    columns = {name: np.concatenate(parts).astype(float) for name, parts in values.items()}
    return Halves(table.assign(**columns), pd.concat(shifts) if shifts else pd.DataFrame())


def joined(shards: Sequence[Halves]) -> Halves:
    """All shards' trials, in the order that one job would have run them. The first has the intervals."""
    values = pd.concat(shard.values for shard in shards)
    return Halves(values.sort_values("trial", kind="stable"), shards[0].shifts)


def replicability(method: Method, halves: Halves, variant: str) -> Scored:
    estimates = []
    for grouped, size in enumerate((1, method.by_group.size)):
        rows, shifts = (table[(table["variant"] == variant) & (table["grouped"] == grouped)] for table in halves)
        value, n, floor = (
            mean_by(rows["part"].to_numpy(int), rows[name].to_numpy(), size) for name in ("value", "n", "floor")
        )
        why = np.where(np.isnan(value), NO_HALVES, "")
        part, item = (shifts[name].to_numpy(int) for name in ("part", "item"))
        estimates.append(Estimate(value, np.nan_to_num(n).round(), why, part, shifts["shift"].to_numpy(), floor, item))
    return Scored(*estimates)


def _projected(summary: Summary, factor: float) -> Summary:
    value = np.array([spearman_brown(each, factor) for each in summary.value], dtype=float)
    slope = factor / np.square(1 + (factor - 1) * np.maximum(summary.value, 0))
    why = np.where(
        np.isnan(value) & (summary.why == ""), "undefined: the halves do not agree beyond chance", summary.why
    )
    return summary._replace(value=value, why=why, variance=summary.variance * slope**2, floor=np.zeros(len(value)))


def add_replicability(metrics: Metrics, method: Method, halves: Halves, trials: int) -> None:
    answers = max(method.answers_per_item, 2)
    for name in method.aggregates:
        done = model_trials(method, trials) if name in method.models else trials
        fewer = f"from {done} of the {trials} trials" if done < trials else ""
        scored = replicability(method, halves, name)
        if isinstance(method, Roles):
            metrics.scored("replicability", name, scored, joined_notes("word overlap between the halves, not α", fewer))
            continue
        metrics.scored("replicability", name, scored, fewer)
        pooled, grouped = (_projected(estimate.summary(), answers / (answers // 2)) for estimate in scored)
        note = joined_notes(f"Spearman-Brown projection to {answers} answers an item", fewer)
        metrics.summaries("replicability_full", name, pooled, grouped, note)
    if isinstance(method, MaxDiff):
        for name in CORRELATIONS:
            estimate = replicability(method, halves, name).pooled
            note = joined_notes(str(estimate.why[0]), "correlation between the halves' scores")
            metrics.number("split_half", estimate.value[0], name, estimate.n[0], note)
