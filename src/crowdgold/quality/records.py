"""What filtering leaves on record, under pseudonyms: submissions, exclusions and file names."""

import re

import numpy as np
import pandas as pd

from crowdgold.arrays import any_by, combine, count_of, first_of, total
from crowdgold.column import Column
from crowdgold.methods.intake import text_of
from crowdgold.pseudonyms import SHORTEST_TELLING_ID, Pseudonyms
from crowdgold.quality.filters import WITHDRAWN, per_submission, rejected_rows
from crowdgold.quality.ledger import KEPT, Ledger
from crowdgold.quality.submissions import Submissions

UNPAID = ("not_a_response", "skipped", "no_design")


def public_paths(
    rows: pd.DataFrame, paths: list[str], pseudonyms: Pseudonyms, withdrawn: frozenset[str]
) -> dict[str, str]:
    """Each path with the platform ids in it replaced."""
    file = text_of(rows, "file")
    owners: dict[str, list[str]] = {path: [] for path in paths}
    pieces = {path: _pieces(path) for path in paths}
    for name in ("worker", "submission", "session"):
        if name not in rows:
            continue
        ids = text_of(rows, name)
        first = first_of(file.codes, len(file.values))
        shared = any_by(file.codes, ids.codes != ids.codes[first][file.codes], len(first)) if len(rows) else first < 0
        for path, row in zip(file.values[~shared], first[~shared], strict=True):
            owners.setdefault(path, []).extend([ids[row]] * (name == "worker" or len(ids[row]) >= SHORTEST_TELLING_ID))
        telling = set(ids.values).intersection(piece for each in pieces.values() for piece in each)
        for path in paths:
            owners[path] += sorted(pieces[path] & telling)
    # A Potato folder is named after its worker even if they answered nothing.
    for path in paths:
        owners[path] += re.findall(r"([^/]+)/user_state\.json$", path)
    public = {path: pseudonyms.path(path, dict.fromkeys(ids)) for path, ids in owners.items()}
    # Not even a pseudonym may remain of a worker who withdrew.
    return public | {
        path: f"({WITHDRAWN})"
        for path in paths
        if pseudonyms.path(path, withdrawn) != path
        and (
            withdrawn & pieces[path]
            or any(id_.startswith(WITHDRAWN) for id_ in owners[path])
            or withdrawn & {*owners[path]}
        )
    }


def _pieces(path: str) -> set[str]:
    """The runs of a path's words that are long enough to be told for an id."""
    pieces = set()
    for name in path.split("/"):
        words = list(re.finditer(r"[^\W_]+", name))
        pieces |= {name[a.start() : b.end()] for at, a in enumerate(words) for b in words[at:]}
    return {piece for piece in pieces if len(piece) >= SHORTEST_TELLING_ID}


def submissions_table(rows: pd.DataFrame, found: Submissions, ledger: Ledger) -> pd.DataFrame:
    first = first_of(found.submission)
    preset = text_of(rows, "excluded").take(first)
    unpaid = found.copy[first] | rejected_rows(rows, found)[first] | preset.each(UNPAID.__contains__, bool)
    return pd.DataFrame(
        {
            "worker": found.worker[first].astype(np.int32),
            "reason": ledger.submission_reasons().categorical(),
            "copy": found.copy[first],
            "paid": ~unpaid,
            "stated": ~text_of(rows, "submission").take(first).blank(),
            "page": text_of(rows, "page").take(first).compact().categorical(),
            **{name: per_submission(rows, found.submission, name) for name in ("seconds", "reward") if name in rows},
        }
    )


def exclusions_table(
    rows: pd.DataFrame, found: Submissions, ledger: Ledger, pseudonyms: Pseudonyms, paths: dict[str, str]
) -> pd.DataFrame:
    """A row for each excluded submission, or for each answer that lost rows, with their number."""
    lost = np.flatnonzero(~ledger.kept)
    whole, reason = ledger.excluded_whole()[lost], ledger.row_reasons().take(lost)
    item = text_of(rows, "item").take(lost)
    question = [codes * ~whole for codes in (item.codes, text_of(rows, "shown").codes[lost])]
    entry = combine(found.submission[lost], reason.codes, *question)
    first = first_of(entry)
    several = any_by(entry, item.codes != item.codes[first][entry], len(first))
    order = np.argsort(first)
    at, reason, counts = lost[first][order], reason.take(first[order]), total(entry, None, count_of(entry))[order]
    shown = ~reason.each(WITHDRAWN.__eq__, bool)

    def column(name: str) -> Column:
        return text_of(rows, name).take(at).compact()

    table = pd.DataFrame(
        {
            "submission": column("submission").map(pseudonyms.submission).series().where(shown, ""),
            "worker": column("worker").map(pseudonyms.worker).series().where(shown, ""),
            "item": column("item").series().where(shown & ~several[order], ""),
            "reason": reason.series(),
            "file": column("file").map(paths.__getitem__).series().where(shown, ""),
            "line": pd.Series(rows["line"].to_numpy()[at], dtype="Int64").where(shown),
            "rows": counts.astype(int),
        }
    )
    assert table["rows"].sum() + ledger.row_reasons().each(KEPT.__eq__, bool).sum() == len(rows)
    return table
