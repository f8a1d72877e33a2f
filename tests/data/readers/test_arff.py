import numpy as np
import pytest

HEADER = """% Rods
@RELATION rods
@ATTRIBUTE 'the site'\t{north, 'far, far south', "it's 5%"}
@attribute grade{3,1}
@attribute load INTEGER % as measured
@attribute y REAL
@DATA
"""
KEEL = """@relation rods
@attribute a real[1.0, 9.0]
@attribute y real [1, 9]
@attribute unused integer [1, 9]
@attribute b integer [1, 9]
@inputs a, b
@outputs y
@data
1.5, 2, 0, 3
2.5, 7, 0, <null>
3.5, 4, 0, 1
"""


@pytest.mark.parametrize(
    "rows",
    [
        "north,3,1.5,2\n'far, far south',1,0,4\n\"it's 5%\",3,?,6\n",
        "north , 3, 1.5, 2, % first\n\n% aside\n'far, far south' ,1,0,4\n'it\\'s 5%',3,?,6\n",
        "north\t3\t1.5\t2\n'far, far south' 1 0 4\n\"it's 5%\" 3 ? 6\n",
        "{2 1.5, 3 2}\n{0 'far, far south', 1 1, 3 4}\n{0 \"it's 5%\",2 ?,3 6}\n",
    ],
    ids=["dense", "comments and escapes", "whitespace", "sparse"],
)
def test_the_forms_of_rows(read, rows):
    dataset = read((HEADER + rows).encode("utf-8-sig"), missing="impute")
    assert dataset.input_names == ("the site", "grade", "load")
    assert dataset.levels == {0: ("far, far south", "it's 5%", "north"), 1: ("1", "3")}
    np.testing.assert_array_equal(dataset.inputs, [[2, 1, 1.5], [0, 0, 0], [1, 1, np.nan]])
    assert dataset.target.tolist() == [2, 4, 6]


def test_numbers_declared_nominal_can_be_numbers(read):
    text = HEADER + "north,3,1,2\nnorth,1,5,4\n"
    assert read(text, numeric="grade").inputs[:, 1].tolist() == [3, 1]
    assert read(text, target="grade", classes=False).target.tolist() == [3, 1]


def test_dates_and_strings(read):
    header = '@attribute t date "yyyy-MM-dd"\n@attribute s string\n@attribute y real\n@data\n'
    dataset = read(header + "'1970-01-02',b,1\n'1970-01-05','a',2\n", numeric="t")
    assert dataset.inputs.tolist() == [[1, 1], [4, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "north,3,1\n", "line 8: has 3 values for 4 attributes"),
        (
            HEADER + "north,3,1,2\neast,3,1,2\n",
            "line 9: 'east' in column 'the site' is not among the values declared",
        ),
        (HEADER + "north,3,a,2\nnorth,3,b,2\n", "line 8: 'a' in column 'load' is not a number"),
        (HEADER + "{9 1}\n", "line 8: '9 1' is not an attribute's index"),
        (HEADER, "no rows of data"),
        (HEADER.replace("@DATA", ""), "no @data line"),
        (HEADER.replace("REAL", "relational"), "line 6: cannot read the attribute"),
    ],
    ids=lambda value: value[-24:],
)
def test_faults(refusal, text, message):
    assert message in refusal(text)


def test_keel_declares_its_inputs_and_output(read):
    dataset = read(KEEL)
    assert (dataset.inputs.tolist(), dataset.target.tolist()) == ([[1.5, 3], [3.5, 1]], [2, 4])


def test_several_outputs_need_a_choice(read, refusal):
    text = KEEL.replace("@outputs y", "@outputs y, unused")
    assert "several outputs (y, unused)" in refusal(text)
    assert read(text, target="y").input_names == ("a", "b")


def test_a_declared_date_is_no_number(read):
    header = '@attribute t date "yyyyMMdd"\n@attribute x real\n@attribute y real\n@data\n'
    text = header + "19700103,1,2\n19700201,3,5\n"
    assert read(text).dates == {0: True}
    assert read(text, numeric="t").inputs[:, 0].tolist() == [2, 31]
    assert read(text + "NA,4,1\n", numeric="t", missing="drop").rows == 2


def test_a_question_mark_in_quotes_is_a_level_where_it_is_declared(read):
    dataset = read(
        "@attribute a {'?',T}\n@attribute b {T}\n@attribute y real\n@data\n'?',T,2\nT,T,5\n?,T,4\nT,'?',1\n"
    )
    assert (dataset.levels[0], dataset.target.tolist()) == (("", "?", "T"), [2, 5, 4, 1])


@pytest.mark.parametrize("row", ["1,2%note", "1,2%a, b", "{0 1,1 2}%note", "1,2,{5}", "{0 1,1 2}, {0.5} % c"])
def test_a_row_may_end_in_a_comment_or_a_weight(read, row):
    dataset = read(f"@attribute a real\n@attribute y real\n@data\n{row}\n3,5\n")
    assert (dataset.inputs.tolist(), dataset.target.tolist()) == ([[1], [3]], [2, 5])
    assert ["weights" in warning for warning in dataset.warnings] == ([True] if "5}" in row else [])


def test_outputs_are_never_inputs_to_each_other(read):
    text = KEEL.replace("@inputs a, b\n@outputs y", "@outputs y, unused")
    assert read(text, target="y").input_names == ("a", "b")


def test_the_weight_of_an_attribute_is_no_level(read):
    assert read("@attribute a {x,y} {2}\n@attribute y real {1}\n@data\nx,1\ny,2\n").levels == {0: ("x", "y")}
