import json
import re
import subprocess
import sys

import pandas as pd
import pytest
from lab import ROOT, as_csv
from made import HEADERS, ITEMS, OPTIONS, answers_of


def text(results, name):
    return (results.root / name).read_text(encoding="utf-8")


def test_the_examples_answers_are_what_the_simulator_gives(tmp_path):
    subprocess.run([sys.executable, ROOT / "resources/simulate.py", tmp_path], check=True)
    made = sorted(tmp_path.rglob("*.csv"))
    assert len(made) == 12
    assert [
        path.name
        for path in made
        if path.read_bytes() != (ROOT / "resources" / path.relative_to(tmp_path)).read_bytes()
    ] == []


def test_all_that_shows_the_example_says_that_it_is_simulated(example):
    shown = [
        *example.root.glob("paper/*.md"),
        *example.root.glob("paper/*.tex"),
        *example.root.glob("paper/figures/*.svg"),
    ]
    shown += [example.root / name for name in ("report.html", "summary.txt", "release/README.md")]
    assert len(shown) == 21
    assert [path.name for path in shown if "simulated" not in path.read_text(encoding="utf-8").lower()] == []


def test_each_csv_equals_its_parquet_twin(example):
    for path in [*example.root.glob("*.csv"), *example.root.glob("labels/*.csv")]:
        twin = pd.read_parquet(path.with_suffix(".parquet"))
        texts = [name for name in twin if twin[name].dtype == "str"]
        read = pd.read_csv(path, dtype=dict(twin.dtypes)).fillna(dict.fromkeys(texts, ""))
        pd.testing.assert_frame_equal(read, twin, check_exact=True)


def test_the_paper_tables_and_paragraph_show_the_metrics(example):
    def row(table, title):
        return next(
            line for line in text(example, f"paper/{table}.md").splitlines() if line.startswith(f"| {title} |")
        ).split(" | ")

    assert (
        row("senses_table1", "likert mode")[1]
        == f"{example.value('expert_pooled', 'mode', 'likert', 'group', 'bank.n'):.3f}"
    )
    assert (
        row("senses_table2", "maxdiff counting")[3]
        == f"{example.value('replicability', 'counting', 'maxdiff', 'mean'):.3f}"
    )
    assert (
        row("roles_table2", "gapfill: overlap")[2] == f"{example.value('overlap', '', 'gapfill', 'role', 'goal'):.2f}"
    )
    assert (
        row("roles_table4", "marking: exact match")[1]
        == f"{example.value('expert_exact', '', 'marking', 'status', 'local'):.2f}"
    )
    assert "not comparable" in text(example, "paper/senses_table1.md")
    assert f"We kept {example.value('submissions', 'kept', 'likert'):.0f} of 80 submissions" in text(
        example, "paper/methods.md"
    )
    cited = set(re.findall(r"\\cite\{(\w+)\}", text(example, "paper/methods.tex")))
    assert cited == set(re.findall(r"@\w+\{(\w+),", text(example, "paper/references.bib")))


def test_the_release_holds_the_answers_behind_the_labels(example):
    answers = example.table("release/likert/answers")
    means = answers.groupby(["item", "option"])["value"].mean()
    assert means.to_dict() == pytest.approx(example.labels("likert").set_index(["item", "option"])["mean"].to_dict())
    for path in example.root.glob("release/*/*.jsonl"):
        records = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
        twin = pd.read_parquet(path.with_suffix(".parquet"))
        assert records == twin.astype(object).where(twin.notna(), None).to_dict("records")


def test_the_semeval_key_weights_the_senses_that_apply(lab):
    answers = as_csv("item,option,value", [("use 1", "a%1:17:01::", 3), ("use 1", "b", 5), ("use 1", "c", 1)])
    results = lab.task("likert", answers, "item,group\nuse 1,bank.n\n").run(publish=True)
    assert text(results, "release/t/senses.key") == "bank.n use_1 b/1 a%1:17:01::/0.5\n"


def test_brat_offsets_index_the_text_and_split_at_line_breaks(lab):
    results = lab.task(
        "marking", "item,role,worker,start,end\n../i,my role,w,2,14\n", 'item,text\n../i,"🙂 hit\nthe road"\n'
    ).run(publish=True)
    assert text(results, "release/t/brat/_._i.ann") == "T1\tmy_role 2 5;6 14\thit the road\n"


@pytest.mark.parametrize("method", HEADERS)
@pytest.mark.parametrize("case", ["no answers yet", "one answer", "all excluded"])
def test_thin_studies_reach_the_end(lab, method, case):
    tasks = {"t": {"method": method, "reference": "e"}, "u": {"method": method, "reference": "e"}}
    tasks["e"] = {"method": method, "responses": lab.write("e.csv", answers_of(method, workers=1))}
    study = {"items": lab.write("items.csv", ITEMS), "options": lab.write("options.csv", OPTIONS), "blocklist": "w0"}
    tasks |= {"r": {"method": "rate", "after": "t"}} if method == "select" else {}
    lab.study(tasks, **study if case == "all excluded" else study | {"blocklist": []}).batches()
    if case != "no answers yet":
        lab.write("responses/t/a.csv", answers_of(method, items=1, workers=1))
    metrics = lab.run(publish=True).table("metrics")
    assert (metrics["note"][metrics["value"].isna()] != "").all()
    assert "no answers yet" in text(lab.results, "summary.txt")
