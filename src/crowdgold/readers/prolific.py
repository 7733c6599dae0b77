"""Prolific's export, of which only ids, status and time are read."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from crowdgold.arrays import Ints, combine, first_of, total
from crowdgold.column import Column
from crowdgold.errors import Problems
from crowdgold.methods.intake import text_of
from crowdgold.readers import cells
from crowdgold.readers.catalog import open_table
from crowdgold.readers.sheet import Sheet
from crowdgold.study.inputs import find
from crowdgold.study.load import StudyFile

REJECTED = {"rejected", "returned", "timed-out", "timed out", "timed_out", "expired", "screened out"}
# Participants often type their Prolific address for their id.
MAIL_DOMAIN = "@email.prolific.com"
OPEN = {"active", "reserved", "awaiting review"}


def _study_of(file: str) -> str:
    """An export's name holds the id of its study."""
    stem = Path(file).name.split(".")[0]
    return found.group() if (found := re.search("[0-9a-f]{24}", stem)) else stem or "export"


def read_sessions(source: StudyFile, name: str) -> pd.DataFrame:
    """A row for each Prolific submission. Of two downloads, the one with the final status counts."""
    problems = Problems()
    required = ["Participant id", "Status"]
    files = find(source, source.study.tasks[name].prolific).files
    sheet = Sheet.concat([open_table(source, path, required, ["Submission id", "Time taken"]) for path in files])
    sessions = pd.DataFrame(
        {
            "worker": cells.ids(sheet, "Participant id", problems, required=True).series(),
            "session": cells.ids(sheet, "Submission id", problems).series(),
            "study": sheet.files().map(_study_of).series(),
            "status": sheet["Status"].map(cells.caseless).series(),
            "seconds": cells.numbers(sheet, "Time taken", problems),
        }
    )
    problems.raise_any()
    progress = sessions["status"].map(lambda status: (status not in OPEN) + (status != "active"))
    latest = sessions.iloc[np.argsort(progress.to_numpy(), kind="stable")]
    return latest.drop_duplicates(["worker", "session"], keep="last").sort_values(["worker", "session"])


def session_of(rows: pd.DataFrame, sessions: pd.DataFrame) -> Ints:
    """Each row's place in `sessions`: by its own session id, else its worker's best one; -1 for none."""
    rejected = sessions["status"].isin(REJECTED).to_numpy()
    by_worker = {sessions["worker"].iloc[at].casefold(): int(at) for at in np.argsort(~rejected, kind="stable")}
    by_session = {session: at for at, session in enumerate(sessions["session"]) if session}
    at = text_of(rows, "worker").each(lambda id_: by_worker.get(id_.casefold().removesuffix(MAIL_DOMAIN), -1), int)
    if "session" in rows:
        own = Column.of(rows["session"]).each(lambda session: by_session.get(session, -1), int)
        at = np.where(own >= 0, own, at)
    return at


def with_sessions(rows: pd.DataFrame, sessions: pd.DataFrame) -> pd.DataFrame:
    """A session's status holds for all its pages, and its time is shared among them."""
    if not len(sessions) or not len(rows):
        return rows
    at = session_of(rows, sessions)
    page = combine(at + 1, Column.of(rows["submission" if "submission" in rows else "item"]).codes)
    pages = total((at + 1)[first_of(page)], None, 0)[at + 1]
    seconds = np.where(at >= 0, sessions["seconds"].to_numpy()[at] / pages, np.nan)
    rejected = (at >= 0) & sessions["status"].isin(REJECTED).to_numpy()[at]
    own = rows["seconds"].to_numpy() if "seconds" in rows else seconds
    return rows.assign(
        # A page answered too fast is so, however long the session was.
        own_seconds=np.where(np.isnan(own), seconds, own),
        unlisted=(at < 0) & text_of(rows, "excluded").blank(),
        seconds=np.where(np.isnan(seconds), rows.get("seconds", np.nan), seconds),
        rejected=rejected | rows.get("rejected", False),
    )
