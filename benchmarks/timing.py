"""Wall time and peak memory of whole processes."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
SCRATCH = Path(os.environ.get("CROWDGOLD_SCRATCH", ROOT / "benchmarks" / "scratch"))


class Timing(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


def timed(command, cwd=ROOT, **variables):
    # An installed package has its bytecode cached, and the benchmark must not touch the user's key.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment |= {"XDG_CONFIG_HOME": str(SCRATCH / "config"), **variables}
    with (SCRATCH / "last.log").open("w") as log:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), cwd=cwd, env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit((SCRATCH / "last.log").read_text()[-3000:])
    return Timing(time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e9)


def typical(timings):
    return Timing(*map(median, zip(*timings, strict=True)))


def in_child(function, *arguments, **keywords):
    """Memory used in this process would count toward the next timed one's peak."""
    child = multiprocessing.get_context("fork").Process(target=function, args=arguments, kwargs=keywords)
    child.start()
    child.join()
    assert child.exitcode == 0


def made(name, build, *arguments, **shape):
    folder = SCRATCH / name.replace(" ", "_").replace(",", "")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    in_child(build, folder, *arguments, **shape)
    return folder / "study.yaml"


def snakemake(study, *targets, fresh=True, **variables):
    if fresh:
        shutil.rmtree(study.parent / "results", ignore_errors=True)
    options = ["--cores", "2", "--configfile", study, "--directory", study.parent]
    return timed([sys.executable, "-m", "snakemake", *targets, *options], **variables)


def command(study, name, *options):
    shutil.rmtree(study.parent / "results", ignore_errors=True)
    return timed([sys.executable, "-m", "crowdgold", name, study, *options], study.parent)


def steps(study, most=4):
    """The jobs of the last run that took longest, from their logs."""
    seconds = {}
    for log in (study.parent / "results" / "logs").rglob("*.log"):
        name = log.stem.split(".")[0]
        seconds[name] = seconds.get(name, 0) + float(log.read_text().split()[-2])
    return ", ".join(f"{name} {seconds[name]:.1f}" for name in sorted(seconds, key=seconds.get, reverse=True)[:most])
