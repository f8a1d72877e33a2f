import json

import numpy as np
import pandas as pd
import pytest

from elmbench.data.assemble.new_rows import read_new_rows
from elmbench.data.spec import TableSpec
from elmbench.errors import DataError

TRAIN = "y;id;site;size;load\n10;1;b;small;1,5\n30;2;a;large;2,5\n20;3;b;small;-99\n"
KEYS = {"target": "y", "drop": "id", "codes": {"size": {"small": 1, "large": 5}}, "missing_marks": [-99]}


@pytest.fixture
def new_rows(read, tmp_path):
    def new_rows(text, train=TRAIN, keys=KEYS, **options):
        reading = json.loads(json.dumps(read(train, **keys).reading))
        (tmp_path / "new.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_new_rows(tmp_path / "new.csv", reading, TableSpec(**options)).dataset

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
    np.testing.assert_array_equal(rows.inputs, [[3, 1, np.nan], [2, np.nan, 2], [0, np.nan, np.nan]])
    assert "training did not have: a gap, 'c'" in rows.warnings[0]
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


XY = "x,y\n1,2\n3,5\n"


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("x,y\n1,2\n,\n3,4\n,\n", [1, 3]),
        ("x\n\n1\n\n\n3\n\n", [2, 5]),
        ('x\n1\n""\n3\n', [1, 3]),
        ("Rods\n\nx,y\nmm,kg\n1,2\n# again\n3,4\n", [2, 4]),
        ('"a\nnote",x\n"two\n\nlines\n",1\n\nb,3\n', [1, 3]),
        ("\n1\n\n3\n", [2, 4]),
        ("# by a script\n1,2\n\n3,4\n", [1, 3]),
    ],
    ids=["separators", "one column", "quotes", "units", "lines in a cell", "no header", "a comment above"],
)
def test_rows_keep_their_numbers_below_the_header(new_rows, text, numbers):
    rows = new_rows(text, XY, {})
    assert (rows.inputs.tolist(), rows.row_numbers.tolist()) == ([[1], [3]], numbers)


def test_an_empty_row_of_a_parquet_file_is_empty_too(new_rows):
    rows = new_rows(pd.DataFrame({"x": [1, None, 3], "note": ["a", None, None]}).to_parquet(), XY, {})
    assert (rows.inputs.tolist(), rows.row_numbers.tolist()) == ([[1], [3]], [1, 3])


@pytest.mark.parametrize(
    ("train", "new", "outcome"),
    [
        ("x,w,y\n1000,1,1.50\n2500,2,3.00\n", "x;w\n76.705;2\n", "refused"),
        ("x,w,y\n1000,1,1.50\n2500,2,3.00\n", "x;w;y\n76.705;2;3,5\n", 76705),
        ("x,w,y\n1000,1,1.50\n2500,2,3.00\n", "x\tw\n76,705\t2\n", "refused"),
        ("x;w;y\n1000;1;1,5\n2500;2;3\n", "x;w\n76.705;2\n", "refused"),
        ("x;w;y\n1000;1;1,5\n2500;2;3\n", "x,w\n76.705,2\n", 76.705),
        ("x;w;y\n1.000;1;1,5\n2.500;2;3\n", "x;w\n76.705;2\n", 76705),
        ("x;w;y\n10.5;1;1.5\n25;2;3\n", "x;w\n76.705;2\n", 76.705),
    ],
)
def test_a_mark_that_may_group_thousands_needs_evidence(new_rows, train, new, outcome):
    if outcome == "refused":
        with pytest.raises(DataError, match=r"line 2: .* a mark between thousands"):
            new_rows(new, train, {})
    else:
        assert new_rows(new, train, {}).inputs[0, 0] == outcome


@pytest.mark.parametrize("header", ["b,a,c2,y", "a,b,other,y", "p,q,r,s"])
def test_names_given_in_training_are_not_matched_by_position(new_rows, header):
    with pytest.raises(DataError, match=r"needs one column for each of .*'c'"):
        new_rows(f"{header}\n1,2,3,4\n", "1,7,3,4\n5,6,2,9\n", {"columns": list("abcy")})


@pytest.mark.parametrize("header", ["b,a", "second,first"])
def test_a_renamed_column_goes_by_either_name(new_rows, header):
    rows = new_rows(f"{header}\n2,1\n", "first,second,out\n1,7,3\n5,6,2\n", {"columns": list("aby")})
    assert rows.inputs.tolist() == [[1, 2]]


