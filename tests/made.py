"""Small seeded tables of answers for every method."""

import numpy as np
from lab import as_csv

ROLES = ("source", "goal")
PASSAGE = "The ship left the old harbour. It sailed to all the northern ports and the islands."
ITEMS = as_csv(
    "item,group,text,target_start,target_end,local_start,local_end,agent,verb",
    [(f"i{at}", f"g{at % 2}", PASSAGE, 34, 40, 31, len(PASSAGE), "The ship", "sailed") for at in range(8)],
)
OPTIONS = as_csv("group,option,label", [(f"g{g}", o, f"meaning {o}") for g in range(2) for o in "abcd"])
PHRASES = ("the old harbour", "harbour", "all the northern ports", "ports", "the islands", "")
HEADERS = {
    "likert": "item,worker,option,value",
    "select": "item,worker,option,value",
    "choice": "item,worker,value",
    "maxdiff": "item,worker,shown,best,worst",
    "marking": "item,worker,role,start,end",
    "gapfill": "item,worker,role,text",
}


def _answer(method, rng, fit):
    seen = fit + rng.normal(0, 0.25, 4)
    if method in ("likert", "select"):
        values = np.clip(1 + 4 * seen, 1, 5).round() if method == "likert" else seen > 0.5
        return list(zip("abcd", values.astype(int), strict=True))
    if method == "choice":
        return [("abcd"[seen.argmax()],)]
    if method == "maxdiff":
        shown = rng.permutation(4)[:3]
        best, worst = shown[seen[shown].argmax()], shown[seen[shown].argmin()]
        return [("|".join("abcd"[at] for at in shown), "abcd"[best], "abcd"[worst])]
    phrases = [PHRASES[int(np.clip(6 * each, 0, 5))] for each in seen[:2]]
    if method == "gapfill":
        return list(zip(ROLES, phrases, strict=True))
    spans = [(PASSAGE.index(each), PASSAGE.index(each) + len(each)) if each else ("", "") for each in phrases]
    return [(role, *span) for role, span in zip(ROLES, spans, strict=True)]


def rows_of(method, seed=0, items=8, workers=6):
    rng, fits = np.random.default_rng(seed), np.random.default_rng(99).random((items, 4))
    return [
        (f"i{item}", f"w{worker}", *map(str, row))
        for item in range(items)
        for worker in range(workers)
        for row in _answer(method, rng, fits[item])
    ]


def answers_of(method, **shape):
    return as_csv(HEADERS[method], rows_of(method, **shape))
