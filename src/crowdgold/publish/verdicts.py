"""A task's headline figures in plain words."""

from typing import NamedTuple

from crowdgold.publish.findings import Findings, Number

# Krippendorff's marks: tentative conclusions from the first, and firm ones from the second.
TENTATIVE, RELIABLE = 0.667, 0.8
GRADES = ("low", "tentative", "reliable")
WORDS = {
    "low": "below 0.667, the usual floor for tentative conclusions",
    "tentative": "between 0.667 and 0.8, enough for tentative conclusions",
    "reliable": "at or above 0.8, the usual mark of reliable labels",
}


class Verdict(NamedTuple):
    grade: str
    text: str


def _grade(value: float) -> str:
    return GRADES[(value >= TENTATIVE) + (value >= RELIABLE)]


def is_graded(findings: Findings, task: str, metric: str) -> bool:
    """The marks are for α, and not for MaxDiff's among workers."""
    is_alpha = task not in findings.tasks("spans") and metric != "expert_accuracy"
    return is_alpha and not (metric == "alpha" and findings.method(task) == "maxdiff")


def _graded(subject: str, number: Number) -> Verdict:
    unsure = number.interval() and _grade(number.low) != _grade(number.high)
    doubt = " The interval crosses a mark, so more items could change this." * bool(unsure)
    return Verdict(_grade(number.value), f"{subject} at {number.fixed()}: {WORDS[_grade(number.value)]}.{doubt}")


def verdict(findings: Findings, task: str) -> Verdict:
    _, metric, variant = findings.replicability(task)
    halves = findings.get(task, metric, variant)
    if task in findings.tasks("spans"):
        overlap = findings.get(task, "overlap")
        text = f"Two workers' answers overlap by {overlap.value:.0%} on average. "
        text += "Overlap is not corrected for chance, so the marks for α do not apply."
        return Verdict("", text if overlap else "No role has two answers, so agreement cannot be measured.")
    if not halves:
        return Verdict("", "There are too few answers, or too little variation, to measure agreement.")
    found = _graded("Labels from two independent halves of the answers agree", halves)
    full = findings.get(task, "replicability_full", variant)
    text = found.text + f" With all answers, expect about {full.fixed(2)}." * bool(full)
    if is_graded(findings, task, "alpha") and findings.get(task, "alpha").value < TENTATIVE:
        text += " Single workers agree too little for one answer to serve as a label."
    return found._replace(text=text)
