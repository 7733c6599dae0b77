"""The study's own versions of Tables 1 to 4 of Feizabadi and Padó (2014)."""

from crowdgold.publish.findings import Findings
from crowdgold.publish.markup import Table

ORDER = ("source", "goal", "path", "place", "local", "nonlocal", "realized", "unrealized")
MEASURES = {"exact": "exact match", "overlap": "overlap"}


def in_order(keys: set[str]) -> list[str]:
    return [key for key in ORDER if key in keys] + sorted(keys - set(ORDER))


def _table(findings: Findings, title: str, tasks: list[str], prefix: str, by: str) -> Table:
    keys = in_order({key for name in tasks for key in findings.keyed(name, f"{prefix}exact", "", by)})
    blocks = [
        [
            [
                f"{name}: {measure}",
                *(findings.get(name, prefix + metric, "", by, key).fixed(2) for key in keys),
                findings.get(name, prefix + metric).with_interval(2),
            ]
            for metric, measure in MEASURES.items()
        ]
        for name in tasks
    ]
    return Table(title, ["", *keys, "all (95% interval)"], blocks)


def role_tables(findings: Findings) -> list[Table]:
    spans = [name for name in findings.tasks("spans") if findings.get(name, "exact") or not findings.is_reference(name)]
    marking, gapfill = (
        [name for name in spans if findings.method(name) == method] for method in ("marking", "gapfill")
    )
    judged = [name for name in spans if findings.plan.study.tasks[name].reference]
    return [
        _table(findings, "Agreement among workers in marking", marking, "", "role"),
        _table(findings, "Agreement among workers in gap filling", gapfill, "", "role"),
        _table(findings, "Canonical spans against the experts, by role", judged, "expert_", "role"),
        _table(findings, "Canonical spans against the experts, by the experts' status", judged, "expert_", "status"),
    ]