def test_made_up_names_give_way_to_positions_unless_they_are_contradicted(new_rows):
    train = "1,7,3\n5,6,2\n"
    assert "matched by position" in new_rows("p,q\n1,2\n", train, {}).warnings[0]
    with pytest.raises(DataError, match="'column2'"):
        new_rows("q,column1\n1,2\n", train, {})


def test_one_column_does_not_stand_for_two(new_rows):
    with pytest.raises(DataError, match="needs one column"):
        new_rows("ab,z\n1,2\n", "ab,AB,y\n1,7,3\n5,6,2\n", {})


@pytest.mark.parametrize(
    ("known", "cell", "level"),
    [
        (["flat", "villa"], "FLAT", "flat"),
        (["New York", "Rome"], "newyork", "New York"),
        (["01", "10"], "1", "01"),
        (["1", "10"], "001", "1"),
        (["A01", "A10"], "a 1", "A01"),
        (["a", "A"], "A", "A"),
        (["01", "001"], "1", None),
        (["1.05", "2"], "1.5", None),
        (["10", "2"], "1", None),
    ],
)
def test_another_spelling_is_the_known_category_if_only_one_fits(new_rows, known, cell, level):
    train = "k,x,y\n" + "".join(f"{word},{n},{n * n}\n" for n, word in enumerate(known))
    rows = new_rows(f"k,x\n{cell},1\n", train, {"text": "k"})
    assert [*sorted(known), None][int(rows.inputs[0, 0])] == level
    assert len(rows.warnings) == (level is None)


def test_a_sheet_that_made_codes_into_numbers(new_rows, tmp_path):
    pd.DataFrame({"site": [2, 1]}).to_excel(tmp_path / "new.xlsx", index=False)
    rows = new_rows((tmp_path / "new.xlsx").read_bytes(), "site,y\n01,1\n02,5\n", {"text": "site"})
    assert (rows.inputs.tolist(), rows.warnings) == ([[1], [0]], ())


def test_coded_words_match_in_any_case(new_rows):
    assert new_rows("site,size,load\nA,LARGE,2\n").inputs.tolist() == [[0, 5, 2]]


def test_every_mark_for_a_gap_is_the_category_of_gaps(new_rows):
    rows = new_rows("pool,x\nNA,1\n,1\nna,1\nGood,1\n", "pool,x,y\nGood,1,5\nNA,2,1\n", {})
    assert (rows.inputs[:, 0].tolist(), rows.warnings) == ([0, 0, 0, 1], ())


@pytest.mark.parametrize(
    ("train", "new", "values"),
    [
        (XY, "x\n1,5\n2,25\n", [1.5, 2.25]),
        (XY, ",x\n0,5\n1,25\n", [5, 25]),
        ("town,y\nLos Angeles,1\nNew York,5\n", "town\nNew York\nLos Angeles\n", [1, 0]),
        ("a,1\nb,5\n", "b\na\n", [1, 0]),
    ],
)
def test_a_lone_input_is_neither_split_nor_taken_for_a_header(new_rows, train, new, values):
    assert new_rows(new, train, {}).inputs[:, 0].tolist() == values


@pytest.mark.parametrize("encoding", ["cp1251", "utf-8", "utf-16"])
def test_the_training_files_encoding_is_for_text_that_is_not_unicode(new_rows, encoding):
    train = "вид,y\nдом,1\nсад,5\n".encode("cp1251")
    rows = new_rows("вид\nсад\n".encode(encoding), train, {"encoding": "cp1251"})
    assert (rows.inputs.tolist(), rows.warnings) == ([[1]], ())


@pytest.mark.parametrize("new", ["b:a\n2:1\n", "b,a\n2,1\n"])
def test_the_training_files_separator_is_a_default(new_rows, new):
    assert new_rows(new, "a:b:y\n1:7:3\n5:6:2\n", {"separator": ":"}).inputs.tolist() == [[1, 2]]


def test_a_unit_must_be_that_of_training(new_rows):
    train = "x,y\n900 CC,1\n1200 CC,5\n"
    assert new_rows("x\n950 CC\n", train, {"numeric": "x"}).inputs.tolist() == [[950]]
    with pytest.raises(DataError, match="'x' is in L here, but was in CC"):
        new_rows("x\n1.2 L\n", train, {"numeric": "x"})


def test_a_column_of_lists_is_refused_as_in_training(new_rows):
    with pytest.raises(DataError, match="neither single numbers nor text"):
        new_rows(pd.DataFrame({"x": [[1, 2], [3]]}).to_parquet(), XY, {})
