"""The figures of docs/performance.md, each beside what it is compared with, in one run.

    python benchmarks/speed.py [targets] [methods] [awkward] [readers] [batches] [api] [models]

With no argument, all of them. Inputs are simulated into benchmarks/scratch/, or $CROWDGOLD_SCRATCH.
"""

import shutil
import sys
import time
from statistics import median

import krippendorff
import shapes
from exports import EXPORTS
from timing import ROOT, SCRATCH, command, in_child, made, snakemake, steps, timed, typical

import crowdgold
from crowdgold.simulate.dry_run import answer_open_batches
from crowdgold.study.load import load_study

REPEATS = 5


def show(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def discard(study):
    shutil.rmtree(study.parent)


def targets():
    (SCRATCH / "Snakefile").write_text("")
    empty = typical(timed([sys.executable, "-m", "snakemake", "--cores", "2"], SCRATCH) for _ in range(REPEATS))
    show("empty Snakefile", empty)
    study = made("paper", shapes.paper_sized)
    for name, run in {"snakemake": lambda: snakemake(study), "command": lambda: command(study, "run", "-c2")}.items():
        paper = typical(run() for _ in range(REPEATS))
        show(f"paper-sized, {name}", paper, f"{paper.seconds / empty.seconds:.1f}× start-up")
    for size, words, repeats in (("1M", 250, REPEATS), ("10M", 2500, 3)):
        study = made(size, shapes.likert, words=words)
        files = (study.parent / "answers/0.csv", study.parent / "items.csv", study.parent / "peer")
        peers = [[sys.executable, ROOT / f"benchmarks/peer_{name}.py", *files] for name in ("pandas", "tuned")]
        # Interleaved, so that a slow minute of the machine falls on all alike.
        rounds = [(command(study, "run", "-c2"), snakemake(study), *map(timed, peers)) for _ in range(repeats)]
        by_command, ours, plain, tuned = map(typical, zip(*rounds, strict=True))
        show(f"{size}, snakemake", ours, steps(study, 9))
        show(f"{size}, command", by_command)
        for name, peer in {"pandas": plain, "tuned": tuned}.items():
            show(f"{size}, {name} peer", peer, f"we are {peer.seconds / ours.seconds:.2f}× as fast")
        idle = typical(snakemake(study, fresh=False) for _ in range(REPEATS))
        show(f"{size}, nothing to do", idle, f"{idle.seconds / empty.seconds:.2f}× start-up")
        discard(study)


def growth(name, build, small, large, run=snakemake):
    """One input, and one ten times its size."""
    timings = []
    for shape in (small, large):
        study = made(name, build, **shape)
        timings.append(run(study))
        slowest = steps(study, 3)
        discard(study)
    show(name, *timings, f"{timings[1].seconds / timings[0].seconds:.1f}×", slowest)


def methods():
    """At 1M and 10M judgements."""
    growth("likert with experts", shapes.with_experts, {"words": 250}, {"words": 2500})
    growth("select and rate", shapes.select_and_rate, {"words": 250}, {"words": 2500})
    growth("maxdiff", shapes.maxdiff, {"items": 10_000}, {"items": 100_000})
    growth("choice", shapes.choice, {"words": 1000, "senses": 3}, {"words": 10_000, "senses": 3})
    for method in ("marking", "gapfill"):
        growth(method, shapes.spans, {"method": method, "items": 50_000}, {"method": method, "items": 500_000})


def awkward():
    """At 100,000 and 1M judgements."""
    growth("one group", shapes.likert, {"words": 1, "items": 1250}, {"words": 1, "items": 12_500})
    growth(
        "10,000 groups", shapes.likert, *({"words": n, "items": 4, "senses": 4, "workers": 6} for n in (1000, 10_000))
    )
    growth("500 workers an item", shapes.likert, *({"words": 5, "workers": n} for n in (50, 500)))
    growth("200 senses", shapes.select_and_rate, *({"words": 10, "senses": n} for n in (20, 200)))
    growth(
        "100,000 options in one list",
        shapes.maxdiff,
        *({"items": 1, "options": n, "answers": 5 * n // 2} for n in (10_000, 100_000)),
    )
    growth("real-valued ratings", shapes.likert, *({"words": n, "real_valued": True} for n in (25, 250)))
    growth("2,000 files", shapes.likert, *({"words": n, "files": 8 * n} for n in (25, 250)))
    growth(
        "passages of 5,000 words",
        shapes.spans,
        *({"method": "gapfill", "items": 1000, "length": n} for n in (500, 5000)),
    )


def readers():
    """`crowdgold check`, which reads and filters, at 100,000 and 1M judgements."""
    for name, (export, *how) in EXPORTS.items():

        def build(folder, words, export=export, how=how):
            export(folder, words, *how)

        growth(name, build, {"words": 25}, {"words": 250}, lambda study: command(study, "check"))


def batches():
    """For 10,000 items, beside the analysis of the simulated crowd's answers to that batch."""
    for method in ("likert", "maxdiff", "marking"):
        study = made("batch", shapes.unanswered, method, words=200, items=50)
        building = snakemake(study, "batches")
        in_child(answer_open_batches, load_study(study))
        show(method, building, snakemake(study))


def seconds_of(function, repeats=9):
    def once():
        started = time.perf_counter()
        function()
        return time.perf_counter() - started

    return median(once() for _ in range(repeats))


def api():
    def standard(ratings):
        counts = ratings.groupby(["item", "option", "value"], sort=False).size().unstack(fill_value=0)
        return krippendorff.alpha(
            value_counts=counts.to_numpy(), value_domain=counts.columns, level_of_measurement="interval"
        )

    for size, words in (("paper", 8), ("1M", 250), ("10M", 2500)):
        ratings = shapes.ratings(words=words)[0][["item", "option", "worker", "value"]]
        assert abs(crowdgold.alpha(ratings).value - standard(ratings)) < 1e-9
        ours, theirs = (seconds_of(lambda f=f, r=ratings: f(r)) for f in (crowdgold.alpha, standard))
        others = (seconds_of(lambda f=f, r=ratings: f(r), 1) for f in (crowdgold.aggregate, crowdgold.replicability))
        show(
            size,
            f"alpha {ours:.3f} s",
            f"krippendorff {theirs:.3f} s",
            f"{theirs / ours:.1f}×",
            "aggregate {:.2f} s, replicability {:.2f} s".format(*others),
        )


def models():
    """The share of a 1M-rating run that goes to intervals and the default model, by running without them."""
    study = made("1M", shapes.likert)
    plain = shutil.copytree(ROOT / "src", SCRATCH / "plain", dirs_exist_ok=True) / "crowdgold"
    for module, old, new in [
        ("study/methods.py", '("weighted", "mean", "median", "mode")', '("mean", "median", "mode")'),
        ("methods/likert.py", "self.tally(), self._weighted(None)", "self.tally(), Weighted(self.tally().mean, None)"),
        ("stats/alpha.py", "if partition.with_interval else", "if False else"),
    ]:
        source = (plain / module).read_text()
        assert old in source
        (plain / module).write_text(source.replace(old, new))

    def without():
        return snakemake(study, PYTHONPATH=str(plain.parent))

    full, bare = map(typical, zip(*((snakemake(study), without()) for _ in range(REPEATS)), strict=True))
    show("with", full, "without", bare, f"+{full.seconds / bare.seconds - 1:.0%}")


if __name__ == "__main__":
    SCRATCH.mkdir(parents=True, exist_ok=True)
    for section in (targets, methods, awkward, readers, batches, api, models):
        if section.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(f"\n{section.__name__}: {section.__doc__ or ''}", flush=True)
            section()
