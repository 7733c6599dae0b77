"""What a task is still owed: what it wants, less what it has kept and what is out with workers."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from crowdgold.arrays import Floats, mean_by, pick, total
from crowdgold.caching import cached_property
from crowdgold.collect.record import Orders
from crowdgold.collect.sets import design, set_size
from crowdgold.column import Column, positions, strings
from crowdgold.evidence.disputes import unit_disputes
from crowdgold.methods.base import Graded, Method
from crowdgold.methods.likert import Likert
from crowdgold.methods.maxdiff import MaxDiff
from crowdgold.methods.rate import Rate
from crowdgold.methods.roles import Roles
from crowdgold.readers.catalog import Catalog
from crowdgold.stats.allocation import next_round, spread_elsewhere
from crowdgold.study.methods import FACTS

ANSWERS_PER_OPTION = 3
RELABELLINGS = 8


class Question(NamedTuple):
    item: str
    group: str
    options: list[str]
    copies: int


@dataclass(frozen=True)
class Needs:
    method: Method
    catalog: Catalog
    orders: Orders
    submissions: pd.DataFrame
    seed: int

    @cached_property
    def items(self) -> pd.DataFrame:
        """All of the items table; without one, the items that have answers, or one best-worst list."""
        if len(self.catalog.items):
            return self.catalog.items.sort_values(["group", "item"], ignore_index=True)
        if not len(self.method.data.items) and isinstance(self.method, MaxDiff):
            return pd.DataFrame({"item": [""], "group": [""]}).reindex(
                columns=self.catalog.items.columns, fill_value=""
            )
        return self.method.data.items

    @cached_property
    def _ids(self) -> list[str]:
        return list(self.items["item"].tolist())

    @cached_property
    def _units(self) -> dict[str, dict[str, int]]:
        """The row of each item's units."""
        data, units = self.method.data, defaultdict[str, dict[str, int]](dict)
        for at, (item, option) in enumerate(zip(data.item_ids[data.unit_item], data.options.texts(), strict=True)):
            units[item][option] = at
        return units

    def options(self, item: str, group: str) -> list[str]:
        method, units = self.method, self._units.get(item, {})
        if isinstance(method, Rate):
            return [option for option, at in units.items() if method.counted[at] and not method.outstanding[at]]
        if isinstance(method, Roles):
            return list(method.task.roles)
        listed = list(self.catalog.options_of(group))
        return listed or list(filter(None, units)) or [""] * isinstance(method, Likert)

    def _of_items(self, values: Floats, missing: float) -> Floats:
        return pick(values.astype(float), positions(strings(self._ids), self.method.data.item_ids), missing)

    @cached_property
    def kept(self) -> Floats:
        return self._of_items(total(self.method.data.answer_item, None, len(self.method.data.items)), 0)

    @cached_property
    def out(self) -> Floats:
        return self.orders.out_by_item(strings(self._ids))

    @cached_property
    def risk(self) -> Floats:
        """Each item's chance of a wrong label, or the standard error to expect, as a share of the scale."""
        method = self.method
        if (risk := method.risk()) is not None:
            return self._of_items(risk, 1)
        if isinstance(method, Graded):
            width = 2 if isinstance(method, MaxDiff) else method.scale[1] - method.scale[0]
            variance, n = method.judged.variance / width**2, method.judged.n
        else:
            variance, n = unit_disputes(method) / 4, None
        item, items = method.data.unit_item, len(method.data.items)
        spread = spread_elsewhere(
            self._of_items(mean_by(item, variance, items), np.nan), Column.of(self.items["group"]).codes
        )
        seen = self.kept if n is None else self._of_items(mean_by(item, np.where(n > 0, n, np.nan), items), 0)
        return np.asarray(np.sqrt(spread / np.maximum(np.nan_to_num(seen), 0.25)))

    @cached_property
    def wanted(self) -> Floats:
        """The answers that each item should have after the next batch."""
        task, method = self.method.task, self.method
        sizes = np.array([len(self.options(*each)) for each in zip(self._ids, self.items["group"], strict=True)])
        full = np.full(len(sizes), task.workers or FACTS[task.method].workers)
        # MaxDiff is bought in steps of one answer for each option.
        step = np.maximum(sizes, 1) if isinstance(method, MaxDiff) else np.ones(len(sizes), dtype=int)
        if isinstance(method, MaxDiff) and not task.workers:
            full = ANSWERS_PER_OPTION * sizes
        if not (task.budget or task.precision):
            return full
        have = (self.kept + self.out).astype(int)
        if self.out.any():
            return have
        room = np.where(sizes > 0, -(-np.maximum(full - have, 0) // step), 0)
        left = task.budget * np.count_nonzero(sizes) - method.data.items["received"].sum() if task.budget else np.inf
        more = next_round(self.risk, have // step, room, left / step.max(initial=1), task.precision)
        return np.asarray(np.minimum(have + more * step, np.maximum(full, have)))

    def _by_unit(self, item: str, group: str, wanted: int, out: Counter[tuple[str, str]]) -> Iterator[Question]:
        """Options that lack equally many answers are asked together, so no page repeats another's."""
        units, lacking = self._units.get(item, {}), defaultdict(list)
        for option in self.options(item, group):
            kept = self._unit_counts[units[option]] if option in units else 0
            lacking[wanted - kept - out[item, option]].append(option)
        return (Question(item, group, options, copies) for copies, options in lacking.items() if copies > 0)

    @cached_property
    def _unit_counts(self) -> list[int]:
        return list(total(self.method.data.row_unit, None, self.method.units).astype(int).tolist())

    def _sets(
        self, item: str, group: str, answers: int, out: Counter[tuple[str, str]], rng: random.Random
    ) -> Iterator[Question]:
        options, units = self.options(item, group), self._units.get(item, {})
        if len(options) < 2:
            return
        seen = {o: out[item, o] + (self._unit_counts[units[o]] if o in units else 0) for o in options}
        counts = sorted(seen.values())
        size = set_size(len(options), self.method.task.set_size)
        sets = design(tuple(count - counts[0] for count in counts), size, answers, self.seed)
        asked = self._sets_asked.get(item, set())
        namings = [
            sorted(rng.sample(options, len(options)), key=seen.__getitem__) for _ in range(RELABELLINGS if asked else 1)
        ]
        # A top-up prefers sets that no one has met, so that a returning worker can answer them.
        names = min(
            namings, key=lambda n: sum(frozenset(n[at] for at in each) in asked for each, _ in sets) if asked else 0
        )
        yield from (Question(item, group, [names[at] for at in each], copies) for each, copies in sets)

    @cached_property
    def _sets_asked(self) -> dict[str, set[frozenset[str]]]:
        asked = defaultdict(set)
        for page in self.orders.pages:
            for item, options in page.questions:
                asked[item].add(frozenset(options))
        return asked

    @cached_property
    def questions(self) -> list[Question]:
        method, rng = self.method, random.Random(f"{self.seed} {len(self.orders.pages)}")
        out: Counter[tuple[str, str]] = Counter()
        for page in self.orders.pages:
            for item, options in page.questions if self.orders.out[page.id] else ():
                out.update(dict.fromkeys(((item, option) for option in options), self.orders.out[page.id]))
        questions: list[Question] = []
        lacking = (self.wanted - self.kept - self.out).astype(int).tolist()
        for item, group, wanted, lacks in zip(
            self._ids, self.items["group"].tolist(), self.wanted.tolist(), lacking, strict=True
        ):
            if isinstance(method, Likert):
                questions += self._by_unit(item, group, int(wanted), out)
            elif lacks > 0 and isinstance(method, MaxDiff):
                questions += self._sets(item, group, lacks, out, rng)
            elif lacks > 0:
                questions.append(Question(item, group, self.options(item, group), lacks))
        return questions
