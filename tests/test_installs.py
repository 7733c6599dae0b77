"""Clean installs, Slurm, the workflow as a module, and the commands in the docs."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from lab import DATA, ROOT, Results, needs_data
from made import answers_of

pytestmark = pytest.mark.slow
WITH_SLURM = DATA.parent / "with_slurm.sh"


def run(*words, cwd, **options):
    done = subprocess.run(
        list(map(str, words)), cwd=cwd, capture_output=True, text=True, check=False, timeout=900, **options
    )
    assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
    return done.stdout + done.stderr


@pytest.fixture
def clone(tmp_path):
    run("git", "clone", "-q", ROOT, "clone", cwd=tmp_path)
    return tmp_path / "clone"


def assert_runs_the_example_and_a_study(programs, folder):
    folder.mkdir()
    crowdgold = programs / "crowdgold"
    run(crowdgold, "example", "demo", cwd=folder)
    assert "All answers in this study are simulated" in run(crowdgold, "run", "demo/config/config.yaml", cwd=folder)
    (folder / "mine.csv").write_text(answers_of("likert"))
    run(crowdgold, "init", "mine.csv", cwd=folder)
    run(crowdgold, "run", "study.yaml", cwd=folder)
    assert len(Results(folder / "results/mine").labels("mine")) == 32
    assert "<img" in (folder / "results/example/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("version", ["3.11", "3.13"])
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_pip_install(clone, tmp_path, version, route):
    python = os.environ.get(f"PYTHON_{version.replace('.', '')}") or shutil.which(f"python{version}")
    run(python, "-m", "venv", "environment", cwd=tmp_path)
    programs = tmp_path / "environment/bin"
    if route == "wheel":
        run(programs / "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, ".", cwd=clone)
    run(programs / "pip", "install", "-q", next(tmp_path.glob("*.whl"), f"git+file://{clone}"), cwd=tmp_path)
    shutil.rmtree(clone)
    assert_runs_the_example_and_a_study(programs, tmp_path / "empty")
    shutil.rmtree(programs.parent)


def test_environment_yml(clone, tmp_path):
    run("micromamba", "create", "-q", "-y", "-p", tmp_path / "environment", "-f", "environment.yml", cwd=clone)
    assert_runs_the_example_and_a_study(tmp_path / "environment/bin", tmp_path / "empty")
    shutil.rmtree(tmp_path / "environment")


def test_the_readmes_first_command_and_the_docs_commands_in_a_fresh_clone(clone, tmp_path):
    assert "results/example" in run("make", "run", f"PYTHON={sys.executable}", cwd=clone)
    environment = os.environ | {"PATH": f"{clone / '.venv/bin'}{os.pathsep}{os.environ['PATH']}"}
    for page, language, shell, folder in [
        ("tutorial", "bash", ["bash", "-euc"], tmp_path / "tutorial"),
        ("collecting", "bash", ["bash", "-euc"], tmp_path / "collecting"),
        ("api", "python", ["python", "-c"], clone),
    ]:
        folder.mkdir(exist_ok=True)
        text = (clone / "docs" / f"{page}.md").read_text(encoding="utf-8")
        said = run(
            *shell, "".join(re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)), cwd=folder, env=environment
        )
        for shown in re.findall("```text\n(.*?)```", text, re.DOTALL):
            assert shown.rstrip() in said
    shutil.rmtree(clone / ".venv")


def test_another_snakefile_imports_the_workflow(lab):
    snippet = re.search("```python\n(.*?)```", (ROOT / "docs/cluster.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    own = 'rule mine:\n    default_target: True\n    input: rules.crowdgold_all.input\n    output: touch("done")\n'
    lab.write("Snakefile", snippet.replace("/path/to/clone", str(ROOT)) + own)
    lab.task("likert", answers_of("likert"))
    run(sys.executable, "-m", "snakemake", "--cores", "2", cwd=lab.folder)
    assert (lab.folder / "done").exists()
    assert len(lab.results.labels()) == 32


@pytest.mark.skipif(not WITH_SLURM.exists(), reason=f"needs {WITH_SLURM}, which starts a one-node cluster")
def test_slurm_gives_the_same_bytes_as_a_local_run(example, tmp_path):
    # The test cluster has no accounting database, and nothing to wait for.
    quick = ["--slurm-status-command", "squeue", "--slurm-init-seconds-before-status-checks", "2"]
    options = ["--profile", ROOT / "profiles/slurm", "--directory", tmp_path, *quick]
    cluster = os.environ | {"WITH_SLURM_CPUS": "8", "WITH_SLURM_MEM_MB": "16000"}
    said = run("bash", WITH_SLURM, sys.executable, "-m", "snakemake", *options, cwd=ROOT, env=cluster)
    assert said.count("has been submitted with SLURM jobid") == 8
    assert Results(tmp_path / "results/example").files() == example.files()


@needs_data
def test_masc_runs_in_under_2_gb(tmp_path):
    options = ["--cores", "2", "--configfile", DATA / "masc/study.yaml", "--directory", tmp_path]
    process = subprocess.Popen([sys.executable, "-m", "snakemake", *options], cwd=ROOT, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert (status, len(Results(tmp_path / "results/masc").labels("senses"))) == (0, 44682)
    assert usage.ru_maxrss * 1024 < 2e9
