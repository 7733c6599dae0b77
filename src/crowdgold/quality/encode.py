"""Codes the kept rows as integers, in an order that depends on their content alone."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from crowdgold import limits
from crowdgold.answers import Answers
from crowdgold.arrays import Floats, Ints, Mask, combine, count_of, dense, first_of, max_by, rank, set_hash, total
from crowdgold.column import Column
from crowdgold.errors import quoted, refusal
from crowdgold.methods.intake import Intake, text_of
from crowdgold.quality.submissions import Submissions
from crowdgold.readers.catalog import Catalog


class Units(NamedTuple):
    item: Column
    option: Column


def _items(item: Column, catalog: Catalog) -> pd.DataFrame:
    ids = pd.DataFrame({"item": pd.Series(item.compact().values, dtype="str")})
    items = ids.merge(catalog.items, on="item", how="left")
    texts = dict.fromkeys(items.select_dtypes(exclude="number").columns, "")
    return items.fillna(texts).sort_values(["group", "item"], ignore_index=True)


def _answers_received(rows: pd.DataFrame, intake: Intake, found: Submissions, item: Ints, items: int) -> Floats:
    """Excluded answers count too, since each used up a place; copies do not."""
    counted = np.flatnonzero(~found.copy & (item >= 0))
    keys = [item[counted], found.submission[counted]]
    if not intake.answers_whole_items:
        keys.append(text_of(rows, "shown").codes[counted])
    return total(keys[0][first_of(combine(*keys))], None, items)


def encode(
    rows: pd.DataFrame, intake: Intake, found: Submissions, kept: Mask, catalog: Catalog, also: list[Units]
) -> Answers:
    """`also` are units to list although no row mentions them. Workers still carry their own ids."""
    asked = text_of(rows, "excluded").blank()
    offers = [Units(*intake.offered(rows if asked.all() else rows[asked], catalog)), *also]
    offered_item, option = (Column.concat(columns) for columns in zip(*offers, strict=True))
    items = _items(Column.concat([offered_item, text_of(rows, "item").take(kept)]), catalog)
    ids, option = items["item"].to_numpy(dtype=object), option.sorted()
    width = max(len(option.values), 1)
    unit_keys = dense(offered_item.find_in(ids).astype(np.int64) * width + option.codes)[1]
    unit_item, unit_option = np.divmod(unit_keys, width)
    if len(unit_item) and (sizes := np.bincount(unit_item)).max() > limits.OPTIONS_PER_ITEM:
        cause = f"item {quoted(ids[sizes.argmax()])} has more than the limit of {limits.OPTIONS_PER_ITEM:,} options"
        raise refusal(text_of(rows, "file")[0], cause)
    item = text_of(rows, "item").find_in(ids)
    items["received"] = _answers_received(rows, intake, found, item, len(items)).astype(int)

    worker = found.worker
    if not kept.all():
        rows, item, worker = rows[kept], item[kept], worker[kept]
    answer = combine(item, worker) if intake.answers_whole_items else np.arange(len(rows))
    first = first_of(answer)
    judged = intake.judgements(rows)
    keys = item[judged.row].astype(np.int64) * width + judged.option.find_in(option.values)
    table = pd.DataFrame({"answer": answer[judged.row], "unit": dense(np.append(unit_keys, keys))[0][len(unit_keys) :]})
    table["value"] = judged.value
    if "position" in rows:
        table["position"] = rows["position"].to_numpy()[judged.row]
    for name, column in judged.extra.items():
        table[name] = column.categorical() if isinstance(column, Column) else column
    table = intake.complete(table, item[first], unit_item)
    table, order = _in_content_order(table, item[first], worker[first])

    groups = Column.of(items["group"]).take(unit_item)
    names = Column(unit_option, option.values)
    label = Column.zipped([groups, names], lambda group, name: catalog.options_of(group).get(name, ""))
    return Answers(
        items,
        pd.DataFrame({"item": unit_item, "option": names.categorical(), "label": label.categorical()}),
        pd.DataFrame({"worker": found.worker_ids.series()}),
        pd.DataFrame({"item": item[first][order], "worker": worker[first][order]}, dtype=np.int32),
        table,
    )


def _in_content_order(table: pd.DataFrame, item: Ints, worker: Ints) -> tuple[pd.DataFrame, Ints]:
    """Random draws go by position, so positions must not follow the files' order or workers' ids."""
    answer, unit = table["answer"].to_numpy(), table["unit"].to_numpy()
    cell = combine(unit, rank(table["value"].to_numpy())[0])
    content = set_hash(answer, cell, len(item))
    # Equal answers are told apart by all that their workers wrote, before their ids are consulted.
    author = set_hash(worker, content, count_of(worker))[worker]
    # Answers of one row each are shuffled unit by unit, so they are sorted by unit.
    within = max_by(answer, unit, len(item)) if len(answer) == len(item) else item
    order = np.argsort(content >> 20 << 20 | author & 0xFFFFF, kind="stable")
    order = order[np.argsort(within[order], kind="stable")]
    position = np.empty(len(item), dtype=np.int32)
    position[order] = np.arange(len(item))
    by_cell = np.argsort(cell.astype(np.int64) * len(item) + position[answer])
    coded = table.assign(answer=position[answer], unit=unit.astype(np.int32))
    return coded.take(by_cell).reset_index(drop=True), order
