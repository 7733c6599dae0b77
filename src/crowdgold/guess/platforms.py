"""Which platform wrote a file, and which of its questions holds the answers."""

import re
from collections import defaultdict

from crowdgold.arrays import combine, count_of
from crowdgold.errors import InputError, refusal
from crowdgold.guess.tables import ALIASES, Guess, distinct, is_numeric, with_scale
from crowdgold.readers import cells
from crowdgold.readers.export import Export, Request
from crowdgold.readers.formats import READERS
from crowdgold.readers.sheet import Sheet
from crowdgold.readers.tables import InputFile, parse_cell
from crowdgold.study.inputs import POTATO_STATE
from crowdgold.study.model import Task

SIGNS = {
    "Turkle.Username": "turkle",
    "HITId": "mturk",
    "ResponseId": "qualtrics",
    "StartDate": "qualtrics",
    "Participant id": "prolific",
}
HEADERS = [*SIGNS, "instanceID", "text", "shown", "group", *" ".join(ALIASES.values()).split()]
REMARKS = re.compile("comment|feedback|remark|taskanswers|submit", re.IGNORECASE)


def format_of(file: InputFile) -> tuple[str, Sheet]:
    """The format, and the file as a plain table where it is one."""
    if file.path.name == POTATO_STATE:
        return "potato", Sheet.of_records(file.name, [], [])
    sheet = file.table(HEADERS)
    if sheet.header("data") and (sheet.header("annotations") or sheet.header("completions")):
        return "label-studio", sheet
    if "instance_id" in sheet and "user_id" in sheet and any("." in name or name == "labels" for name in sheet.columns):
        return "potato", sheet
    if "instanceID" in sheet and sheet.header("annotator"):
        return "phitag", sheet
    is_prolific = sheet.header("Status") and sheet.header("Submission id")
    return next(
        (name for sign, name in SIGNS.items() if sheet.header(sign) and (name != "prolific" or is_prolific)), "table"
    ), sheet


def _numbered(headers: list[str]) -> dict[str, list[str]]:
    """Headers by their pattern: rating1 and rating2 are both `rating{n}`."""
    patterns = defaultdict(list)
    for header in headers:
        names = iter(("{n}",) if len(re.findall(r"\d+", header)) == 1 else ("{i}", "{n}"))
        patterns[re.sub(r"\d+", lambda found, names=names: next(names, found[0]), header)].append(header)  # type: ignore[misc]
    return {pattern if len(each) > 1 else each[0]: each for pattern, each in patterns.items()}


def _mturk_item(sheet: Sheet, inputs: dict[str, list[str]]) -> list[str]:
    named = [
        pattern for pattern in inputs if re.fullmatch(r"Input\.(item|id|instance)(_?id)?_?(\{n\})?", pattern, re.I)
    ]
    ids = [pattern for pattern in inputs if re.search(r"id_?(\{n\})?$", pattern, re.I)]
    return named[:1] or [each for each in ids if "{" not in each] or ids[:1] or ["HITId"]


