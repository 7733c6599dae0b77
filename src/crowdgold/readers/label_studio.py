"""Label Studio's JSON export. An annotation's number in the file stands for its line."""

import json
from collections import defaultdict
from typing import Any

from crowdgold.errors import refusal
from crowdgold.readers.export import ANSWER_COLUMN, Export, Request, one_or_list, sole_question
from crowdgold.readers.sheet import Sheet
from crowdgold.readers.tables import InputFile, cell_text, flatten

FIXED = {
    "worker": "annotation.completed_by",
    "submission": "annotation.id",
    "seconds": "annotation.lead_time",
    "submitted": "annotation.created_at",
    "excluded": "annotation.skipped",
}
ITEM_NAMES = ("item", "item_id", "id", "task.id")
KINDS = {"likert": "rating", "rate": "rating", "select": "choices", "choice": "choices", "gapfill": "text"}
ALL_QUESTIONS = "annotation.answers"


def _answers(results: list[dict[str, Any]], kinds: dict[str, set[str]]) -> dict[str, str]:
    answers, spans = {}, defaultdict[str, list[object]](list)
    for result in results:
        name, value = result.get("from_name"), result.get("value") or {}
        kind = next((key for key in ("labels", "choices", "rating", "number", "text") if key in value), "")
        if not name or not kind or ("start" in value) != (kind == "labels"):
            continue
        kinds["rating" if kind == "number" else kind].add(name)
        if kind == "labels":
            spans[name] += [value | {"label": label} for label in value["labels"]]
        else:
            given = value[kind] if isinstance(value[kind], list) else [value[kind]]
            answers[name] = one_or_list([cell_text(each) for each in given])
    return answers | {name: json.dumps(marked) for name, marked in spans.items()}


def _record(task: dict[str, Any], annotation: dict[str, Any]) -> dict[str, str]:
    worker = annotation.get("completed_by")
    # The account's number, never its e-mail address.
    fixed = {key: annotation.get(key) for key in ("id", "lead_time", "created_at")} | {
        "completed_by": worker.get("id", worker.get("email")) if isinstance(worker, dict) else worker,
        "skipped": "skipped" if annotation.get("was_cancelled") in (True, "true") else "",
    }
    return flatten(task["data"]) | {"task.id": cell_text(task.get("id"))} | flatten(fixed, "annotation.")


def read(file: InputFile, request: Request) -> Export:
    kinds: dict[str, set[str]] = defaultdict(set)
    tasks = file.json()
    try:
        by_task = [
            [
                (_record(task, annotation), _answers(annotation["result"], kinds))
                for annotation in task["annotations" if "annotations" in task else "completions"]
            ]
            for task in tasks
        ]
    except (KeyError, TypeError, AttributeError):
        cause = "is not Label Studio's full JSON export, a list of tasks with data and annotations"
        raise refusal(file.name, cause) from None
    method = request.task.method
    fitting = kinds[KINDS.get(method, "labels")] or (kinds["choices"] if method in ("likert", "rate") else set())
    # A question for each option or role makes one answer together.
    together = not request.names_answer() and (
        method == "gapfill" or (KINDS.get(method) == "rating" and len(fitting) > 1)
    )
    found = {ANSWER_COLUMN[method]: ALL_QUESTIONS} if together else sole_question(file, request, fitting)
    named = {name for names in request.task.columns.values() for name in names}
    asked = fitting if together else {*found.values(), *named} & {name for names in kinds.values() for name in names}
    records, lines, line = [], [], 0
    for annotations in by_task:
        answered = {name for _, answers in annotations for name in answers}
        for record, answers in annotations:
            line += 1
            # A task that was given only other questions is no part of this one.
            if not asked or not answered or answered & asked:
                packed = (
                    json.dumps(
                        {
                            name: answers.get(name, "")
                            for name in sorted(asked if method == "gapfill" else (asked & answered or asked))
                        }
                    )
                    if together
                    else ""
                )
                records.append(record | answers | {ALL_QUESTIONS: packed})
                lines.append(line)
    sheet = Sheet.of_records(file.name, records, lines)
    defaults = FIXED | {"item": next((name for name in ITEM_NAMES if sheet.header(name)), "item")}
    defaults |= {ours: ours for ours in ("shown", "best", "worst", "check")}
    if method in ("marking", "gapfill"):
        defaults["passage"] = "text"
    if method == "maxdiff" and defaults["item"] == "task.id":
        del defaults["item"]
    return Export(sheet, defaults | found, {"offsets": "utf-16"})
