"""Prolific's approve and bonus lists."""

import numpy as np

from crowdgold.arrays import first_of, total
from crowdgold.collect.pay import pay_lists
from crowdgold.errors import refusal
from crowdgold.files import write_text
from crowdgold.methods import METHODS
from crowdgold.pipeline.plan import Plan
from crowdgold.quality.submissions import Submissions
from crowdgold.readers.lists import read_ids, read_paid
from crowdgold.readers.prolific import read_sessions, session_of
from crowdgold.stages.loading import load_submissions
from crowdgold.storage import as_text, read_parquet, write_worksheet


def run(plan: Plan, name: str) -> str:
    source, task = plan.source, plan.study.tasks[name]
    rows, sessions = read_parquet(plan.layout.raw(name, "rows")), read_sessions(source, name)
    submissions = load_submissions(plan, name)
    first = first_of(Submissions.of(rows, METHODS[task.method].intake.answers_whole_items).submission)
    session = (session_of(rows, sessions)[first] if len(rows) else first) + 1
    distinct, failed = ~submissions["copy"].to_numpy(), (submissions["reason"] == "check_failed").to_numpy()
    pages, failures = (total(session, flags, len(sessions) + 1)[1:].astype(int) for flags in (distinct, failed))
    # A worker who withdrew has left no rows to count, and is still owed their pay.
    withdrew = sessions["worker"].isin(read_ids(source, plan.study.withdrawn)).to_numpy()
    usual = int(np.median(pages[pages > 0])) if pages.any() else 1
    paid = read_paid(source)
    if len(plan.tasks_where(prolific=True)) > 1 and (paid["task"] == "").any():
        raise refusal(plan.study.paid, "several tasks pay on Prolific, so each row needs its task", column="task")
    paid_here = paid[paid["task"].isin(["", name])].groupby("worker")["amount"].sum()
    sessions = sessions.assign(pages=np.where(withdrew, usual, pages), failed=failures)
    lists = pay_lists(sessions, task, plan.study.hourly_wage, paid_here)
    folder = plan.layout.private("pay", name)
    bonuses = zip(lists.bonus["worker"], lists.bonus["amount"], strict=True)
    write_text(folder / "approve.txt", "".join(f"{as_text(id_)}\n" for id_ in lists.approve))
    write_text(folder / "bonus.txt", "".join(f"{as_text(worker)},{amount:.2f}\n" for worker, amount in bonuses))
    write_worksheet(lists.review, folder / "review.csv")
    write_worksheet(lists.bonus.assign(task=name), folder / "bonus.csv")
    return f"{len(lists.approve)} to approve, {len(lists.review)} to review, {len(lists.bonus)} bonuses"
