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


def realization_table(findings: Findings) -> Table:
    """The shares that the paper gives in its running text."""
    tasks = findings.crowds("spans")
    roles = in_order({role for name in tasks for role in findings.keyed(name, "share", "unrealized", "role")})
    blocks = [
        [
            [
                f"{name}: {status}",
                *(findings.get(name, "share", status, "role", role).fixed(2) for role in roles),
                share.fixed(2),
            ]
            for status, share in findings.variants(name, "share").items()
        ]
        for name in tasks
    ]
    notes = []
    for name in tasks:
        if pairs := {pair: share for pair, share in findings.variants(name, "same_span").items() if share.value > 0}:
            pair = max(pairs, key=lambda each: pairs[each].value)
            notes.append(
                f"In {name}, the roles most often given one span are {pair}, in {pairs[pair].value:.0%} of answers."
            )
    return Table("Shares of local, non-local and unrealized roles", ["", *roles, "all"], blocks, notes)
