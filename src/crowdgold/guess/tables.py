"""What a plain table holds, judged by its column names and values."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from crowdgold.readers import cells
from crowdgold.readers.reshape import NO_ANSWERS
from crowdgold.readers.sheet import Sheet

ALIASES = {
    "item": "item item_id INPUT:item_id instance_id instance sentence_id orig_id "
    "unit_id _unit_id ASSIGNMENT:task_id task_id task relation id",
    "worker": "worker worker_id _worker_id ASSIGNMENT:worker_id annotator annotator_id rater coder "
    "participant participant_id user user_id",
    "submission": "submission submission_id assignment_id ASSIGNMENT:assignment_id",
    "option": "option INPUT:option sense INPUT:sense sense_id sense_key word_sense",
    "value": "value rating score response answer judgment judgement choice label",
    "best": "best most best_item most_illustrative",
    "worst": "worst least worst_item least_illustrative",
    "role": "role",
    "seconds": "seconds duration",
    "check": "check",
    "start": "start begin start_offset",
    "end": "end end_offset",
    "submitted": "submitted ASSIGNMENT:submitted _created_at",
    "started": "ASSIGNMENT:started _started_at",
    "status": "ASSIGNMENT:status",
    "rejected": "_tainted",
    "reward": "ASSIGNMENT:reward",
}
AGREEMENT = ("strongly disagree", "disagree", "neither agree nor disagree", "agree", "strongly agree")
WORDED = {word: str(at) for at, word in enumerate(AGREEMENT, 1)} | {
    "neutral": "3",
    "somewhat disagree": "2",
    "somewhat agree": "4",
}
UNDECIDED = ("cannot decide", "can't decide", "don't know", "n/a", "na", "-")
USUAL_SCALES = ((1, 5), (0, 1), (1, 7), (0, 5), (1, 9), (1, 10), (0, 10), (-1, 1), (-3, 3), (0, 100), (-100, 100))


@dataclass
class Guess:
    """A task's settings, with the reason for each that was guessed."""

    settings: dict[str, Any]
    reasons: dict[str, str] = field(default_factory=dict)

    def set(self, key: str, value: object, reason: str) -> "Guess":
        self.settings[key], self.reasons[key] = value, reason
        return self


def by_alias(sheet: Sheet) -> dict[str, Any]:
    found = {ours: next(filter(None, map(sheet.header, names.split())), None) for ours, names in ALIASES.items()}
    return {ours: header.strip() for ours, header in found.items() if header}


def distinct(sheet: Sheet, headers: list[str]) -> set[str]:
    return {cells.clean(value) for header in headers for value in sheet.named(header).values} - {""}


def is_numeric(values: set[str]) -> bool:
    return bool(values) and all(np.isfinite(cells.number(value)) for value in values)


def with_scale(guess: Guess, values: set[str], has_options: bool, rated: bool = False) -> Guess:
    """The method and scale that these answers suggest."""
    words = {value: cells.caseless(value) for value in values}
    meanings = {value: WORDED[word] for value, word in words.items() if word in WORDED}
    meanings |= {value: "" for value, word in words.items() if word in UNDECIDED}
    numbers = {meanings.get(value, value) for value in values} - {""}
    if has_options and values and all(cells.truth(value) in (0, 1) for value in values):
        return guess.set("method", "select", "each option has a yes or a no")
    if not is_numeric(numbers) or (not has_options and not rated and len(numbers) <= 2):
        return guess.set("method", "choice", "the answers look like categories")
    low, high = min(map(cells.number, numbers)), max(map(cells.number, numbers))
    scale = next(
        (each for each in USUAL_SCALES if each[0] <= low and high <= each[1]), (int(np.floor(low)), int(np.ceil(high)))
    )
    guess.set(
        "method",
        "likert",
        "the answers are ratings" + ("" if has_options else "; use `choice` if the numbers are categories"),
    )
    if meanings:
        guess.set("values", dict(sorted(meanings.items())), "worded answers; an empty value is a blank")
    return guess.set("scale", list(scale), f"the answers run from {low:g} to {high:g}; check the ends")


def _answer_column(sheet: Sheet) -> str | None:
    """Toloka's output, or the Figure Eight question that has a gold column."""
    golden = [header.removesuffix("_gold") for header in sheet.columns if header.endswith("_gold")]
    return next((header for header in sheet.columns if header.startswith("OUTPUT:") or header in golden), None)


def _shown_columns(sheet: Sheet, columns: dict[str, Any]) -> list[str]:
    picks = distinct(sheet, [columns["best"], columns["worst"]])
    rest = [header for header in sheet.columns if header not in columns.values()]
    return [header for header in rest if distinct(sheet, [header]) & picks] or [h for h in rest if re.search(r"\d$", h)]


def guess_table(sheet: Sheet) -> Guess | None:
    """None for a table that holds no answers."""
    columns, guess = by_alias(sheet), Guess({})
    if "_unit_id" in sheet and "_id" in sheet:
        columns["submission"] = "_id"
    if answer := _answer_column(sheet):
        columns["value"] = answer
    if "best" in columns and "worst" in columns:
        columns = {ours: header for ours, header in columns.items() if ours not in ("value", "option")}
        columns["shown"] = sheet.header("shown") or _shown_columns(sheet, columns)
        if columns.get("item", "").casefold() == "id":
            del columns["item"]
        guess.set("method", "maxdiff", "there is a best and a worst pick")
    elif "role" in columns and ("start" in columns or sheet.header("text")):
        columns.pop("value", None)
        guess.set(
            "method",
            *(("marking", "roles have offsets") if "start" in columns else ("gapfill", "roles have typed text")),
        )
    elif "value" in columns:
        values = distinct(sheet, [columns["value"]])
        if "option" not in columns and any(len(cells.parts(value)) > 1 for value in values):
            columns["option"] = columns.pop("value")
            guess.set("method", "select", "a cell holds several ticks")
            ticked = "|".join(sorted({option for value in values for option in cells.parts(value)}))
            guess.set("constants", {"shown": ticked}, "all that anyone ticked; if items differ, give `options` instead")
        else:
            with_scale(guess, values, "option" in columns)
    elif "option" in columns and "worker" in columns:
        guess.set("method", "select", "rows name the options that a worker ticked")
    elif not _as_wide(sheet, columns, guess):
        return None
    own = {
        ours: header
        for ours, header in columns.items()
        if not isinstance(header, str) or cells.caseless(header) != ours
    }
    if "_unit_id" in sheet:
        guess.set("dates", "month-first", "as Figure Eight writes them")
    return guess.set("columns", own, "ours, then the file's") if own else guess


def _as_wide(sheet: Sheet, columns: dict[str, Any], guess: Guess) -> bool:
    rest = [
        header
        for header in sheet.columns
        if header.strip() and header not in columns.values() and not NO_ANSWERS.fullmatch(header)
    ]
    if "item" not in columns or len(rest) < 2:
        return False
    columns["value"] = "{option}" if "worker" in columns else "{worker}"
    with_scale(guess, distinct(sheet, rest), "worker" in columns or "option" in columns)
    return True
