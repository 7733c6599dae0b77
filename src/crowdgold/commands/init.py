"""`crowdgold init`: a commented study file for the files at hand."""

import re
from pathlib import Path
from typing import Any

import yaml

from crowdgold.commands import check
from crowdgold.errors import InputError, refusal
from crowdgold.files import write_text
from crowdgold.guess.platforms import format_of, guess_platform
from crowdgold.guess.tables import Guess, guess_table
from crowdgold.readers.catalog import ITEM_COLUMNS
from crowdgold.readers.reshape import NO_ANSWERS
from crowdgold.readers.sheet import Sheet
from crowdgold.readers.tables import InputFile
from crowdgold.study.inputs import PHITAG_TABLES, POTATO_STATE, files_in
from crowdgold.study.methods import FACTS

ORDER = ("method", "format", "responses")
EXPERTS = re.compile("expert|gold|reference", re.IGNORECASE)


def _side_table(sheet: Sheet) -> str | None:
    """The study key of a table that holds no answers."""
    has = {
        name for name in ("item", "option", "text", "group", "answer", "worker", "value", "role") if sheet.header(name)
    }
    if has & {"worker", "value", "role"}:
        return None
    if "item" in has:
        if (
            sum(
                not NO_ANSWERS.fullmatch(name) and name not in ("item", *ITEM_COLUMNS, "source")
                for name in sheet.columns
            )
            > 1
        ):
            return None
        return (
            "items" if has & {"text", "group"} and not has & {"option", "answer"} and not sheet.header("best") else None
        )
    return "options" if "option" in has else "checks" if "answer" in has else None


def _task_name(file: InputFile) -> str:
    """Files that differ only in their numbers, or in being a worker's own, are one task."""
    stem = file.path.absolute().parents[2].name if file.path.name == POTATO_STATE else file.path.name.split(".")[0]
    return re.sub(r"\W+", "_", re.sub(r"[\d_ -]*\d[\d_ -]*$|(?<=[_ -])\d+[_ -]", "", stem)).strip("_") or "task"


def _add_task(tasks: dict[str, Guess], file: InputFile, guess: Guess) -> None:
    name = _task_name(file)
    pattern = file.name if file.path.name != POTATO_STATE else str(Path(file.name).parents[1])
    while (
        name in tasks
        and file.path.name != POTATO_STATE
        and any(tasks[name].settings.get(key) != guess.settings.get(key) for key in ("method", "format", "columns"))
    ):
        name += "_"
    task = tasks.setdefault(name, guess)
    if "scale" in task.settings and "scale" in guess.settings:
        ends = task.settings["scale"] + guess.settings["scale"]
        task.settings["scale"] = [min(ends), max(ends)]
    task.settings["responses"] = sorted({*task.settings.get("responses", []), pattern})
    data = Path(file.name).parents[2 if file.path.name == POTATO_STATE else 0] / "items.jsonl"
    if (
        guess.settings.get("format") == "potato"
        and (file.path.parents[2 * (file.path.name == POTATO_STATE)] / data.name).exists()
    ):
        task.set("inputs", str(data), "Potato's data file, for the items' text")


def _link_experts(tasks: dict[str, Guess]) -> None:
    def family(name: str) -> str:
        return FACTS[tasks[name].settings["method"]].family

    for name, task in tasks.items():
        fitting = [other for other in tasks if EXPERTS.search(other) and family(other) == family(name)]
        fitting = [other for other in fitting if other.startswith(name)] or fitting
        if len(fitting) == 1 and not EXPERTS.search(name):
            task.set("reference", fitting[0], "its name suggests the experts' answers")
            if "scale" in task.settings and "scale" in (theirs := tasks[fitting[0]].settings):
                ends = task.settings["scale"] + theirs["scale"]
                task.settings["scale"][:] = theirs["scale"][:] = [min(ends), max(ends)]


def _inline(value: Any) -> str:
    return yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=10**6, sort_keys=False).strip()[
        1:-1
    ]


def _lines(guess: Guess, indent: str) -> list[str]:
    keys = sorted(guess.settings, key=lambda key: ORDER.index(key) if key in ORDER else len(ORDER))
    comments = {key: f"  # guessed: {reason}" for key, reason in guess.reasons.items()}
    return [f"{indent}{key}: {_inline(guess.settings[key])}{comments.get(key, '')}" for key in keys]


def main(files: list[Path], output: Path) -> int:
    if output.exists():
        raise refusal(output, "exists already; name another file with --output")
    study, tasks, shared = Guess({}), dict[str, Guess](), Guess({})
    for path in (each for given in files for each in files_in(given)):
        file = InputFile.under(output.absolute().parent, path.absolute())
        if path.name in PHITAG_TABLES or path.suffix in (".yaml", ".html"):
            continue
        format_, sheet = format_of(file)
        if format_ == "prolific":
            shared.set("prolific", [*shared.settings.get("prolific", []), file.name], "a Prolific export")
        elif format_ != "table":
            _add_task(tasks, file, guess_platform(file, format_))
        elif key := _side_table(sheet):
            (shared if key == "checks" else study).set(key, file.name, f"it looks like a table of {key}")
        elif guess := guess_table(sheet):
            _add_task(tasks, file, guess)
        else:
            print(f"{file.name}: left out, since none of its columns looks like an answer")
    if not tasks:
        raise refusal(files[0], "no file holds answers that crowdgold recognises; docs/inputs.md lists the columns")
    _link_experts(tasks)
    name = re.sub(r"^\.|[{}\\]", "_", output.stem if output.stem != "study" else next(iter(tasks)))
    lines = [
        "# Written by `crowdgold init`. Check the guesses; config/README.md lists every key.",
        f"name: {_inline(name)}",
    ]
    lines += [*_lines(study, ""), "tasks:"]
    for task_name, task in tasks.items():
        for key in () if EXPERTS.search(task_name) else shared.settings:
            task.set(key, shared.settings[key], shared.reasons[key])
        lines += [
            f"  {_inline(task_name)}:",
            *_lines(task, "    "),
            "    # pay: 0.05  # per submission, for cost and wage",
        ]
    write_text(output, "\n".join(lines) + "\n")
    print(f"Wrote {output}:\n\n" + "\n".join(lines[1:]) + "\n")
    try:
        check.main(output)
    except InputError as error:
        print(f"It needs an edit before it runs:\n{error}")
        return 1
    print(f"Next: crowdgold run {output}")
    return 0
