"""A study's first task after the experts', as a notebook would analyse it.

python benchmarks/through_api.py STUDY.yaml
"""

import sys
from pathlib import Path

import pandas as pd
import yaml

import crowdgold

path = Path(sys.argv[1])
study = yaml.safe_load(path.read_text())
task = next(task for name, task in study["tasks"].items() if name != "experts")
answers = pd.read_csv(path.parent / task["responses"], engine="pyarrow")
items = pd.read_csv(path.parent / study["items"], engine="pyarrow") if "items" in study else None
for function in (crowdgold.aggregate, crowdgold.agreement, crowdgold.replicability):
    print(len(function(answers, task["method"], items=items)), "rows")
