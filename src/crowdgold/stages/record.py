"""What it takes to repeat the run: resolved settings, versions and input hashes."""

import platform
from importlib import metadata
from pathlib import Path
from typing import Any

from crowdgold.files import read_json, write_json
from crowdgold.pipeline.hashing import versions
from crowdgold.pipeline.plan import Plan
from crowdgold.readers.catalog import input_file
from crowdgold.study.inputs import PHITAG_TABLES, id_files
from crowdgold.study.model import Task

# These may hold a worker's id, or say where the key is. The response files are listed under `inputs`.
PRIVATE = {"withdrawn", "blocklist", "key", "results", "shards", "tasks"}


def _task_settings(task: Task) -> dict[str, Any]:
    applies = {name for name in Task.model_fields if task.method in (Task.about(name)["methods"] or [task.method])}
    hidden = {name: "(id)" for name in task.constants if name in ("worker", "submission", "session")}
    settings = task.model_dump(mode="json", include=applies - {"responses", "completion_code"})
    return settings | {"constants": task.constants | hidden}


def run(plan: Plan) -> None:
    study, source = plan.study, plan.source
    names = {path: input_file(source, path).name for path in plan.hashes}
    for key in ("withdrawn", "blocklist"):
        names |= dict.fromkeys(id_files(source, getattr(study, key)).values(), f"({key})")
    tasks = {}
    for name, task in study.tasks.items():
        files = read_json(plan.layout.work(name, "read.json"))["files"]
        for path, public in zip(plan.responses[name], files, strict=True):
            # PhiTag's own tables lie beside the answers, in a folder that may be named after a worker.
            beside = PHITAG_TABLES if task.format == "phitag" else ()
            names |= {path.with_name(table): str(Path(public).with_name(table)) for table in beside} | {path: public}
        tasks[name] = {"responses": files} | _task_settings(task)
    record = {
        "settings": study.model_dump(mode="json", exclude=PRIVATE) | {"tasks": tasks},
        "versions": versions() | {"snakemake": metadata.version("snakemake"), "python": platform.python_version()},
        "inputs": [
            {"file": name, "sha256": hashed} for name, hashed in sorted((names[p], h) for p, h in plan.hashes.items())
        ],
    }
    write_json(plan.root / "run.json", record)
