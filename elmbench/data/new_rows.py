"""Reading rows to predict the way the training file was read."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from elmbench.data.assemble import renamed
from elmbench.data.columns import ColumnReader
from elmbench.data.dataset import Dataset
from elmbench.data.notation import MISSING_AMONG_WORDS, is_number
from elmbench.data.raw import RawColumn
from elmbench.data.readers.detect import read_file
from elmbench.data.spec import TableSpec
from elmbench.data.testfile import matching_cells
from elmbench.data.wording import listed, quoted


def read_new_rows(path: Path, reading: dict[str, Any], options: TableSpec | None = None) -> Dataset:
    """Every row of the file, coded like the inputs of the data set whose `reading` is given.

    A gap is NaN, and so is the target. A category that training lacked gets a code past the known ones.
    """
    options = options or TableSpec()
    layout, inputs = reading["layout"], reading["inputs"]
    if options.header is None and layout["named"] and any(map(is_number, layout["names"])):
        options = options.model_copy(update={"header": True})
    table = renamed(read_file(path, options), options.columns)
    names = tuple(each["name"] for each in inputs)
    cells = matching_cells(layout, [each["position"] for each in inputs], table)
    table = replace(table, columns=list(map(RawColumn, names, cells)))
    marks = (*reading["missing_marks"], *(options.missing_marks or ()))
    codes = {each["name"]: each["codes"] for each in inputs if each["codes"]}
    keys = TableSpec(missing_marks=marks, codes=codes, decimal=options.decimal)
    reader = ColumnReader(table, keys, None if table.separator == "," else reading["decimal"])
    matrix = np.empty((table.main_rows, len(inputs)))
    for index, each in enumerate(inputs):
        if (known := each["levels"]) is None:
            values = reader.quantity(index, dates=each["unit"] == "dates")
        else:
            values = reader.categories(index, MISSING_AMONG_WORDS, known)
            if unseen := listed(map(quoted, (values.levels or ())[len(known) :])):
                table.warn(f"{each['name']!r} has categories that training did not have: {unseen}")
        if values.unit != each["unit"] and not np.isnan(values.numbers).all():
            now, then = values.unit or "plain numbers", each["unit"] or "plain numbers"
            table.warn(f"{each['name']!r} is in {now} here, but was in {then} for training")
        matrix[:, index] = values.numbers
    unknown = np.full(len(matrix), np.nan)
    return Dataset(matrix, unknown, names, "", warnings=tuple(table.warnings), origins=tuple(table.origins))
