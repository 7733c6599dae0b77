"""The reader of each `format`."""

from crowdgold.readers import label_studio, mturk, phitag, potato, qualtrics, table
from crowdgold.readers.export import Reader

READERS: dict[str, Reader] = {
    "table": table.read,
    "mturk": mturk.read,
    "turkle": mturk.read,
    "potato": potato.read,
    "qualtrics": qualtrics.read,
    "label-studio": label_studio.read,
    "phitag": phitag.read,
}