def _mturk(sheet: Sheet, guess: Guess) -> Guess:
    headers = [header for header in sheet.columns if header.startswith("Answer.") and not REMARKS.search(header)]
    inputs = _numbered([header for header in sheet.columns if header.startswith("Input.")])
    answers = _numbered(
        [header for header in headers if header.rpartition(".")[0] not in headers and distinct(sheet, [header])]
    )
    item = _mturk_item(sheet, inputs)
    columns: dict[str, object] = {"item": item[0] if len(item) == 1 else item}
    asked = combine(*(sheet[header].codes for pattern in item for header in inputs.get(pattern, [pattern])))
    if len(distinct(sheet, ["WorkerId"])) == 1 and len(distinct(sheet, ["AssignmentId"])) > count_of(asked):
        # Several people shared one account, as experts in a sandbox do.
        columns["worker"] = "AssignmentId"
    # Ids have no spaces, where glosses and sentences do.
    lists = sorted(
        (p for p in inputs if "{" in p and p not in item),
        key=lambda p: any(" " in v for v in distinct(sheet, inputs[p])),
    )
    picks = {
        pick: next((p for p in answers if re.search(word, p, re.I)), None)
        for pick, word in (("best", "best|most"), ("worst", "worst|least"))
    }
    if any(header.endswith(".entities") for header in headers):
        columns["passage"] = max(inputs, key=lambda pattern: max(map(len, distinct(sheet, inputs[pattern])), default=0))
        guess.set("method", "marking", "the answers are highlighted spans")
    elif all(picks.values()) and lists:
        columns |= picks | {"shown": lists[0]}
        guess.set("method", "maxdiff", "there is a best and a worst pick")
    elif not answers:
        raise refusal(sheet.file, "has no Answer column with anything in it")
    else:
        answer = max(
            answers, key=lambda pattern: (is_numeric(distinct(sheet, answers[pattern])), len(answers[pattern]))
        )
        values = distinct(sheet, answers[answer])
        if not is_numeric(values) and any(len(cells.parts(value)) > 1 for value in values):
            columns |= {"option": answer} | ({"shown": lists[0]} if lists else {})
            guess.set("method", "select", "an answer holds several ticks")
        else:
            per_option = answer.count("{") > "".join(item).count("{")
            option = next((pattern for pattern in lists if len(inputs[pattern]) == len(answers[answer])), None)
            columns["value"] = answer if option or not per_option else answer.replace("{n}", "{option}")
            columns |= {"option": option} if option and per_option else {}
            with_scale(guess, values, per_option)
        if "{i}" in answer:
            columns["item"] = item[0].replace("{n}", "{i}")
    return guess.set("columns", columns, "ours, then the file's; {n} stands for a number")


def _ratings(export: Export) -> set[str]:
    answers = distinct(export.sheet, [export.defaults["value"]])
    ratings: set[str] = set()
    for cell in answers:
        by_option = parse_cell(cell)
        ratings.update(map(str, by_option.values()) if isinstance(by_option, dict) else cells.parts(cell))
    return ratings - {""}


def guess_platform(file: InputFile, format_: str) -> Guess:
    guess = Guess({}).set("format", format_, "told from the file's layout")

    def read(method: str, **settings: object) -> Export:
        return READERS[format_](file, Request(Task.model_validate({"method": method, **settings}), []))

    if format_ in ("mturk", "turkle"):
        return _mturk(read("likert").sheet, guess)
    # The readers find the question themselves, where only one suits the method.
    codes = {"codes": {"best": "2", "worst": "1"}} if format_ == "qualtrics" else {}
    refusals = []
    for method, answer in {
        "likert": "value",
        "maxdiff": "best",
        "marking": "spans",
        "select": "option",
        "gapfill": "text",
    }.items():
        try:
            export = read(method, **(codes if method == "maxdiff" else {}))
        except InputError as error:
            refusals.append(error)
            continue
        if answer not in export.defaults or (
            format_ == "label-studio" and method == "maxdiff" and "best" not in export.sheet
        ):
            continue
        if method == "likert":
            if values := _ratings(export):
                packed = any(
                    isinstance(parse_cell(cell), dict) for cell in distinct(export.sheet, [export.defaults["value"]])
                )
                if format_ == "qualtrics" and any("MAXDIFF" in header for header in export.sheet.columns):
                    continue
                return with_scale(guess, values, packed or not export.sheet["option"].blank().all(), rated=True)
            continue
        if method == "select" and all(
            len(cells.parts(c)) < 2 for c in distinct(export.sheet, [export.defaults[answer]])
        ):
            return guess.set("method", "choice", "every answer is one option")
        if method == "maxdiff" and codes:
            guess.set("codes", codes["codes"], "the usual coding, but it differs between surveys: check it")
        return guess.set("method", method, "the kind of the first question found")
    raise refusals[0] if refusals else refusal(file.name, "has no question that crowdgold can read")
