"""What was read and kept, how long it took, and what it cost."""

import numpy as np
import pandas as pd

from crowdgold.evidence.metrics import Metrics
from crowdgold.quality.ledger import KEPT
from crowdgold.study.model import Task


def cost_of(task: Task, submissions: pd.DataFrame) -> tuple[float, str]:
    """What the distinct, unrejected submissions were paid, or why that is unknown."""
    paid = submissions[submissions["paid"]]
    if task.pay is None and ("reward" not in paid or paid["reward"].isna().any()):
        return np.nan, "undefined: `pay` is not set"
    if not paid["stated"].all():
        return np.nan, "undefined: with no submission column, the pages are unknown"
    if task.pay is None:
        return float(np.sort(paid["reward"]).sum()), "from the export's rewards"
    return task.pay * len(paid), ""


def add_counts(metrics: Metrics, submissions: pd.DataFrame, exclusions: pd.DataFrame, rows_read: int) -> None:
    lost = exclusions.groupby("reason")["rows"].sum()
    metrics.number("rows", rows_read - lost.sum(), KEPT, rows_read)
    for reason, count in lost.items():
        metrics.number("rows", count, str(reason), rows_read)
    counts = {str(reason): count for reason, count in submissions["reason"].value_counts().items() if count}
    for reason in (KEPT, *sorted(set(counts) - {KEPT})):
        metrics.number("submissions", counts.get(reason, 0), reason, len(submissions))


def add_effort(metrics: Metrics, task: Task, submissions: pd.DataFrame, labelled: int) -> None:
    paid = submissions[submissions["paid"]]
    seconds = np.sort(paid["seconds"].dropna().to_numpy()) if "seconds" in paid else np.zeros(0)
    untimed = "" if len(seconds) else "undefined: the answers have no times"
    median = float(np.median(seconds)) if len(seconds) else np.nan
    partly = f"{len(paid) - len(seconds)} submissions have no time" * (0 < len(seconds) < len(paid))
    metrics.number("median_seconds", median, n=len(seconds), note=untimed)
    metrics.number("hours", seconds.sum() / 3600 if len(seconds) else np.nan, n=len(seconds), note=untimed or partly)
    cost, note = cost_of(task, submissions)
    metrics.number("cost", cost, n=len(paid), note=note)
    per_label = cost / labelled if labelled else np.nan
    metrics.number("cost_per_label", per_label, n=labelled, note=note if labelled else "undefined: no labels")
    pay = task.pay if task.pay is not None else cost / len(paid) if len(paid) else np.nan
    wage = pay * 3600 / median if median > 0 else np.nan
    why = untimed or (note if np.isnan(pay) else "undefined: the median time is 0" * (median == 0))
    metrics.number("hourly_wage", wage, n=len(seconds), note=why)
