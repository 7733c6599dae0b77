"""The simulated crowd at work on pages, sending what a browser would."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from crowdgold.collect.record import Page
from crowdgold.simulate.crowd import Crowd, Span
from crowdgold.spans.words import WORD
from crowdgold.study.methods import RATED, SPANS
from crowdgold.study.model import Task

TICKED_FROM = 0.45
# The implicit-roles paper found that workers who mark are drawn to other events more often.
DISTRACTION = {"marking": 1.8, "gapfill": 0.9}


@dataclass(frozen=True)
class Truth:
    """What is right. Whatever is not given is drawn from the seed, alike for every task."""

    seed: int
    texts: Mapping[str, str]
    fits: Mapping[tuple[str, str], float] = field(default_factory=dict)
    spans: Mapping[tuple[str, str], Span | None] = field(default_factory=dict)

    def fit(self, item: str, option: str) -> float:
        if (item, option) in self.fits:
            return self.fits[item, option]
        return random.Random(f"{self.seed} {item} {option}").betavariate(0.3, 0.7)

    def span(self, item: str, role: str) -> Span | None:
        if (item, role) in self.spans:
            return self.spans[item, role]
        rng, words = random.Random(f"{self.seed} {item} {role}"), list(WORD.finditer(self.texts[item]))
        if not words or rng.random() < 0.5:
            return None
        at = rng.randrange(len(words))
        return words[at].start(), words[min(at + rng.randrange(3), len(words) - 1)].end()


class Sent(NamedTuple):
    worker: int
    seconds: float
    content: dict[str, Any]


def _roles(task: Task, crowd: Crowd, truth: Truth, worker: int, item: str, roles: list[str]) -> list[Any]:
    text, right = truth.texts[item], [truth.span(item, role) for role in roles]
    decoys = [span for span in (*right, truth.span(item, "decoy")) if span]
    found = [crowd.find(worker, text, span, decoys, DISTRACTION[task.method]) for span in right]
    if task.method == "marking":
        return [[span] if span else [] for span in found]
    return [crowd.type(worker, text[slice(*span)] if span else "") for span in found]


def _answer(task: Task, crowd: Crowd, truth: Truth, worker: int, item: str, options: list[str], blanks: bool) -> Any:
    if task.method in SPANS:
        return _roles(task, crowd, truth, worker, item, options)
    workers, fit = np.full(len(options), worker), np.array([truth.fit(item, option) for option in options])
    if task.method in RATED:
        ratings = zip(crowd.rate(workers, fit, task.scale), crowd.skips(workers) & blanks, strict=True)
        return [None if skipped else int(rating) for rating, skipped in ratings]
    seen = crowd.perceive(workers, fit)
    if task.method == "select":
        return (seen > TICKED_FROM).astype(int).tolist()
    order = np.argsort(-seen, kind="stable").tolist()
    return order[0] if task.method == "choice" else [order[0], order[-1]]


def answer_pages(
    pages: list[Page], task: Task, crowd: Crowd, truth: Truth, right_checks: set[str], blanks: bool = False
) -> Iterator[Sent]:
    """`blanks` allows the skipped ratings that our own pages refuse."""
    for page in pages:
        for turn, worker in enumerate(crowd.recruit(1, page.copies)[0].tolist()):
            passes = not crowd.fails_check(np.array(worker))
            check = next((at for at, text in enumerate(page.check) if (text in right_checks) == passes), None)
            answers = [_answer(task, crowd, truth, worker, *question, blanks) for question in page.questions]
            seconds = float(crowd.seconds(np.array(worker), len(page.questions) * (8 if task.method in SPANS else 1)))
            yield Sent(
                worker, seconds, {"page": page.id, "turn": turn, "check": check, "answers": answers, "simulated": True}
            )
