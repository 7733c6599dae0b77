"""A task's labels and workers against its reference."""

from collections.abc import Iterator

import numpy as np

from crowdgold.arrays import Floats, Ints, combine, first_of, mean_by, offsets, pick, ratio, total
from crowdgold.caching import cached_property
from crowdgold.column import Column
from crowdgold.errors import quoted, refusal
from crowdgold.evidence.agreement import add_unit_means, unit_means
from crowdgold.evidence.metrics import Metrics, Scored
from crowdgold.methods.base import Graded, Method
from crowdgold.methods.choice import Choice
from crowdgold.methods.maxdiff import MaxDiff
from crowdgold.methods.roles import Roles
from crowdgold.readers.cells import caseless
from crowdgold.spans.marks import Marks, Pairs
from crowdgold.stats.alpha import IntervalSums, Moments
from crowdgold.stats.correlation import pearson
from crowdgold.stats.estimate import Partition, average, mean_estimate
from crowdgold.stats.sampling import generator

# Intervals of a baseline rest on its first draws; more would only cost time.
DRAWS_WITH_INTERVALS = 10


class Judge:
    """Scores a task against the experts, on the units that both have."""

    headline: str

    def score(self, name: str, labels: Floats) -> Scored:
        """The headline figure of one aggregate's labels."""
        raise NotImplementedError

    def add(self, metrics: Metrics, seed: int, trials: int) -> None:
        raise NotImplementedError

    def by_worker(self) -> Floats:
        raise NotImplementedError


class RatingJudge(Judge):
    headline = "expert_pairwise"

    def __init__(self, method: Graded, reference: Graded) -> None:
        self.method, self.reference = method, reference
        self.origin = round(sum(reference.scale) / 2)
        self.ratings = reference.ratings()
        self.there = method.data.units_in(reference.data)
        self.experts = Moments(*(pick(column, self.there, 0) for column in Moments.of(self.ratings, self.origin)))

    def stretched(self, values: Floats) -> Floats:
        """Values of the task's scale on the experts'."""
        (low, high), (to_low, to_high) = self.method.scale, self.reference.scale
        return (
            values if (low, high) == (to_low, to_high) else to_low + (values - low) * (to_high - to_low) / (high - low)
        )

    def _sums(self, metric: str, side: Moments) -> IntervalSums:
        items = self.method.cluster, len(self.method.pooled.part)
        if metric == "expert_pooled":
            return IntervalSums.within(side.together(self.experts), *items)
        return IntervalSums.between(side, self.experts, *items)

    def against(self, metric: str, values: Floats, with_interval: bool = True) -> Scored:
        """`values` are on the experts' scale."""
        return Scored.of(self.method, self._sums(metric, Moments.single(values, self.origin)).alpha, with_interval)

    def score(self, name: str, labels: Floats) -> Scored:
        return self.against(self.headline, self.stretched(self.method.on_scale(name, labels)))

    def _draws(self, variant: str, labelled: Ints, seed: int, trials: int) -> Iterator[Floats]:
        """Each unit's label from the experts' ratings in its group, or from the scale's whole numbers."""
        method, (low, high) = self.method, self.reference.scale
        unit = self.reference.data.units_in(method.data)[self.ratings.unit]
        group = method.by_group.part[method.cluster]
        cells = np.flatnonzero(np.isin(unit, labelled))
        cells = cells[np.argsort(group[unit[cells]], kind="stable")]
        pool = np.repeat(self.ratings.value[cells], self.ratings.count[cells].astype(np.intp))
        sizes = total(group[unit[cells]], self.ratings.count[cells], method.by_group.size).astype(np.intp)
        start, size = offsets(sizes)[group[labelled]], sizes[group[labelled]]
        first, last = (np.ceil(low), np.floor(high)) if np.ceil(low) < np.floor(high) else (low, high)
        for trial in range(trials):
            chance, values = generator(seed, variant, trial).random(len(labelled)), np.full(method.units, np.nan)
            whole = np.minimum(first + np.floor(chance * (np.floor(last - first) + 1)), last)
            values[labelled] = pool[start + (chance * size).astype(np.intp)] if variant == "sampled" else whole
            yield values

    def add(self, metrics: Metrics, seed: int, trials: int) -> None:
        method = self.method
        labels = method.aggregate(method.aggregates)
        for name, values in labels.items():
            on_scale = self.stretched(method.on_scale(name, values))
            note = "" if on_scale is values else "mapped onto the experts' scale"
            for metric in ("expert_pooled", "expert_pairwise"):
                metrics.scored(metric, name, self.against(metric, on_scale), note)
        labelled = np.flatnonzero(~np.isnan(labels[method.label]) & (self.experts.n > 0))
        for variant in ("sampled", "random"):
            draws: dict[str, list[Scored]] = {"expert_pooled": [], "expert_pairwise": []}
            for trial, values in enumerate(self._draws(variant, labelled, seed, trials)):
                for metric, scores in draws.items():
                    scores.append(self.against(metric, values, trial < DRAWS_WITH_INTERVALS))
            for metric, scores in draws.items():
                metrics.scored(metric, variant, Scored(*map(average, zip(*scores, strict=True))))
        if not isinstance(method, MaxDiff):
            workers = Moments.of(method.judged.with_values(self.stretched(method.judged.value)), self.origin)
            metrics.scored("expert_pairwise", "workers", Scored.of(method, self._sums(self.headline, workers).alpha))

    def by_worker(self) -> Floats:
        data, mean = self.method.data, ratio(self.experts.sum, self.experts.n)
        rows = np.flatnonzero(~np.isnan(mean)[data.row_unit])
        return pearson(data.row_worker[rows], data.row_value[rows], mean[data.row_unit[rows]], len(data.workers))


