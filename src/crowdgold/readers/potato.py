"""Potato's `user_state.json` files, and its JSON Lines and CSV exports."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from crowdgold.errors import InputError, Problems, quoted, refusal
from crowdgold.readers.cells import clean, listed
from crowdgold.readers.export import Export, Request, one_or_list, sole_question
from crowdgold.readers.pages import ANSWER_FIELD
from crowdgold.readers.sheet import Sheet
from crowdgold.readers.tables import InputFile, cell_text, parse_cell
from crowdgold.study.inputs import POTATO_STATE
from crowdgold.study.methods import RATED

# The kinds of scheme that can hold each method's answer, the likeliest first.
KINDS = {
    "likert": ("rows", "point"),
    "rate": ("rows", "point"),
    "select": ("ticks",),
    "choice": ("ticks", "point"),
    "marking": ("spans",),
    "gapfill": ("rows", "text"),
    "maxdiff": ("pair",),
}


class Visit(NamedTuple):
    """One worker's answers to one instance."""

    line: int
    cells: dict[str, str]
    labels: dict[str, dict[str, Any]]
    spans: dict[str, Any]


def _visits_in_state(file: InputFile) -> Iterator[Visit]:
    state = file.json()
    labelled, marked = state["instance_id_to_label_to_value"], state.get("instance_id_to_span_to_value", {})
    for line, instance in enumerate(sorted({*labelled, *marked}), 1):
        labels: dict[str, dict[str, Any]] = defaultdict(dict)
        spans = defaultdict(list)
        for label, value in labelled.get(instance, []):
            labels[label["schema"]][label["name"]] = value
        for span, _ in marked.get(instance, []):
            spans[span["schema"]].append(span)
        behaviour = state.get("instance_id_to_behavioral_data", {}).get(instance, {})
        seconds = float(behaviour.get("total_time_ms") or 0) / 1000
        cells = {
            "instance_id": instance,
            "user_id": cell_text(state["user_id"]),
            "session_id": cell_text((state.get("crowd_metadata") or {}).get("session_id")),
            "seconds": str(seconds or ""),
            "opened": cell_text(behaviour.get("session_start")),
        }
        yield Visit(line, cells, labels, spans)


def _visits_in_json_lines(file: InputFile) -> Iterator[Visit]:
    for line, record in file.json_lines():
        cells = {name: cell_text(record[name]) for name in ("instance_id", "user_id")}
        yield Visit(line, cells, record.get("labels") or {}, record.get("spans") or {})


def _visits_in_table(file: InputFile) -> Iterator[Visit]:
    sheet = file.table(["instance_id", "user_id"])
    ids = sheet.select(["instance_id", "user_id"])
    visits = [Visit(int(line), {n: ids[n][row] for n in ids.columns}, {}, {}) for row, line in enumerate(sheet.line)]
    for header, column in sheet.columns.items():
        scheme, dot, label = header.strip().partition(".")
        for row in np.flatnonzero(~column.map(clean).blank()) if dot else ():
            if label == "_spans":
                visits[row].spans[scheme] = parse_cell(column[row]) or column[row]
            else:
                visits[row].labels.setdefault(scheme, {})[label] = column[row]
    yield from visits


def _kind(labels: dict[str, Any]) -> str:
    if set(labels) <= {"best", "worst"}:
        return "pair"
    if set(labels) == {"text_box"}:
        return "text"
    if any(cell_text(value).removesuffix(".0") not in (name, "true", "on") for name, value in labels.items()):
        return "rows"
    return "point" if all(name.isdigit() for name in labels) else "ticks"


def _kinds(visits: list[Visit]) -> dict[str, str]:
    """Each scheme's kind, by all its answers: one answer alone can look like another kind's."""
    seen = defaultdict(set)
    for visit in visits:
        for scheme, labels in visit.labels.items():
            if labels:
                seen[scheme].add(_kind(labels))
        for scheme in visit.spans:
            seen[scheme].add("spans")
    return {
        scheme: min(kinds, key=("rows", "spans", "ticks", "text", "pair", "point").index)
        for scheme, kinds in seen.items()
    }


def _record(visit: Visit, kinds: dict[str, str]) -> dict[str, str]:
    cells = visit.cells | {"visit": f"{visit.cells['user_id']}/{visit.cells['instance_id']}"}
    for scheme, labels in visit.labels.items():
        if labels and kinds[scheme] == "pair":
            cells |= {f"{scheme}.{pick}": cell_text(labels.get(pick)) for pick in ("best", "worst")}
        elif labels:
            whole = json.dumps(labels) if kinds[scheme] == "rows" else one_or_list(list(labels))
            cells[scheme] = cell_text(labels["text_box"]) if kinds[scheme] == "text" else whole
    return cells | {scheme: cell_text(spans) for scheme, spans in visit.spans.items()}


