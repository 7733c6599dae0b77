"""Qualtrics exports: matrix, multiple-choice and best-worst questions."""

import json
import re
from collections import defaultdict

import numpy as np

from crowdgold.column import Column
from crowdgold.errors import refusal
from crowdgold.readers.cells import JOINER, caseless, clean, number
from crowdgold.readers.export import Export, Request, one_or_list, sole_question
from crowdgold.readers.reshape import QUESTION
from crowdgold.readers.sheet import Sheet
from crowdgold.readers.tables import InputFile

FIXED = {
    "submission": "ResponseId",
    "worker": "PROLIFIC_PID",
    "session": "SESSION_ID",
    "seconds": "Duration (in seconds)",
    "started": "StartDate",
    "submitted": "EndDate",
    "excluded": "Status",
}
NOT_ANSWERS = {"1", "2", "8", "9", "12", "17", "survey preview", "survey test", "spam", "imported spam"}
UNANSWERED = "-99"
# An empty list says that the question was seen, where an empty cell says nothing.
SEEN = "[]"
Rows = dict[str, str]


def _without_caption_rows(sheet: Sheet) -> tuple[Sheet, dict[str, str]]:
    """Up to two more header rows, told from respondents by content and not by count."""
    first = {header: column[0] for header, column in sheet.columns.items()} if len(sheet) else {}
    if "ResponseID" in first.values():
        # Legacy files call the fixed columns V1, V2, ... and name them in the second row.
        names = {header: first[header] if re.fullmatch(r"V\d+", header) else header for header in first}
        sheet = sheet.renamed({names[header]: column for header, column in sheet.columns.items()}, {})
    marker = sheet.header("ResponseId") or sheet.header("StartDate") or sheet.header("EndDate")
    if marker is None:
        raise refusal(sheet.file, "is not a Qualtrics export: it has no ResponseId column", sheet.header_line)
    extra = 0
    while extra < min(2, len(sheet)) and not re.match(r"R_|[^{]*\d", sheet[marker][extra]):
        extra += 1
    captions = {header: column[0] for header, column in sheet.columns.items()} if extra else {}
    return sheet.without_rows(np.arange(len(sheet)) < extra), captions


def _matrices(sheet: Sheet) -> dict[str, Rows]:
    """Each question that has a column per row, with the header of each row's number."""
    questions: dict[str, Rows] = defaultdict(dict)
    for header in sheet.columns:
        if found := re.fullmatch(r"(.+)_(\d+)", header.strip()):
            questions[found[1]][found[2]] = header
    return questions


def _row_names(rows: Rows, captions: dict[str, str], request: Request) -> dict[str, str]:
    """A row goes by its text, unless the study renames its number."""
    renamed = request.task.rename.get("option", {})
    texts = {row: re.sub(" [–—] ", " - ", captions.get(header, "")).partition(" - ")[2] for row, header in rows.items()}
    prefix = _shared_question(list(texts.values()))
    names = {row: row if row in renamed else clean(text[prefix:]) or row for row, text in texts.items()}
    return names if len(set(names.values())) == len(names) else {row: row for row in rows}


def _shared_question(texts: list[str]) -> int:
    """How much of the captions is still the question, which may itself hold the dash."""
    cuts = [found.end() for found in re.finditer(" - ", texts[0])]
    return max((cut for cut in cuts if all(text[:cut] == texts[0][:cut] for text in texts)), default=0)


