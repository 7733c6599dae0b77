import json
import subprocess

import pandas as pd
import pytest
from lab import SAMPLES, as_csv, needs_samples

from crowdgold.study.inputs import key_path
from crowdgold.study.load import load_study

WORKERS = ("A1SECRETONE", "A2SECRETTWO", "A3SECRETOUT")


def everything_in(root, *skipped):
    """All text under the results, with Parquet unpacked."""
    texts = []
    for path in root.rglob("*"):
        if path.is_file() and path.relative_to(root).parts[0] not in skipped:
            content = (
                pd.read_parquet(path).to_csv() if path.suffix == ".parquet" else path.read_bytes().decode("latin-1")
            )
            texts += [str(path.relative_to(root)), content]
    return "\n".join(texts)


def study(lab, workers=WORKERS, **settings):
    for at, worker in enumerate(workers):
        rows = [
            (item, worker, f"3SUBMISSION{at}{item}", value, "2024-05-06 07:08:09", "my comment")
            for item, value in zip("abc", (1 + at, 5, ""), strict=True)
        ]
        lab.write(f"answers/{worker}.csv", as_csv("item,worker,submission,value,submitted,comment", rows))
    files = [f"answers/{worker}.csv" for worker in workers]
    return lab.study({name: {"method": "likert", "responses": files} for name in ("t", "u")}, **settings)


def pseudonyms(lab, task="t"):
    return set(lab.run().table("workers").query("task == @task")["worker"])


def test_platform_ids_appear_only_under_private(lab):
    study(lab, blocklist=[WORKERS[1]]).snakemake()
    public = everything_in(lab.results.root, "private")
    assert not [secret for secret in ("SECRET", "3SUBMISSION", "2024-05-06", "my comment") if secret in public]
    assert "SECRET" not in everything_in(lab.folder / ".snakemake")
    assert lab.results.table("exclusions")["file"].str.fullmatch(r"answers/w-\w{12}\.csv").all()
    subprocess.run(["git", "init", "-q"], cwd=lab.results.root, check=True)
    seen = subprocess.run(
        ["git", "status", "--porcelain"], cwd=lab.results.root, capture_output=True, text=True, check=True
    )
    assert "labels" in seen.stdout
    assert "private" not in seen.stdout


@needs_samples
@pytest.mark.parametrize(
    ("format_", "name"), [("potato", "potato/senses/annotation_output"), ("qualtrics", "qualtrics/survey_numeric.csv")]
)
def test_addresses_and_demographics_are_never_carried_along(lab, format_, name):
    prolific = str(SAMPLES / "prolific" / "prolific_export_*.csv")
    root = lab.task("likert", format=format_, responses=str(SAMPLES / name), prolific=prolific).run(publish=True).root
    assert not [secret for secret in ("192.0.2.", "United Kingdom") if secret in everything_in(root)]
    assert not [secret for secret in ("a" * 23, "b" * 23, "R_EXAMPLE") if secret in everything_in(root, "private")]
    assert "c" * 23 not in (root / "report.html").read_text(encoding="utf-8")


def test_pseudonyms_hold_across_runs_tasks_and_batches_but_not_studies(lab):
    first = pseudonyms(study(lab, WORKERS[:2]))
    key = key_path(load_study(lab.path))
    before = key.read_bytes()
    assert len(first) == 2
    assert first == pseudonyms(lab, "u") < pseudonyms(study(lab))
    assert first.isdisjoint(pseudonyms(study(lab, name="another")))
    assert first.isdisjoint(pseudonyms(study(lab, key="own.key")))
    assert (key.read_bytes(), key.stat().st_mode & 0o077) == (before, 0)


def test_a_withdrawn_worker_leaves_all_results(lab, other_lab):
    remaining = pseudonyms(study(other_lab, WORKERS[:2]))
    (gone,) = pseudonyms(study(lab)) - remaining
    results = study(lab, withdrawn=[WORKERS[2]]).run(publish=True)
    pd.testing.assert_frame_equal(results.labels(), other_lab.results.labels())
    assert results.counts()["withdrawn"] == 3
    assert not [trace for trace in (gone, "SECRETOUT") if trace in everything_in(results.root, "private")]
    assert WORKERS[2] not in set(pd.read_parquet(results.root / "private/answers/t/rows.parquet")["worker"])


def test_typed_text_that_is_not_in_the_passage_stays_out_of_what_is_published(lab):
    answers = "item,role,worker,text\ni,goal,a,write to me at home\ni,goal,b,port\ni,goal,c,port\n"
    root = lab.task("gapfill", answers, "item,text\ni,To the port.\n").run(publish=True).root
    assert "write to me" not in everything_in(root, "private", "work", "review")
    assert json.loads((root / "run.json").read_text(encoding="utf-8"))["inputs"][0]["file"] == "items.csv"


def test_ids_in_settings_and_in_shared_files_names_are_hidden(lab):
    shared = lab.write("zeda1_and_ZEDB2.csv", "item,worker,value\ni,ZEDA1,\ni,ZEDB2,1\n")
    tasks = {"t": {"method": "likert", "responses": shared}}
    tasks["u"] = {
        "method": "likert",
        "responses": lab.write("u.csv", "item,value\ni,1\n"),
        "constants": {"worker": "ZEDC3"},
    }
    lab.study(tasks).run(publish=True)
    assert not [id_ for id_ in ("zeda1", "zedb2", "zedc3") if id_ in everything_in(lab.results.root, "private").lower()]


def test_withdrawal_ignores_case_keeps_the_cost_and_reports_an_id_that_matches_no_one(lab):
    files = [lab.write(f"{value}.csv", f"item,worker,submission,value\ni,Ab1,1,{value}\n") for value in (1, 2)]
    study = {"withdrawn": ["aB1", "typo"]}
    results = lab.task("likert", responses=files, pay=1, study=study).run(publish=True)
    assert (results.counts(), results.value("cost")) == ({"kept": 0, "withdrawn": 2}, 2)
    assert "withdrawn: 1 id matching no worker" in (results.root / "summary.txt").read_text(encoding="utf-8")


def test_the_name_of_a_file_with_no_answers_is_hidden(lab):
    lab.write("answers/A1SECRETONE.csv", "item,worker,value\n")
    lab.write("answers/A2SECRETTWO.csv", "item,worker,value\ni,A2SECRETTWO,1\n")
    assert "SECRET" not in everything_in(lab.task("likert", responses="answers").run(publish=True).root, "private")


@pytest.mark.parametrize("withdrawn", [[], [WORKERS[0]]])
def test_phitags_tables_in_a_workers_folder_are_hidden(lab, withdrawn):
    for worker in WORKERS:
        lab.write(f"{worker}/judgments.tsv", f"instanceID\tlabel\tannotator\n1\t3\t{worker}\n")
        lab.write(f"{worker}/instances.tsv", "instanceID\tdataIDs\tnon_label\n1\tuse,sense\t-\n")
    lab.task("likert", format="phitag", responses="*/judgments.tsv", study={"withdrawn": withdrawn})
    assert "SECRET" not in everything_in(lab.run(publish=True).root, "private")


def test_a_lone_experts_spans_stand_once_the_other_withdraws(lab):
    answers = "item,role,worker,start,end\ni,goal,stays,7,11\ni,goal,leaves,0,2\n"
    labels = lab.task("marking", answers, "item,text\ni,To the port.\n", study={"withdrawn": "leaves"}).run().labels()
    assert labels[["status", "text"]].to_numpy().tolist() == [["realized", "port"]]
