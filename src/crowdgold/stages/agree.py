"""Agreement among workers, effort, and where they disagree."""

import pandas as pd

from crowdgold.evidence.agreement import add_agreement
from crowdgold.evidence.disputes import confusions, item_disputes
from crowdgold.evidence.effort import add_counts, add_effort
from crowdgold.evidence.experts import judge_of
from crowdgold.evidence.metrics import Metrics
from crowdgold.evidence.workers import worker_table
from crowdgold.files import read_json
from crowdgold.methods.gapfill import Gapfill
from crowdgold.methods.roles import UNLABELLED
from crowdgold.pipeline.plan import Plan
from crowdgold.stages.loading import load_method, load_reference, load_submissions
from crowdgold.storage import read_parquet, read_table, write_parquet


def _add_label_counts(metrics: Metrics, labels: pd.DataFrame, aggregate: str) -> int:
    if "status" in labels:
        for status, count in sorted(labels["status"].value_counts().items()):
            metrics.number("units", count, str(status), len(labels))
        labelled = int((~labels["status"].isin(UNLABELLED)).sum())
    else:
        labelled = int((labels["label"].notna() & (labels["label"] != "")).sum())
    metrics.number("label", labelled, aggregate, len(labels), "labels given by the aggregate that `label` holds")
    return labelled


def run(plan: Plan, name: str) -> None:
    layout, method, submissions = plan.layout, load_method(plan, name), load_submissions(plan, name)
    reference = load_reference(plan, name)
    workers = worker_table(method, submissions, judge_of(method, reference) if reference else None)
    metrics = Metrics(name, method.data.groups.values, plan.study.also_without)
    rows_read = read_json(layout.work(name, "read.json"))["rows"]
    add_counts(metrics, submissions, read_parquet(layout.work(name, "exclusions")), rows_read)
    labelled = _add_label_counts(metrics, read_table(layout.labels(name)), method.label)
    data = method.data
    counts = {"items": len(data.items), "groups": len(data.groups.values), "answers": len(data.answers)}
    counts |= {"answers_per_item": method.answers_per_item} | ({"workers": len(workers)} if len(workers) else {})
    for what, count in counts.items():
        metrics.number("count", count, what)
    if isinstance(method, Gapfill):
        metrics.number("count", method.unplaced.sum(), "unplaced")
    add_agreement(metrics, method)
    add_effort(metrics, method.task, submissions, labelled)
    tables = {"agreement": metrics.frame(), "profiles": workers}
    for table, frame in (tables | {"disputed": item_disputes(method), "confusions": confusions(method)}).items():
        write_parquet(frame, layout.work(name, table))
