"""Killed runs, full disks and read-only folders."""

import os
import random
import shlex
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import pytest
from lab import ROOT
from made import ITEMS, answers_of

pytestmark = pytest.mark.slow
needs_mounts = pytest.mark.skipif(os.geteuid() != 0, reason="mounting a small disk needs root")


@pytest.fixture
def study(lab):
    tasks = {
        name: {"method": name, "responses": lab.write(f"{name}.csv", answers_of(name))}
        for name in ("likert", "gapfill")
    }
    return lab.study(tasks, items=lab.write("items.csv", ITEMS), trials=50)


def test_a_plain_rerun_finishes_after_a_kill_at_any_point(study):
    started = time.monotonic()
    study.snakemake()
    duration, undisturbed, rng, interrupted = time.monotonic() - started, study.results.files(), random.Random(1), 0
    while interrupted < 20:
        if interrupted % 2:
            shutil.rmtree(study.results.root)
        command = study.command("--forceall")
        with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL, start_new_session=True) as run:
            time.sleep(rng.uniform(0.2, 1) * duration)
            kill, sign = rng.choice(
                [
                    (os.killpg, signal.SIGKILL),
                    (os.kill, signal.SIGKILL),
                    (os.killpg, signal.SIGTERM),
                    (os.killpg, signal.SIGINT),
                ]
            )
            with suppress(ProcessLookupError):
                kill(run.pid, sign)
            try:
                run.wait(120)
            finally:
                run.kill()
        interrupted += run.returncode != 0
        assert study.results.files().items() <= undisturbed.items()
        study.snakemake()
        assert study.results.files() == undisturbed
        assert list(study.results.root.rglob("*.partial")) == []


def run_on_disk(study, options):
    """Runs with the results on a disk of their own, and copies out what it then holds."""
    root, kept = study.results.root, study.folder / "kept"
    root.mkdir(exist_ok=True)
    steps = [["mount", "-t", "tmpfs", "-o", options, "none", root], study.command(), ["cp", "-r", root, kept]]
    mount, run, copy = (shlex.join(map(str, step)) for step in steps)
    script = f"{mount} && {run}; status=$?; {copy}; exit $status"
    done = subprocess.run(
        ["unshare", "--mount", "sh", "-c", script], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert done.returncode == 1, done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    root.rmdir()
    kept.rename(root)
    return done.stderr


@needs_mounts
@pytest.mark.parametrize("size", ["8k", "120k", "400k"])
def test_a_full_disk_gives_a_clear_error_and_no_half_written_result(study, size):
    assert "the disk is full" in run_on_disk(study, f"size={size}")
    left = study.results.files()
    study.snakemake()
    assert left.items() < study.results.files().items()


@needs_mounts
def test_a_read_only_folder_gives_a_clear_error(study):
    assert "the folder is read-only" in run_on_disk(study, "ro")
