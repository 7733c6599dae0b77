"""Opens what earlier stages wrote."""

import pandas as pd

from crowdgold.answers import Answers
from crowdgold.methods import METHODS
from crowdgold.methods.base import Method
from crowdgold.pipeline.plan import Plan
from crowdgold.storage import read_parquet


def load_method(plan: Plan, name: str) -> Method:
    task, layout = plan.study.tasks[name], plan.layout
    return METHODS[task.method](task, Answers.load(layout.folder(name)), read_parquet(layout.work(name, "prepared")))


def load_reference(plan: Plan, name: str) -> Method | None:
    reference = plan.study.tasks[name].reference
    return load_method(plan, reference) if reference else None


def load_submissions(plan: Plan, name: str) -> pd.DataFrame:
    return read_parquet(plan.layout.work(name, "submissions"))
