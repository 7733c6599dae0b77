"""Who to approve on Prolific, who needs a person's look, and who is owed a bonus."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from crowdgold.study.model import Task

PAYABLE = ("awaiting review", "approved", "partially approved")
# Prolific's own grounds for rejection; low agreement is not among them.
SHORT_STUDY_SECONDS = 300
DEVIATIONS_TOO_FAST = 3


class PayLists(NamedTuple):
    approve: list[str]
    review: pd.DataFrame
    bonus: pd.DataFrame


def _grounds(sessions: pd.DataFrame) -> "pd.Series[str]":
    seconds = sessions["seconds"]
    grounds = {
        "no answers were found": sessions["pages"] == 0,
        "failed test questions": sessions["failed"] >= (1 if seconds.median() < SHORT_STUDY_SECONDS else 2),
        "three standard deviations faster than the mean": seconds
        < seconds.mean() - DEVIATIONS_TOO_FAST * seconds.std(),
    }
    rows = zip(*grounds.values(), strict=True)
    texts = ["; ".join(name for name, holds in zip(grounds, row, strict=True) if holds) for row in rows]
    return pd.Series(texts, index=sessions.index, dtype="str")


def pay_lists(sessions: pd.DataFrame, task: Task, hourly_wage: float, paid: "pd.Series[float]") -> PayLists:
    """`sessions` also counts each one's `pages` and `failed` test questions; `paid` is by worker."""
    sessions = sessions[sessions["status"].isin(PAYABLE)]
    sessions = sessions.assign(grounds=_grounds(sessions))
    waiting, worked = sessions[sessions["status"] == PAYABLE[0]], sessions[sessions["pages"] > 0]
    ready = waiting[waiting["pages"] > 0]
    review = waiting.loc[waiting["grounds"] != "", ["worker", "session", "seconds", "pages", "failed", "grounds"]]
    earned = task.reward if task.reward is not None else worked["pages"] * (np.nan if task.pay is None else task.pay)
    bonus = (
        worked.assign(earned=earned).dropna(subset=["earned", "seconds"]).groupby("worker")[["seconds", "earned"]].sum()
    )
    bonus["paid"] = paid.reindex(bonus.index, fill_value=0.0)
    owed = hourly_wage * bonus["seconds"] / 3600 - bonus["earned"] - bonus["paid"]
    bonus["amount"] = np.ceil((owed * 100).round(6)) / 100
    approve = ready["session"].where(ready["session"] != "", ready["worker"]).tolist()
    return PayLists(approve, review, bonus[bonus["amount"] > 0].reset_index())
