"""The study's own versions of Tables 1 and 2 of Jurgens (2013)."""

from typing import NamedTuple

from crowdgold.publish.findings import Findings
from crowdgold.publish.markup import Row, Table
from crowdgold.study.methods import FACTS

MOST_GROUPS_ACROSS = 8
MAXDIFF_NOTE = (
    "MaxDiff's α among workers is not comparable with the others: an option is best in one set and worst "
    "in another, so flawless workers score only 0.4 to 0.7."
)
MEASURES_DIFFER = (
    "The published figures are those listed by Jurgens (2013, Table 2). Their measures, sense inventories "
    "and texts differ, so they are context and not a ranking."
)


class Corpus(NamedTuple):
    name: str
    inventory: str
    measure: str
    agreement: str


PUBLISHED = (
    Corpus("SensEval-1", "HECTOR", "replicability experiment", "0.950"),
    Corpus("OntoNotes", "OntoNotes", "pairwise agreement", "≥ 0.90"),
    Corpus("SALSA", "FrameNet", "percentage agreement", "0.86"),
    Corpus("SensEval-2 lexical sample", "WordNet 1.7", "adjudicated agreement", "0.853, 0.710, 0.673"),
    Corpus("GWS, MaxDiff replicability", "WordNet 3.0", "Krippendorff's α", "0.815"),
    Corpus("SemCor", "WordNet 1.6", "percentage agreement", "0.786, 0.57"),
    Corpus("SensEval-3", "WordNet 1.7", "percentage agreement", "0.725"),
    Corpus("MASC", "WordNet 3.1", "α with MASI", "-0.02 to 0.88"),
    Corpus("MASC, single phase", "WordNet 3.1", "Krippendorff's α", "0.515"),
    Corpus("GWS, Likert replicability", "WordNet 3.0", "Krippendorff's α", "0.409"),
    Corpus("GWS, trained annotators", "WordNet 3.0", "Krippendorff's α", "0.349"),
)
Series = tuple[str, str, str, str]


def _series(findings: Findings) -> list[list[Series]]:
    """The table's three blocks, as each row's title, task, metric and variant."""
    tasks = findings.tasks("graded", "choice")
    judged = [name for name in tasks if findings.plan.study.tasks[name].reference]
    labels, baselines = [], dict[object, Series]()
    for name in judged:
        is_choice, reference = findings.method(name) == "choice", findings.plan.study.tasks[name].reference
        metric, kind = ("expert_accuracy", " (accuracy)") if is_choice else ("expert_pooled", "")
        labels += [(f"{name} {each}{kind}", name, metric, each) for each in FACTS[findings.method(name)].aggregates]
        for variant in () if is_choice else ("sampled", "random"):
            baselines.setdefault((reference, variant), (f"{variant} baseline ({reference})", name, metric, variant))
    among = [
        (f"{name} α", name, "alpha", "")
        for name in tasks
        if findings.get(name, "alpha") or not findings.is_reference(name)
    ]
    return [among, labels, list(baselines.values())]


def agreement_table(findings: Findings) -> Table:
    blocks, also_without = _series(findings), findings.plan.study.also_without
    series = [each for block in blocks for each in block]
    groups = sorted({key for _, *where in series for key in findings.keyed(*where, "group")} - {""})  # type: ignore[call-arg]
    places = [(group, "group", group) for group in groups]
    overall = [("mean", "mean", "")] * bool(groups) + [("mean without", "mean_without", "")] * bool(also_without)
    overall.append(("pooled", "all", ""))

    def cell(each: Series, place: tuple[str, str, str]) -> str:
        return findings.get(each[1], each[2], each[3], place[1], place[2]).fixed()

    notes = [
        "Rows after the first block give α over the experts with the labelling as one more coder, "
        "on which chance does not score 0."
    ] * bool(blocks[1])
    notes += [MAXDIFF_NOTE] * any(findings.method(task) == "maxdiff" for _, task, _, _ in series)
    notes += [f"The mean without leaves out {', '.join(also_without)}."] * bool(also_without)
    title = (
        "Agreement among workers, and of their aggregates with the experts" if blocks[1] else "Agreement among workers"
    )
    if len(groups) <= MOST_GROUPS_ACROSS:
        rows = [[[each[0], *(cell(each, place) for place in places + overall)] for each in block] for block in blocks]
        return Table(title, ["", *(place[0] for place in places + overall)], rows, notes)
    turned = [[[place[0], *(cell(each, place) for each in series)] for place in part] for part in (places, overall)]
    return Table(
        title,
        ["", *(each[0] for each in series)],
        turned,
        [n.replace("Rows after the first block", "Columns of aggregates") for n in notes],
    )


def replicability_table(findings: Findings) -> Table:
    without = bool(findings.plan.study.also_without)
    ours: list[Row] = []
    for name in findings.crowds("graded", "choice"):
        for aggregate, pooled in findings.variants(name, "replicability").items():
            means = [
                findings.get(name, "replicability", aggregate, by).fixed()
                for by in ["mean"] + ["mean_without"] * without
            ]
            ours.append([f"{name} {aggregate}", "this study", "split-half α", *means, pooled.with_interval()])
    theirs = [[*corpus, *[""] * (1 + without)] for corpus in PUBLISHED]
    header = ["Corpus", "Inventory", "Measure", "Agreement", *["Without"] * without, "Pooled (95% interval)"]
    note = "Agreement here is the mean over groups. A half has half the workers, so it is a lower bound for the whole."
    return Table(
        "Replicability beside published sense-annotated corpora", header, [ours, theirs], [note, MEASURES_DIFFER], 3
    )
