"""Approve and bonus lists, for each Prolific study. One session may have answered several tasks."""

import numpy as np
import pandas as pd

from crowdgold.arrays import first_of, total
from crowdgold.collect.pay import pay_lists
from crowdgold.files import new_folder, write_text
from crowdgold.methods import METHODS
from crowdgold.methods.intake import text_of
from crowdgold.pipeline.plan import Plan
from crowdgold.quality.records import UNPAID
from crowdgold.quality.submissions import Submissions
from crowdgold.quality.withdrawal import stand_ins
from crowdgold.readers.lists import read_ids, read_paid
from crowdgold.readers.prolific import read_sessions, sessions_of
from crowdgold.stages.loading import load_submissions
from crowdgold.storage import as_text, read_parquet, write_worksheet

NO_EXPORT = "in_no_export"


def _work_done(plan: Plan, name: str) -> pd.DataFrame:
    """The task's sessions with what each did, and a row for each worker who has none."""
    task, rows = plan.study.tasks[name], read_parquet(plan.layout.raw(name, "rows"))
    sessions, submissions = read_sessions(plan.source, name), load_submissions(plan, name)
    first = rows.iloc[first_of(Submissions.of(rows, METHODS[task.method].intake.answers_whole_items).submission)]
    # A worker who withdrew is still owed their pay.
    hidden = stand_ins(read_ids(plan.source, plan.study.withdrawn))
    as_in_rows = sessions.assign(worker=[hidden.get(id_.casefold(), id_) for id_ in sessions["worker"]])
    matched, reason = sessions_of(first, as_in_rows), submissions["reason"]
    sent = ((reason != "not_a_response") & ~submissions["copy"]).to_numpy()
    page, place = matched.explode(str.split)
    # A page that could belong to several sessions counts in each, so that none of them goes unpaid.
    share = 1 / np.bincount(page)[page]
    amounts = {
        "pages": sent[page],
        "failed": (reason == "check_failed").to_numpy()[page],
        "earning": (sent & ~reason.isin(UNPAID).to_numpy())[page] * share,
        "unsure": sent[page] & (share < 1),
    }
    session = place.each(int, int)
    counts = {key: total(session, each, len(sessions)) for key, each in amounts.items()}
    strays = pd.Series(text_of(first, "worker").texts()[matched.blank() & sent], dtype="str").value_counts()
    unknown = pd.DataFrame(
        {"worker": strays.index, "pages": strays.to_numpy(), "failed": 0, "unsure": 0, "session": ""}
    )
    done = pd.concat([sessions.assign(**counts), unknown.assign(study=NO_EXPORT, status="unknown")], ignore_index=True)
    done = done.astype({"pages": int, "failed": int})
    return done.assign(earned=done["earning"] * (np.nan if task.pay is None else task.pay))


def run(plan: Plan) -> None:
    work = pd.concat(_work_done(plan, name) for name in plan.tasks_where(prolific=True))
    by_session = work.groupby(["worker", "session"])
    sessions = by_session[["study", "status", "seconds"]].first()
    sessions = sessions.join(by_session[["pages", "failed", "unsure", "earned"]].sum(skipna=False)).reset_index()
    paid = read_paid(plan.source)
    with new_folder(plan.layout.private("pay")) as root:
        for study, theirs in sessions.groupby("study"):
            lists, folder = pay_lists(theirs, plan.study.hourly_wage, paid), root / str(study)
            write_worksheet(lists.review, folder / "review.csv")
            if study != NO_EXPORT:
                bonuses = zip(lists.bonus["worker"], lists.bonus["amount"], strict=True)
                write_text(folder / "approve.txt", "".join(f"{as_text(id_)}\n" for id_ in lists.approve))
                write_text(folder / "bonus.txt", "".join(f"{as_text(id_)},{amount:.2f}\n" for id_, amount in bonuses))
                write_worksheet(lists.bonus, folder / "bonus.csv")
