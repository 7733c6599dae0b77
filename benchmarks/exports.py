"""The same simulated ratings as each platform would export them."""

import json

import pandas as pd
import shapes

SENSES = 8


def by_answer(words):
    """A row for each worker and item, with a column for each sense."""
    table = shapes.ratings(words=words)[0]
    values = pd.DataFrame(table["value"].to_numpy(int).reshape(-1, SENSES))
    return table[["item", "worker"]].iloc[::SENSES].reset_index(drop=True), values


def records(words):
    keys, values = by_answer(words)
    ratings = ({f"s{at}": value for at, value in enumerate(row)} for row in values.to_numpy().tolist())
    return zip(keys["item"], keys["worker"], ratings, strict=True)


def study(folder, responses, **settings):
    shapes.save_study(folder, {"task": {"method": "likert", "responses": responses, **settings}})


def table(folder, words, suffix):
    ratings = shapes.ratings(words=words)[0]
    path = folder / f"answers.{suffix}"
    writers = {
        "csv": lambda: shapes.write(ratings, path),
        "multiline.csv": lambda: ratings.assign(note="two\nlines").to_csv(path, index=False),
        "parquet": lambda: ratings.to_parquet(path),
        "jsonl": lambda: ratings.to_json(path, orient="records", lines=True),
    }
    writers[suffix]()
    study(folder, path.name)


def xlsx(folder, words):
    keys, values = by_answer(words)
    keys.join(values.add_prefix("s")).to_excel(folder / "answers.xlsx", index=False)
    study(folder, "answers.xlsx", columns={"value": "{option}"})


def mturk(folder, words, packed=False):
    keys, values = by_answer(words)
    answers = values.add_prefix("Answer.s")
    if packed:
        forms = (
            {name: {str(n): n == value for n in range(1, 6)} for name, value in each.items()}
            for *_, each in records(words)
        )
        answers = pd.DataFrame({"Answer.taskAnswers": [json.dumps([form]) for form in forms]})
    times = pd.to_datetime(keys.index, unit="s").strftime("%a %b %d %H:%M:%S PST 2023")
    fixed = pd.DataFrame(
        {"AssignmentId": keys.index, "WorkerId": keys["worker"], "SubmitTime": times, "Input.item": keys["item"]}
    )
    fixed.join(answers).to_csv(folder / "answers.csv", index=False, quoting=1)
    study(folder, "answers.csv", format="mturk", columns={"value": "Answer.s{option}"})


def qualtrics(folder, words):
    keys, values = by_answer(words)
    fixed = pd.DataFrame(
        {"ResponseId": "R_" + keys.index.astype(str), "PROLIFIC_PID": keys["worker"], "item": keys["item"]}
    )
    fixed.join(values.add_prefix("Q1_")).to_csv(folder / "answers.csv", index=False)
    study(folder, "answers.csv", format="qualtrics", columns={"item": "item"})


def potato(folder, words):
    states = {}
    for item, worker, ratings in records(words):
        states.setdefault(worker, {})[item] = [[{"schema": "fit", "name": s}, str(v)] for s, v in ratings.items()]
    for worker, labels in states.items():
        (folder / "output" / worker).mkdir(parents=True)
        state = {"user_id": worker, "instance_id_to_label_to_value": labels}
        (folder / "output" / worker / "user_state.json").write_text(json.dumps(state))
    study(folder, "output", format="potato")


def label_studio(folder, words):
    tasks = {}
    for at, (item, worker, ratings) in enumerate(records(words)):
        result = [{"from_name": sense, "value": {"rating": value}} for sense, value in ratings.items()]
        tasks.setdefault(item, []).append({"id": at, "completed_by": worker, "result": result})
    export = [{"data": {"item": item}, "annotations": each} for item, each in tasks.items()]
    (folder / "export.json").write_text(json.dumps(export))
    study(folder, "export.json", format="label-studio")


def phitag(folder, words):
    ratings = shapes.ratings(words=words)[0].assign(instanceID=lambda rows: rows["item"] + "-" + rows["option"])
    instances = ratings.drop_duplicates("instanceID").assign(
        dataIDs=lambda rows: rows["item"] + "," + rows["option"], non_label="-"
    )
    judgments = ratings.rename(columns={"value": "label", "worker": "annotator"})
    judgments[["instanceID", "label", "annotator"]].to_csv(folder / "judgments.tsv", sep="\t", index=False)
    instances[["instanceID", "dataIDs", "non_label"]].to_csv(folder / "instances.tsv", sep="\t", index=False)
    study(folder, "judgments.tsv", format="phitag")


EXPORTS = {
    "CSV": (table, "csv"),
    "CSV with line breaks in cells": (table, "multiline.csv"),
    "Parquet": (table, "parquet"),
    "JSON Lines": (table, "jsonl"),
    "xlsx, wide": (xlsx,),
    "MTurk or Turkle, classic": (mturk,),
    "MTurk, taskAnswers": (mturk, True),
    "Qualtrics": (qualtrics,),
    "Potato": (potato,),
    "Label Studio": (label_studio,),
    "PhiTag": (phitag,),
}
