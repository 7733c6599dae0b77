"""α per word, three aggregates and their split-half replicability, as a careful pandas user writes it.

    python benchmarks/peer_pandas.py ANSWERS.csv ITEMS.csv OUTPUT_FOLDER

Ids become integers once, and nothing loops over items or words in a trial. α between halves is taken
in closed form, since the krippendorff package cannot hold real-valued means.
"""

import sys
from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd

TRIALS = 50


def read(answers, items):
    ratings = pd.read_csv(answers, engine="pyarrow", usecols=["item", "option", "worker", "value"]).dropna()
    ratings["unit"] = ratings.groupby(["item", "option"], sort=False).ngroup()
    ratings["answer"] = ratings.groupby(["item", "worker"], sort=False).ngroup()
    units = ratings.drop_duplicates("unit")[["item", "option"]].merge(pd.read_csv(items)[["item", "group"]])
    answer_item = pd.Series(pd.factorize(ratings.drop_duplicates("answer")["item"])[0])
    return ratings[["unit", "answer", "value"]], units, answer_item


def counts_of(ratings):
    return ratings.groupby(["unit", "value"]).size().unstack(fill_value=0)


def aggregates(ratings):
    labels, counts = ratings.groupby("unit")["value"].agg(["mean", "median"]), counts_of(ratings)
    # A tie for the mode goes to the value nearest the mean.
    nearness = np.abs(counts.columns.to_numpy() - labels[["mean"]].to_numpy()) / 10
    return labels.assign(mode=(counts - nearness).idxmax(axis=1))


def alpha_between(first, second, word):
    terms = pd.concat({"gap": (first - second) ** 2, "sum": first + second, "squares": first**2 + second**2}, axis=1)
    sums, n = terms.groupby(word).sum(), 2 * np.bincount(word)[:, None]
    return 1 - (n - 1) * sums["gap"] / (n * sums["squares"] - sums["sum"] ** 2)


def main(answers, items, output, aggregates=aggregates, counts_of=counts_of):
    ratings, units, answer_item = read(answers, items)
    half = answer_item.groupby(answer_item).transform("size") // 2
    word, counts = pd.factorize(units["group"])[0], np.asarray(counts_of(ratings))
    alphas = {
        group: krippendorff.alpha(value_counts=counts[rows], level_of_measurement="interval")
        for group, rows in units.groupby("group").indices.items()
    }
    rng, trials = np.random.default_rng(1), []
    for _ in range(TRIALS):
        shuffled = answer_item.sample(frac=1, random_state=rng)
        side = (shuffled.groupby(shuffled).cumcount().sort_index() // half).to_numpy()[ratings["answer"]]
        trials.append(alpha_between(aggregates(ratings[side == 0]), aggregates(ratings[side == 1]), word))
    output.mkdir(parents=True, exist_ok=True)
    units.join(aggregates(ratings)).to_csv(output / "labels.csv", index=False)
    by_word = (sum(trials) / TRIALS).assign(alpha=[alphas[group] for group in units["group"].unique()])
    by_word.to_csv(output / "words.csv")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
