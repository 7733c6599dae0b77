"""The right values that come with the public data, computed there by a separate implementation."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from lab import DATA, analyse, needs_data

pytestmark = [needs_data, pytest.mark.xdist_group("public data")]
RIGHT = [
    ("wssim", "likert", "alpha", "", 0.624576, 0),
    ("wssim", "likert", "replicability", "mean", 0.872, 0.005),
    ("wssim", "likert", "replicability", "median", 0.853, 0.005),
    ("wssim", "likert", "replicability", "mode", 0.787, 0.005),
    ("wssim", "likert", "spearman", "", 0.597, 0.0005),
    ("wssim", "select", "alpha", "", 0.541254, 0),
    ("wssim", "rate", "units", "passed", 364, 0),
    ("wssim", "rate", "units", "dropped", 2750 - 364, 0),
    ("wssim", "rate", "alpha", "", 0.270602, 0),
    ("wssim", "first5", "expert_pooled", "mean", 0.708779, 0),
    ("wssim", "first5", "expert_pooled", "median", 0.697079, 0),
    ("wssim", "first5", "expert_pooled", "mode", 0.685593, 0),
    ("wssim", "first5", "expert_pairwise", "mean", 0.756726, 0),
    ("wssim", "first5", "expert_pairwise", "median", 0.726264, 0),
    ("wssim", "first5", "expert_pairwise", "mode", 0.702021, 0),
    ("semeval2012", "maxdiff", "rows", "invalid", 268, 0),
    ("semeval2012", "maxdiff", "alpha", "", 0.096443, 0),
    ("snow2008", "anger", "alpha", "", 0.353292, 0),
    ("snow2008", "joy", "alpha", "", 0.215868, 0),
    ("snow2008", "valence", "alpha", "", 0.325562, 0),
    ("snow2008", "rte", "alpha", "", 0.241479, 0),
    ("snow2008", "wsd", "alpha", "", 0.937200, 0),
    ("snow2008", "rte", "expert_accuracy", "majority", 0.875, 0),
    ("snow2008", "wsd", "expert_accuracy", "majority", 0.994350, 0),
    ("cast", "crowd", "exact", "", 0.068, 0.002),
    ("cast", "crowd", "overlap", "", 0.560, 0.002),
    ("cast", "crowd", "expert_exact", "", 0.028, 0.002),
    ("cast", "crowd", "expert_overlap", "", 0.554, 0.002),
]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return cache(lambda name: analyse(DATA / name / "study.yaml", tmp_path_factory.mktemp(name) / "out", publish=True))


@pytest.mark.parametrize(("study", "task", "metric", "variant", "right", "tolerance"), RIGHT)
def test_right_value(results, study, task, metric, variant, right, tolerance):
    assert results(study).value(metric, variant, task) == pytest.approx(right, abs=tolerance or 5e-7)


def test_the_mean_over_words(results):
    assert results("wssim").value("alpha", task="likert", by="mean") == pytest.approx(0.578698, abs=5e-7)


def test_the_sampled_baseline_scores_about_zero_within_groups(results):
    assert abs(results("wssim").value("expert_pairwise", "sampled", "first5", by="mean")) < 0.02


def test_semevals_official_scores(results):
    official = pd.read_csv(DATA / "semeval2012" / "official_scores.csv", dtype={"item": str}, keep_default_na=False)
    both = official.merge(results("semeval2012").labels("official"), on=["item", "option"])
    assert len(both) == 3218
    assert np.abs(100 * both["score"] - both["percent"]).max() <= 0.05 + 1e-9


def test_the_models_beat_the_papers_rules_on_the_experts_labels(results):
    assert results("snow2008").value("expert_accuracy", "dawid_skene", "rte") > 0.92
    assert results("cast").value("expert_overlap", "vote", "crowd") > 0.59


def test_casts_batch_files_give_what_its_long_tables_give(results, lab):
    columns = {"item": ["Input.turn_id", "Input.passage_id"], "text": "Input.passage"}
    shared = {"method": "marking", "format": "mturk", "constants": {"role": "answer"}}
    tasks = {
        name: shared | {"responses": str(DATA / "cast" / f"mturk_{name}.csv"), "columns": columns | own}
        for name, own in {"experts": {"worker": "AssignmentId"}, "crowd": {}}.items()
    }
    tasks["crowd"]["reference"] = "experts"
    exported, clean = lab.study(tasks).run(), results("cast")
    for task in tasks:
        pd.testing.assert_frame_equal(exported.labels(task), clean.labels(task))
    for metric in ("exact", "overlap", "expert_exact", "expert_overlap", "cost"):
        assert exported.value(metric, task="crowd") == pytest.approx(clean.value(metric, task="crowd"))


def test_phitag_gives_what_the_long_table_gives(results, lab):
    exported = lab.task("likert", format="phitag", responses=str(DATA / "wssim/phitag/judgments.tsv")).run().labels()
    clean = results("wssim").labels("likert").query("group == 'account.n'").reset_index(drop=True)
    plain = ["item", "group", "option", "n", "mean", "median", "mode"]
    pd.testing.assert_frame_equal(exported[plain], clean[plain])
