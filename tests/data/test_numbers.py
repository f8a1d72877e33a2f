import numpy as np
import pytest

from elmbench.data.columns import notation


def column(*cells):
    return "x;y\n" + "".join(f"{cell};{row * row}\n" for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,5", "-2,25", "3"], [1.5, -2.25, 3]),
        (["1,5E+03", ",5"], [1500, 0.5]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1.234.567", "12"], [1234567, 12]),
        (["1\u00a0234,5", "2\u202f000", "3'000"], [1234.5, 2000, 3000]),
        (["1,10,000", "95,000"], [110000, 95000]),
        (["₹12,34,56,789.5", "-₹1,00,000"], [123456789.5, -100000]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["−1.5", "(2.5)", "+3"], [-1.5, -2.5, 3]),
        (["2694.65-", "1.5"], [-2694.65, 1.5]),
        (["１２．５", "3"], [12.5, 3]),
        (["1.5D+02", "3.38e-005"], [150, 3.38e-5]),
        (["7.3%", "0 %"], [0.073, 0]),
        (["$1,200.50", "-$3"], [1200.5, -3]),
        (["TRUE", "false"], [1, 0]),
        (["0.1000000000000000055511151231257827", "9007199254740993", "5e-324"], [0.1, 2.0**53, 5e-324]),
    ],
)
def test_spellings_of_numbers(read, cells, values):
    dataset = read(column(*cells))
    assert dataset.inputs[:, 0].tolist() == values
    assert (dataset.levels, dataset.warnings) == ({}, ())


@pytest.mark.parametrize("mark", ["", "?", "NA", "n/a", "NaN", "#N/A", "null", "None", ".", " "])
def test_the_usual_marks_mean_missing(read, mark):
    np.testing.assert_array_equal(
        read(column("1.5", mark, 3), missing="impute").inputs[:, 0], [1.5, np.nan, 3]
    )


def test_further_marks_can_be_named(read):
    dataset = read(column("1.5", "-999.0", "-", "lost", 3), missing_marks=[-999, "-", "lost"], missing="drop")
    assert dataset.inputs[:, 0].tolist() == [1.5, 3]


@pytest.mark.parametrize(
    ("cells", "mark"), [(["1,5", "-9,999"], "-9,999"), (["1,5", "-99,9"], -99.9), (["150%", "-999"], -999)]
)
def test_a_named_mark_is_found_beside_decimal_commas_and_units(read, cells, mark):
    dataset = read(column(*cells, cells[0]), missing_marks=[mark], missing="impute")
    np.testing.assert_array_equal(dataset.inputs[:, 0], [1.5, np.nan, 1.5])


@pytest.mark.parametrize(
    "stray",
    ["about 5", "#DIV/0!", "inf", "1e999", "1_000", "-", "2,5", "1.2.3", "5%", "10²", "2024-01-31", '"1\n2"'],
)
def test_a_stray_cell_is_an_error_with_its_line(refusal, stray):
    message = refusal(column("1.5", "2.5", stray, "4.5"))
    assert "data.csv, line 4" in message
    assert "column 'x'" in message


@pytest.mark.parametrize("cells", [["1,234", "2,345"], ["1.234", "987"]])
def test_an_ambiguous_mark_is_refused_until_the_key_settles_it(read, refusal, cells):
    message = refusal(column(*cells))
    assert "line 2" in message
    assert "`decimal: comma` (--read decimal=comma)" in message
    assert {read(column(*cells), decimal=mark).inputs[0, 0] for mark in ".,"} == {1.234, 1234}


def test_other_columns_settle_the_decimal_mark(read):
    dataset = read("x;y\n1,234;0,5\n2,345;7\n")
    assert (dataset.inputs[:, 0].tolist(), dataset.warnings) == ([1.234, 2.345], ())


@pytest.mark.parametrize("text", ["x;y\n1,234;0.5\n2,345;7\n", "x;y\n1.234;1\n0,5;7\n"])
def test_a_mark_taken_for_thousands_on_indirect_evidence_is_not_silent(read, text):
    dataset = read(text)
    assert dataset.inputs[0, 0] == 1234
    assert "read as a whole number" in dataset.warnings[0]


def test_a_mark_far_down_a_column_counts(read):
    late_proof = read(column(*[7] * 50, "1,234", "2,5"))
    assert (late_proof.inputs[-2:, 0].tolist(), late_proof.warnings) == ([1.234, 2.5], ())
    late_doubt = read(column(*["2,5"] * 50, "1.234"))
    assert "line 52: '1.234'" in late_doubt.warnings[0]


def test_a_long_column_of_three_decimals_is_not_read_cell_by_cell(read, monkeypatch):
    seen = []
    monkeypatch.setattr(
        notation,
        "plain_number",
        lambda cell, plain_number=notation.plain_number: seen.append(cell) or plain_number(cell),
    )
    values = np.arange(100_001, 120_001) / 1000
    assert (
        read("x,y\n" + "".join(f"{value:.3f},1\n" for value in values)).inputs[:, 0].tolist()
        == values.tolist()
    )
    assert 0 < len(seen) < len(values) / 4


def test_three_decimals_are_doubted_only_beside_semicolons(read, refusal):
    assert read("x,y\n1.234,1\n987,5\n").warnings == ()
    assert "a mark between thousands" in refusal("x;y\n1.234;1\n2.345;5\n")


def test_columns_with_different_marks_are_not_silent(read):
    assert "'y' a decimal point and 'x' a decimal comma" in read("x;y\n1,2;0.5\n2,3;7.5\n").warnings[0]


@pytest.mark.parametrize("grade", ["2-", "65-"])
def test_a_grade_is_never_a_negative_number(refusal, grade):
    message = refusal(column(1, grade, 2, 3))
    assert f"line 3: '{grade}'" in message
    assert "unless its minus is put first" in message


def test_small_numbers_in_brackets_may_be_labels(read):
    assert "is read as a negative number" in read(column("(1)", "(2)")).warnings[0]


def test_a_number_with_an_exponent_has_no_thousands(read):
    assert read(column("1,234E+02", "2,500E+01")).inputs[:, 0].tolist() == [123.4, 25]


@pytest.mark.parametrize(
    "times", [("00.00.00", "01.00.00"), ("2 days, 5:00:00", "130:00:00"), ("PT5M", "1h 30m")]
)
def test_a_column_that_is_left_out_has_no_decimal_mark(read, times):
    (warning,) = read("t;x;y\n{};3,9;7,8\n{};2,6;5,4\n".format(*times)).warnings
    assert "times of day or durations" in warning
