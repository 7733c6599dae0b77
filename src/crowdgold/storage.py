"""Tables on disk: Parquet for the stages, and a CSV twin for people."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from crowdgold.arrow_io import read_arrow
from crowdgold.files import replacing, write_text

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def _arrow(frame: pd.DataFrame) -> pa.Table:
    return pa.Table.from_pandas(frame, preserve_index=False, nthreads=1)


def write_parquet(frame: pd.DataFrame, path: Path) -> None:
    table = _arrow(frame)
    text = [name for name in frame.columns if not pd.api.types.is_numeric_dtype(frame[name])]
    with replacing(path) as partial, partial.open("wb") as file:
        # One row group keeps one dictionary per column, which is then read without re-coding.
        pyarrow.parquet.write_table(table, file, row_group_size=2**26, use_dictionary=text, write_statistics=False)


def read_parquet(path: Path) -> pd.DataFrame:
    frame: pd.DataFrame = read_arrow(path).to_pandas(split_blocks=True, use_threads=False)
    return frame


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    with replacing(path) as partial, partial.open("wb") as file:
        pyarrow.csv.write_csv(_arrow(frame), file, pyarrow.csv.WriteOptions(batch_size=65536))


def write_table(frame: pd.DataFrame, path: Path) -> None:
    """A result table: the CSV at `path` and its Parquet twin."""
    write_parquet(frame, path.with_suffix(".parquet"))
    write_csv(frame, path)


def read_table(path: Path) -> pd.DataFrame:
    return read_parquet(path.with_suffix(".parquet"))


def as_text(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    runs = isinstance(cell, str) and (cell.startswith(FORMULA_STARTS) or cell.lstrip()[:1] in FORMULA_STARTS)
    return f"'{cell}" if runs else cell


def write_worksheet(frame: pd.DataFrame, path: Path) -> None:
    """A table meant for a spreadsheet, which needs the byte-order mark. The twin keeps the text exactly."""
    write_parquet(frame, path.with_suffix(".parquet"))
    write_text(path, "\ufeff" + frame.map(as_text).to_csv(index=False, lineterminator="\n"))
