"""What every reader returns: a row for each record, and the columns that it recommends."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from crowdgold.errors import quoted, refusal
from crowdgold.readers.sheet import Sheet
from crowdgold.readers.tables import InputFile
from crowdgold.study.model import Task

# The column of ours that holds each method's answer on a platform.
ANSWER_COLUMN = {
    "likert": "value",
    "rate": "value",
    "choice": "value",
    "select": "option",
    "maxdiff": "best",
    "marking": "spans",
    "gapfill": "text",
}


class Request(NamedTuple):
    """`names` are headers to expect; `inputs` is the table that the task joins to its answers."""

    task: Task
    names: list[str]
    inputs: Sheet | None = None

    def names_answer(self) -> bool:
        return any(ours in self.task.columns for ours in {*ANSWER_COLUMN.values(), "start"} - {"option", "text"}) or (
            ANSWER_COLUMN[self.task.method] in self.task.columns
        )


@dataclass(frozen=True)
class Export:
    sheet: Sheet
    defaults: Mapping[str, str]
    constants: Mapping[str, str] = field(default_factory=dict)


Reader = Callable[[InputFile, Request], Export]


def one_or_list(values: list[str]) -> str:
    return values[0] if len(values) == 1 else json.dumps(values) if values else ""


def sole_question(file: InputFile, request: Request, candidates: Iterable[str]) -> dict[str, str]:
    """The answer's column, where the file has just one question of the right kind."""
    fitting = sorted(set(candidates))
    ours = ANSWER_COLUMN[request.task.method]
    if request.names_answer():
        return {}
    if len(fitting) > 1:
        listing = ", ".join(map(quoted, fitting))
        advice = f"name one, as in `columns: {{{ours}: {fitting[0]}}}`"
        raise refusal(file.name, f"the questions {listing} could each hold the answer; {advice}")
    return dict.fromkeys([ours], fitting[0]) if fitting else {}
