"""What must not matter: the order of rows and files, workers' names, the key, and how trials are shared out."""

import numpy as np
import pandas as pd
import pytest
from lab import as_csv
from made import HEADERS, ITEMS, OPTIONS, answers_of, rows_of


def figures(lab, method, parts, **study):
    files = [lab.write(f"part{at}.csv", as_csv(HEADERS[method], rows)) for at, rows in enumerate(parts)]
    tasks = {"e": {"method": method, "responses": lab.write("e.csv", answers_of(method, seed=5, workers=2))}}
    tasks["t"] = {"method": method, "responses": files, "reference": "e"}
    lab.study(tasks, items=lab.write("items.csv", ITEMS), options=lab.write("options.csv", OPTIONS), **study)
    results = lab.run()
    return results.labels(), results.table("metrics").query("metric not in ('rows', 'submissions')")


def distinct_rows(method):
    rows = rows_of(method)
    return list({(*row[:2], frozenset(row[2].split("|"))): row for row in rows}.values())


def assert_same(first, second, exact=True):
    for a, b in zip(first, second, strict=True):
        pd.testing.assert_frame_equal(a.reset_index(drop=True), b.reset_index(drop=True), check_exact=exact)


@pytest.mark.parametrize("method", HEADERS)
def test_the_order_of_rows_and_files(lab, method):
    rows = distinct_rows(method)
    shuffled = [rows[at] for at in np.random.default_rng(0).permutation(len(rows))]
    assert_same(figures(lab, method, [rows]), figures(lab, method, [shuffled[::2], shuffled[1::2]]))


@pytest.mark.parametrize("method", HEADERS)
def test_renamed_workers_and_another_key(lab, method):
    rows = distinct_rows(method)
    renamed = [(item, f"x{9 - int(worker[1:])}", *rest) for item, worker, *rest in rows]
    assert_same(figures(lab, method, [rows]), figures(lab, method, [renamed], key="other.key"), exact=False)


def test_renamed_items_keep_their_labels_and_alpha(lab):
    rows = rows_of("likert")
    plain = lab.task("likert", as_csv(HEADERS["likert"], rows)).run()
    labels, alpha = plain.labels(), plain.value("alpha")
    renamed = lab.task("likert", as_csv(HEADERS["likert"], [(f"z{9 - int(i[1:])}", *rest) for i, *rest in rows])).run()
    assert renamed.value("alpha") == pytest.approx(alpha)
    assert sorted(renamed.labels()["label"]) == pytest.approx(sorted(labels["label"]))


@pytest.mark.parametrize("method", ["likert", "maxdiff"])
def test_any_split_of_the_trials(lab, method):
    whole, split = (figures(lab, method, [rows_of(method)], trials=25, shards=shards) for shards in (1, 3))
    assert_same(whole, split)
