"""Plain tables, long or wide."""

from crowdgold.readers import mturk
from crowdgold.readers.export import Export, Request
from crowdgold.readers.pages import ANSWER_FIELD
from crowdgold.readers.tables import InputFile


def read(file: InputFile, request: Request) -> Export:
    sheet = file.table([*request.names, f"Answer.{ANSWER_FIELD}"])
    # Results of our own batches need no `format`.
    return mturk.export(file, sheet, request) if sheet.header(f"Answer.{ANSWER_FIELD}") else Export(sheet, {})
