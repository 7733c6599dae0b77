"""`crowdgold check`: all of a study's problems, with nothing written."""

from pathlib import Path

from crowdgold.errors import Problems, plural
from crowdgold.evidence.experts import judge_of
from crowdgold.pipeline.plan import Plan
from crowdgold.pipeline.tuning import tune_process
from crowdgold.quality.ledger import KEPT
from crowdgold.readers.lists import read_paid
from crowdgold.stages.direct import evaluate
from crowdgold.stages.tabulate import check_also_without
from crowdgold.study.load import load_study


def main(study: Path) -> None:
    tune_process()
    source, problems = load_study(study), Problems()
    plan = Plan.survey(source)
    tasks = evaluate(plan, problems)
    with problems.collecting():
        read_paid(source)
    for method, *_ in tasks.values():
        if method.task.reference in tasks:
            with problems.collecting():
                judge_of(method, tasks[method.task.reference].method)
    if not problems:
        check_also_without(plan, {group for method, *_ in tasks.values() for group in method.data.groups.values})
    problems.raise_any()
    for name, (method, submissions, exclusions) in tasks.items():
        kept = f"{(submissions['reason'] == KEPT).sum():,} of {plural(len(submissions), 'submission')} kept"
        for reason, rows in exclusions.groupby("reason")["rows"].sum().items():
            kept += f"; {plural(rows, 'row')} excluded as {reason}"
        print(f"{name} ({method.task.method}): {plural(len(method.data.items), 'item')}, {kept}")
    print("No problems found.")
