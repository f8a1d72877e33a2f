import pytest

TEXT = "1.5 1:2 3:-4.5 # first\n\n-2\n+3 2:1e-2\n4 qid:1 1:1\n"


def test_absent_values_are_zero_and_the_label_is_the_target(read):
    dataset = read(TEXT)
    assert dataset.inputs.tolist() == [[2, 0, -4.5], [0, 0, 0], [0, 0.01, 0], [1, 0, 0]]
    assert (dataset.input_names, dataset.target.tolist()) == (("x1", "x2", "x3"), [1.5, -2, 3, 4])


def test_indices_may_start_at_zero(read):
    assert read("1 0:2 1:3\n2 1:4\n").inputs.tolist() == [[2, 3], [0, 4]]


@pytest.mark.parametrize(("line", "last"), [("9 1:5", [5, 0, 0]), ("9 2:5 7:1", [0, 5, 0])])
def test_a_test_file_may_use_other_indices(read, tmp_path, line, last):
    (tmp_path / "test").write_text(line)
    assert read(TEXT, test_path="test").inputs[-1].tolist() == last


@pytest.mark.parametrize(
    ("line", "message"), [("5 1:oops", "'5 1:oops' is not"), ("5 2:1 1:1", "the indices")]
)
@pytest.mark.parametrize("below", ["", "\n", "\n" + TEXT * 2000], ids=len)
def test_a_fault_is_named_with_its_line(refusal, line, message, below):
    assert f"line 6: {message}" in refusal(TEXT + line + below)


def test_a_time_of_day_among_numbers_is_not_libsvm(read):
    assert read("1 12:30 5\n2 13:45 7\n").target.tolist() == [5, 7]