def _visits(file: InputFile) -> list[Visit]:
    parse = _visits_in_json_lines if file.suffix in (".jsonl", ".json") else _visits_in_table
    try:
        return [
            visit._replace(
                labels={
                    s: {k: v for k, v in given.items() if v not in (None, "", False)}
                    for s, given in visit.labels.items()
                },
                spans=dict(visit.spans),
            )
            for visit in (_visits_in_state(file) if file.path.name == POTATO_STATE else parse(file))
        ]
    except InputError:
        raise
    except (KeyError, TypeError, AttributeError, ValueError):
        raise refusal(file.name, "is not laid out as Potato's output, which names each instance and user") from None


def _rows_shown(sheet: Sheet, inputs: Sheet | None, scheme: str) -> dict[str, str]:
    """The data file's list of a scheme's rows, so that one left unrated counts as a blank."""
    rated = {row for cell in sheet.named(scheme).values if isinstance(each := parse_cell(cell), dict) for row in each}
    lists = {
        name: {row for cell in sheet[name].values for row in listed(cell) or []}
        for name in (inputs.columns if inputs else ())
    }
    return next(({"shown": name} for name, rows in lists.items() if rated and rated <= rows), {})


def _joined(sheet: Sheet, inputs: Sheet) -> Sheet:
    key = inputs.header("id") or inputs.header("instance_id") or inputs.header("item")
    known = inputs[key].map(clean) if key else inputs.select(["id"])["id"]
    rows = {known[row]: row for row in range(len(inputs))}
    instance, problems = sheet["instance_id"], Problems()
    at = instance.each(lambda cell: rows.get(clean(cell), -1), int)
    sheet.complain(problems, at < 0, "instance_id", lambda row: f"{quoted(instance[row])} is not in {inputs.file}")
    problems.raise_any()
    return sheet.with_columns({n: c for n, c in inputs.take(at).columns.items() if n not in sheet})


def read(file: InputFile, request: Request) -> Export:
    return read_together([file], request)


def read_together(files: list[InputFile], request: Request) -> Export:
    """A worker's file has only the schemes that they touched, so all workers' files are judged as one."""
    problems, visits = Problems(), {}
    for file in files:
        with problems.collecting():
            visits[file.name] = _visits(file)
    problems.raise_any()
    kinds = _kinds([visit for each in visits.values() for visit in each])
    sheet = Sheet.concat(
        [
            Sheet.of_records(name, [_record(v, kinds) for v in each], (v.line for v in each))
            for name, each in visits.items()
        ]
    )
    defaults = {"item": "instance_id", "worker": "user_id", "submission": "visit", "session": "session_id"}
    defaults |= {"seconds": "seconds", "submitted": "opened", "page_answers": ANSWER_FIELD}
    if ANSWER_FIELD in sheet or not len(sheet):
        return Export(sheet, defaults)
    task = request.task
    sheet = _joined(sheet, request.inputs) if request.inputs else sheet
    fitting = ([scheme for scheme in kinds if kinds[scheme] == kind] for kind in KINDS[task.method])
    found = sole_question(files[0], request, next(filter(None, fitting), []))
    if task.method in RATED:
        defaults |= _rows_shown(sheet, request.inputs, task.columns.get("value", [found.get("value", "")])[0])
    if task.method == "maxdiff":
        return _best_worst(files[0], Export(sheet, defaults), request, found.get("best"))
    if task.method == "marking":
        defaults["passage"] = "text"
    return Export(sheet, defaults | found, {"offsets": "displayed"})


def _best_worst(file: InputFile, export: Export, request: Request, scheme: str | None) -> Export:
    if "shown" not in request.task.columns and not export.sheet.header("shown"):
        cause = "Potato does not save which options a best-worst tuple showed"
        raise refusal(file.name, f"{cause}; give them under `inputs`, as a table with the columns id and shown")
    picks = {pick: f"{scheme}.{pick}" for pick in ("best", "worst")} if scheme else {}
    defaults = {**export.defaults, "item": "item", "shown": "shown", **picks}
    return Export(export.sheet, defaults, {"picks": "position"} if scheme else {})
