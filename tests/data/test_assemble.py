import numpy as np
import pytest

TABLE = "Site,Load (kN),Depth,Strength\nb,1.5,7,10\na,2.5,3,30\nb,0.5,4,20\n"
GAPS = "site,x,y\na,1,10\nrare,,20\nb,3,\n?,4,40\nb,5,50\n"


@pytest.mark.parametrize("ref", ["Load (kN)", "LOAD (KN)", "load_kn", 2, "2"])
def test_a_column_is_found_by_name_in_any_case_or_by_number(read, ref):
    assert read(TABLE, target=ref).target.tolist() == [1.5, 2.5, 0.5]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"target": "Strenght"}, "Did you mean 'Strength'?"),
        ({"drop": [5]}, "numbered from 1 to 4"),
        ({"target": 0}, "numbered from 1 to 4"),
        ({"target": "depth", "drop": [3]}, "cannot be dropped"),
        ({"target": "depth", "group": 3}, "cannot be the group"),
        ({"drop": [1, 2, 3]}, "no column is left to be an input"),
        ({"drop": [1, 2, 3, 4]}, "no column is left to be the target"),
        ({"columns": ["a", "b"]}, "gives 2 names, but the table has 4"),
    ],
)
def test_wrong_columns_are_refused(refusal, keys, message):
    assert message in refusal(TABLE, **keys)


def test_names_that_differ_only_in_case_need_the_exact_one(read, refusal):
    text = "ab,AB,y\n1,2,3\n4,5,6\n"
    assert read(text, target="AB").target.tolist() == [2, 5]
    assert "could be any of the columns 1, 2" in refusal(text, target="Ab")


def test_a_name_that_is_also_a_number_is_not_silent(read):
    dataset = read("0,1,2\n5,6,7\n8,9,3\n", header=True, target="1")
    assert dataset.target.tolist() == [6, 9]
    assert "both a name and a number" in dataset.warnings[0]


def test_the_default_target_is_the_last_column_in_use(read):
    assert read(TABLE).target_name == "Strength"
    assert read(TABLE, drop="strength").target_name == "Depth"
    assert "'remarks'; the target is 'b'" in read("a,b,remarks\n1,2,\n3,4,\n").warnings[0]


def test_incomplete_rows_are_dropped_with_a_warning(read):
    dataset = read(GAPS)
    assert (dataset.target.tolist(), dataset.dropped_rows) == ([10, 40, 50], (2, 3))
    assert "dropped 1 row without a target ('y'), the first at line 4" in dataset.warnings[0]
    assert "dropped 1 row with a missing input (x: 1)" in dataset.warnings[1]
    assert "`missing: impute` (--missing impute)" in dataset.warnings[1]
    assert dataset.fingerprint == read("site,x,y\na,1,10\nNA,4,40\nb,5,50\n").fingerprint


def test_a_gap_in_text_drops_its_row_only_when_asked(read):
    assert read(GAPS).levels == {0: ("", "a", "b")}
    dataset = read(GAPS, missing="drop")
    assert dataset.dropped_rows == (2, 3, 4)
    assert dataset.fingerprint == read("site,x,y\na,1,10\nb,5,50\n").fingerprint


def test_impute_keeps_the_gaps_for_the_training_rows_to_fill(read):
    dataset = read(GAPS, missing="impute")
    np.testing.assert_array_equal(dataset.inputs, [[1, 1], [3, np.nan], [0, 4], [2, 5]])
    assert dataset.dropped_rows == (3,)


def test_gaps_in_a_dropped_column_cost_no_rows(read):
    assert read(GAPS, drop="site").dropped_rows == (2, 3)


def test_too_few_complete_rows_names_the_column(refusal):
    assert "Inputs are missing in b: 2" in refusal("a,b,y\n1,,3\n4,,6\n7,8,1\n")


def test_groups_are_numbered_as_they_appear_and_are_no_input(read):
    dataset = read(TABLE, group="site")
    assert (dataset.groups.tolist(), dataset.input_names) == ([0, 1, 0], ("Load (kN)", "Depth"))


def test_long_ids_stay_different_groups(read):
    assert read("g,x,y\n9007199254740992,1,2\n9007199254740993,3,4\n", group="g").groups.tolist() == [0, 1]


def test_a_row_without_a_group_is_dropped(read):
    dataset = read(GAPS, group="site", missing="impute")
    assert dataset.dropped_rows == (3, 4)
    assert "without a group" in dataset.warnings[1]


@pytest.mark.parametrize(
    ("name", "values", "warning"),
    [
        ("x", [1, 2, 3, 4, 5, 6], "row number"),
        ("x", [3, 0, 5, 1, 4, 2], "row number"),
        ("x", [1, 2, "", 4, 5, 6], "row number"),
        ("patient_id", [17, 20, 41, 42, 58, 90], "row number"),
        ("x", [32, 212, 50, 98.6, 68, 14], "copy of the target"),
        ("x", list("abcdef"), "like a name or an id"),
    ],
)
def test_suspicious_inputs_get_a_warning(read, name, values, warning):
    rows = zip(values, [0, 100, 10, 37, 20, -10], strict=True)
    message = read(f"{name},y\n" + "".join(f"{x},{y}\n" for x, y in rows)).warnings[-1]
    assert warning in message
    assert f"--drop {name}" in message


@pytest.mark.parametrize(
    ("target", "warning"),
    [
        ([2] * 5, "same value in every row"),
        ([1, 2, 3, 4, 5], "row number"),
        ([4, 1, 7, 2, 14], "skip_footer: 1"),
    ],
)
def test_a_suspicious_target_gets_a_warning(read, target, warning):
    assert warning in read("x,y\n" + "".join(f"0.5,{y}\n" for y in target)).warnings[0]
