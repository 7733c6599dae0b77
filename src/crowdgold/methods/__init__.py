"""A file for each annotation method: its columns, its units and its aggregates."""

from crowdgold.methods.base import Method
from crowdgold.methods.choice import Choice
from crowdgold.methods.gapfill import Gapfill
from crowdgold.methods.likert import Likert
from crowdgold.methods.marking import Marking
from crowdgold.methods.maxdiff import MaxDiff
from crowdgold.methods.rate import Rate
from crowdgold.methods.select import Select

METHODS: dict[str, type[Method]] = {
    "likert": Likert,
    "select": Select,
    "rate": Rate,
    "maxdiff": MaxDiff,
    "choice": Choice,
    "marking": Marking,
    "gapfill": Gapfill,
}