class ChoiceJudge(Judge):
    headline = "expert_accuracy"

    def __init__(self, method: Choice, reference: Choice) -> None:
        self.method = method
        theirs = reference.named(reference.aggregate([reference.label])[reference.label]).to_numpy(dtype=object)
        right = Column.of(pick(theirs, method.data.units_in(reference.data), ""))
        # Letter case decides only where the task itself has values that differ in nothing else.
        names = Column.of(method.names).map(caseless)
        code = right.find_in(method.names)
        if len(names.values) == len(method.names):
            code = right.map(caseless).find_in(names.texts())
        self.right = np.where(right.blank(), np.nan, code)

    def score(self, name: str, labels: Floats) -> Scored:
        return unit_means(self.method, np.where(np.isnan(labels + self.right), np.nan, labels == self.right))

    def add(self, metrics: Metrics, seed: int, trials: int) -> None:
        for name, labels in self.method.aggregate(self.method.aggregates).items():
            metrics.scored(self.headline, name, self.score(name, labels))

    def by_worker(self) -> Floats:
        data = self.method.data
        right = self.right[data.row_unit]
        return mean_by(data.row_worker, np.where(np.isnan(right), np.nan, data.row_value == right), len(data.workers))


class SpanJudge(Judge):
    headline = "expert_overlap"

    def __init__(self, method: Roles, reference: Roles) -> None:
        self.method = method
        here = reference.data.units_in(method.data, ignoring_case=True)
        ranges = reference.prepared.assign(
            mark=reference.range_mark, unit=here[reference.prepared["unit"].to_numpy(int)]
        )
        self.ranges = ranges[(ranges["unit"] >= 0) & (ranges["last"] <= ranges["words"])]
        self.mark = combine(self.ranges["mark"].to_numpy())
        self.unit = self.ranges["unit"].to_numpy()[first_of(self.mark)]
        mine, theirs = method.data.unit_item[here[here >= 0]], reference.data.unit_item[here >= 0]
        differs = method.data.items["text"].to_numpy()[mine] != reference.data.items["text"].to_numpy()[theirs]
        if differs.any():
            item = quoted(method.data.item_ids[mine[differs][0]])
            raise refusal("items", f"item {item} has another text in the reference task, so spans cannot be compared")

    @cached_property
    def status(self) -> Column:
        """The status of each expert's own answer."""
        first, last = (self.ranges[name].to_numpy() for name in ("first", "last"))
        return Column.of(self.method.status_of(self.mark, self.unit, first, last).astype(object)).sorted()

    def _with_experts(self, unit: Ints, mark: Ints, first: Ints, last: Ints, among_experts: bool) -> Pairs:
        """Marks of ours after the experts', with each compared against one side."""
        theirs = (self.ranges[name].to_numpy() for name in ("first", "last"))
        edges = (np.append(a, b) for a, b in zip(theirs, (first, last), strict=True))
        marks = Marks(
            np.append(self.unit, unit), self.method.units, np.append(self.mark, len(self.unit) + mark), *edges
        )
        return marks.agreement((np.arange(len(marks.unit)) < len(self.unit)) == among_experts)

    def per_expert(self, labels: Floats) -> dict[str, Floats]:
        """The agreement of each expert's answer with its unit's label."""
        span, labelled = self.method.split(labels)
        unit, first, last = self.method.marks.runs(span)
        pairs = self._with_experts(np.arange(self.method.units), unit, first, last, among_experts=False)
        values = {"expert_exact": pairs.exact, "expert_overlap": pairs.overlap}
        return {name: np.where(labelled[self.unit], each[: len(self.unit)], np.nan) for name, each in values.items()}

    def per_unit(self, labels: Floats) -> dict[str, Floats]:
        return {name: mean_by(self.unit, each, self.method.units) for name, each in self.per_expert(labels).items()}

    def score(self, name: str, labels: Floats) -> Scored:
        return unit_means(self.method, self.per_unit(labels)[self.headline])

    def add(self, metrics: Metrics, seed: int, trials: int) -> None:
        method, status = self.method, self.status
        for name, labels in method.aggregate(method.aggregates).items():
            variant = "" if name == "canonical" else name
            for metric, values in self.per_expert(labels).items():
                add_unit_means(metrics, metric, variant, method, mean_by(self.unit, values, method.units))
                by_status = mean_estimate(
                    values, method.data.unit_item[self.unit], Partition(status.codes, len(status.values))
                )
                metrics.add(metric, variant, "status", status.values.tolist(), by_status.summary())

    def by_worker(self) -> Floats:
        method = self.method
        first, last = (method.prepared[name].to_numpy() for name in ("first", "last"))
        pairs = self._with_experts(method.marks.unit, method.range_mark, first, last, among_experts=True)
        overlap = ratio(pairs.overlap, pairs.others)[len(self.unit) :]
        return mean_by(method.data.answer_worker[method.mark_answer], overlap, len(method.data.workers))


def judge_of(method: Method, reference: Method) -> Judge:
    if isinstance(method, Graded) and isinstance(reference, Graded):
        return RatingJudge(method, reference)
    if isinstance(method, Choice) and isinstance(reference, Choice):
        return ChoiceJudge(method, reference)
    assert isinstance(method, Roles) and isinstance(reference, Roles), "the study file checks the families"
    return SpanJudge(method, reference)
