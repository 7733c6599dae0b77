"""A study's finished tables, for looking numbers up. Nothing under publish/ computes a statistic."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from crowdgold.caching import cached_property
from crowdgold.files import read_json
from crowdgold.pipeline.plan import Plan
from crowdgold.storage import read_table
from crowdgold.study.methods import FACTS

SIMULATED = "All answers in this study are simulated."
NOTHING = "–"


class Number(NamedTuple):
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    n: float = math.nan
    note: str = ""

    def __bool__(self) -> bool:
        return not math.isnan(self.value)

    def fixed(self, digits: int = 3) -> str:
        return f"{self.value:,.{digits}f}" if self else NOTHING

    def interval(self, digits: int = 3) -> str:
        return "" if math.isnan(self.low) else f"{self.low:.{digits}f} to {self.high:.{digits}f}"

    def with_interval(self, digits: int = 3) -> str:
        return self.fixed(digits) + (f" ({self.interval(digits)})" if self.interval() else "")

    @property
    def whole(self) -> int:
        return round(self.value) if self else 0


class Headline(NamedTuple):
    """Where to find one of a task's main figures."""

    title: str
    metric: str
    variant: str


@dataclass(frozen=True)
class Findings:
    plan: Plan

    @cached_property
    def _numbers(self) -> dict[tuple[str, str, str], dict[str, dict[str, Number]]]:
        table = read_table(self.plan.layout.table("metrics")).astype({"n": "float64"})
        numbers: dict[tuple[str, str, str], dict[str, dict[str, Number]]] = defaultdict(dict)
        for task, metric, variant, by, key, *number in zip(*(table[name].tolist() for name in table), strict=True):
            numbers[task, metric, by].setdefault(variant, {})[key] = Number(*number)
        return numbers

    def get(self, task: str, metric: str, variant: str = "", by: str = "all", key: str = "") -> Number:
        return self.keyed(task, metric, variant, by).get(key, Number())

    def keyed(self, task: str, metric: str, variant: str, by: str) -> dict[str, Number]:
        return self._numbers.get((task, metric, by), {}).get(variant, {})

    def variants(self, task: str, metric: str, by: str = "all") -> dict[str, Number]:
        return {variant: keys[""] for variant, keys in self._numbers.get((task, metric, by), {}).items()}

    def count(self, task: str, what: str) -> int:
        return self.get(task, "count", what).whole

    def method(self, task: str) -> str:
        return self.plan.study.tasks[task].method

    def title(self, task: str) -> str:
        return FACTS[self.method(task)].title

    def tasks(self, *families: str) -> list[str]:
        return [name for name in self.plan.study.tasks if not families or FACTS[self.method(name)].family in families]

    def is_reference(self, task: str) -> bool:
        return any(each.reference == task for each in self.plan.study.tasks.values())

    def crowds(self, *families: str) -> list[str]:
        return [name for name in self.tasks(*families) if not self.is_reference(name)]

    def crowds_first(self) -> list[str]:
        return sorted(self.tasks(), key=self.is_reference)

    def label(self, task: str) -> str:
        """The aggregate that the task's `label` holds."""
        return next(iter(self.variants(task, "label")))

    def agreement(self, task: str) -> Headline:
        if task in self.tasks("spans"):
            return Headline("overlap among workers", "overlap", "")
        return Headline("α among workers", "alpha", "")

    def experts(self, task: str, aggregate: str | None = None) -> Headline:
        aggregate = aggregate or self.label(task)
        if task in self.tasks("spans"):
            return Headline("overlap with the experts", "expert_overlap", aggregate.replace("canonical", ""))
        if task in self.tasks("choice"):
            return Headline("accuracy against the experts", "expert_accuracy", aggregate)
        return Headline("α with the experts", "expert_pairwise", aggregate)

    def replicability(self, task: str) -> Headline:
        return Headline("split-half replicability", "replicability", self.label(task))

    def headlines(self, task: str) -> dict[Headline, Number]:
        every = (self.agreement(task), self.replicability(task), self.experts(task))
        return {each: number for each in every if (number := self.get(task, each.metric, each.variant))}

    def read(self, task: str) -> dict[str, Any]:
        return dict(read_json(self.plan.layout.work(task, "read.json")))

    def money(self, number: Number, digits: int = 2) -> str:
        return f"{number.fixed(digits)} {self.plan.study.currency}" if number else NOTHING
