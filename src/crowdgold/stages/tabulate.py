"""Each task's tables into the study's."""

import pandas as pd

from crowdgold.errors import Problems
from crowdgold.files import read_json
from crowdgold.pipeline.plan import Plan
from crowdgold.readers.catalog import unknown
from crowdgold.storage import read_parquet, write_table

MOST_DISPUTED = 200
CHECK_COLUMNS = {"task": "str", "by": "str", "key": "str", "alpha": "float64", "standard": "float64", "outcome": "str"}


def check_also_without(plan: Plan, groups: set[str]) -> None:
    problems = Problems()
    for group in plan.study.also_without:
        if group not in groups and not any(plan.unmatched.values()):
            problems.add(plan.path.name, f"also_without: {unknown('group', group, groups, 'in any task')}")
    problems.raise_any()


def run(plan: Plan) -> None:
    layout, tasks = plan.layout, plan.study.tasks
    contrasts = read_parquet(layout.contrasts())
    parts = []
    for name, task in tasks.items():
        tables = ["agreement", *(["experts"] if task.reference else []), "replicability"]
        parts += [*(read_parquet(layout.work(name, table)) for table in tables), contrasts[contrasts["task"] == name]]
    metrics = pd.concat(parts, ignore_index=True)
    check_also_without(plan, set(metrics["key"][metrics["by"] == "group"]))
    write_table(metrics, layout.table("metrics"))
    checks = pd.DataFrame(read_json(layout.checks()), columns=list(CHECK_COLUMNS)).astype(CHECK_COLUMNS)
    write_table(checks, layout.table("verification"))
    for table, source in {
        "exclusions": "exclusions",
        "workers": "profiles",
        "disputed": "disputed",
        "confusions": "confusions",
    }.items():
        frames = {name: read_parquet(layout.work(name, source)) for name in tasks}
        if table == "disputed":
            frames = {name: frame.dropna().head(MOST_DISPUTED).drop(columns="at") for name, frame in frames.items()}
        joined = pd.concat(frames, names=["task", None]).reset_index(level="task")
        write_table(joined.astype({"task": "str"}), layout.table(table))
