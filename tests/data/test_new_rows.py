import json

import numpy as np
import pytest

from elmbench.data.new_rows import read_new_rows
from elmbench.data.spec import TableSpec
from elmbench.errors import DataError

TRAIN = "y;id;site;size;load\n10;1;b;small;1,5\n30;2;a;large;2,5\n20;3;b;small;-99\n"
KEYS = {"target": "y", "drop": "id", "codes": {"size": {"small": 1, "large": 5}}, "missing_marks": [-99]}


@pytest.fixture
def new_rows(read, tmp_path):
    def new_rows(text, train=TRAIN, keys=KEYS, **options):
        reading = json.loads(json.dumps(read(train, **keys).reading))
        (tmp_path / "new.csv").write_text(text)
        return read_new_rows(tmp_path / "new.csv", reading, TableSpec(**options))

    return new_rows


@pytest.mark.parametrize(
    "text",
    [
        "Load,note,size,site\n1.234,x,large,b\n",
        "site;size;load;y\nb;large;1,234;\n",
        "7;b;large;1,234\n",
        "0;7;b;large;1,234\n",
    ],
    ids=["other order and dialect", "the training's decimal mark", "no header", "no header, with a target"],
)
def test_one_row_is_coded_as_in_training(new_rows, text):
    rows = new_rows(text)
    assert (rows.inputs.tolist(), rows.warnings) == ([[1, 5, 1.234]], ())


def test_every_row_is_kept(new_rows):
    rows = new_rows("site,size,load\nc,small,-99\nNA,,2\na,,\n")
    np.testing.assert_array_equal(rows.inputs, [[2, 1, np.nan], [np.nan, np.nan, 2], [0, np.nan, np.nan]])
    assert "training did not have: 'c'" in rows.warnings[0]
    assert rows.place(2).endswith("new.csv, line 4")


def test_an_empty_field_without_a_header_shifts_nothing(new_rows):
    rows = new_rows("4,,7,9\n", "a,b,c,y\n1,2,3,4\n5,6,7,9\n", {})
    np.testing.assert_array_equal(rows.inputs, [[4, np.nan, 7]])


def test_another_unit_than_in_training_is_not_silent(new_rows):
    assert "was in % for training" in new_rows("x\n7.3\n", "x,y\n5%,1\n9%,2\n", {}).warnings[0]


def test_names_that_are_numbers_stay_names(new_rows):
    assert new_rows("410,400\n1,2\n", "400,410,y\n1,2,3\n4,5,6\n", {"header": True}).inputs.tolist() == [
        [2, 1]
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("site,load\na,1\n", "needs one column for each of 'size'"),
        ("site,size,load\na,huge,1\n", "line 2: 'huge'"),
    ],
)
def test_a_fault_is_named(new_rows, text, message):
    with pytest.raises(DataError, match=message):
        new_rows(text)


def test_thousands_in_training_settle_the_decimal_mark_of_new_rows(new_rows):
    train = "people\ty\n1.234.567\t12\n850.000\t8\n"
    assert new_rows("people\n120.500\n", train, {}).inputs.tolist() == [[120500]]