def _shown(sheet: Sheet, question: str, rows: Rows, names: dict[str, str]) -> tuple[Column, dict[str, Column]] | None:
    """The options that a best-worst question showed, and the option in each of its rows."""
    slots = [sheet.header(f"{question[1:]}.{row}_MAXDIFF") for row in rows]
    if all(slots):
        options = {row: sheet[str(slot)].map(clean) for row, slot in zip(rows, slots, strict=True)}
        return Column.zipped(list(options.values()), lambda *shown: JOINER.join(shown) * any(shown)), options
    options = {row: Column.constant(name, len(sheet)) for row, name in names.items()}
    if order := sheet.header(f"{question}_DO") or sheet.header(f"DO-Q-{question}"):
        return sheet[order].map(lambda cell: JOINER.join(names.get(r, r) for r in clean(cell).split("|"))), options
    places = [sheet.header(f"{question}_DO_{row}") for row in rows]
    if not all(places):
        return None

    def in_order(*cells: str) -> str:
        placed = [(number(cell), name) for cell, name in zip(cells, names.values(), strict=True) if cell.strip()]
        return JOINER.join(name for _, name in sorted(placed))

    return Column.zipped([sheet[str(place)] for place in places], in_order), options


def _best_worst(sheet: Sheet, captions: dict[str, str], request: Request) -> dict[str, Column]:
    if len(request.task.codes) < 2:
        advice = "say which, as in `codes: {best: 2, worst: 1}`"
        raise refusal(sheet.file, f"the code that means best differs between surveys; {advice}")
    columns = {}
    for question, rows in _matrices(sheet).items():
        if not (found := _shown(sheet, question, rows, _row_names(rows, captions, request))):
            continue
        columns[f"{question}.shown"], options = found
        for pick, code in request.task.codes.items():
            wanted = caseless(code)
            marked = [
                Column.zipped(
                    [sheet[header], options[row]], lambda c, o, w=wanted: o * (caseless(c).removesuffix(".0") == w)
                )
                for row, header in rows.items()
            ]
            columns[f"{question}.{pick}"] = Column.zipped(marked, lambda *given: one_or_list([*filter(None, given)]))
    if not columns:
        raise refusal(sheet.file, "does not say which options were shown; export it with the viewing order")
    return columns


def _packed(sheet: Sheet, rows: Rows, names: dict[str, str], as_ticks: bool) -> Column:
    def pack(*cells: str) -> str:
        if not any(map(clean, cells)):
            return ""
        given = {name: "" if cell == SEEN else clean(cell) for name, cell in zip(names.values(), cells, strict=True)}
        return json.dumps([name for name, cell in given.items() if cell not in ("", "0")] if as_ticks else given)

    return Column.zipped([sheet[header] for header in rows.values()], pack)


def read(file: InputFile, request: Request) -> Export:
    sheet, captions = _without_caption_rows(file.table([*FIXED.values(), "V{n}", *request.names]))
    sheet = sheet.with_columns(
        {n: c.map(lambda cell: SEEN if cell.strip() == UNANSWERED else cell) for n, c in sheet.columns.items()}
    )
    if status := sheet.header("Status"):
        reasons = sheet[status].map(lambda cell: "not_a_response" * (caseless(cell).removesuffix(".0") in NOT_ANSWERS))
        sheet = sheet.with_columns({status: reasons})
    method = request.task.method
    if method == "maxdiff":
        defaults = {ours: f"{{set}}.{ours}" for ours in ("shown", "best", "worst")}
        return Export(sheet.with_columns(_best_worst(sheet, captions, request)), FIXED | defaults)
    if method == "select":
        # Ticks are joined by a bare comma; within a choice's text, a space follows it.
        ticks = filter(None, map(sheet.header, request.task.columns.get("option", [])))
        sheet = sheet.with_columns(
            {header: sheet[header].map(lambda cell: re.sub(",(?! )", "|", cell)) for header in ticks}
        )
    matrices = {q: rows for q, rows in _matrices(sheet).items() if q not in sheet and not q.endswith("_DO")}
    sheet = sheet.with_columns(
        {
            q: _packed(sheet, rows, _row_names(rows, captions, request), method == "select")
            for q, rows in matrices.items()
        }
    )
    rated = [q for q in matrices if not sheet.header(f"{q}_DO")]
    return Export(sheet, FIXED | {"item": QUESTION} | sole_question(file, request, rated))
