import pytest

TRAIN = "id,site,x,y\n7,b,1,10\n3,a,2,20\n9,b,,30\n"


@pytest.fixture
def test_file(tmp_path):
    def write(text):
        (tmp_path / "test.txt").write_text(text)
        return {"test_path": "test.txt", "drop": ["id"]}

    return write


@pytest.mark.parametrize(
    "text", ["id,site,x,y\n1,c,4,40\n2,a,5,\n", "Y;X;Site\n40;4;c\n;5;a\n", "1 c 4 40\n2 a 5 ?\n"]
)
def test_test_rows_come_last_whatever_their_dialect_or_order(read, test_file, text):
    dataset = read(TRAIN, **test_file(text))
    assert dataset.inputs.tolist() == [[1, 1], [0, 2], [2, 4]]
    assert (dataset.target.tolist(), dataset.levels) == ([10, 20, 40], {0: ("a", "b", "c")})
    assert (dataset.fixed_test_rows, dataset.dropped_rows) == (1, (3, 5))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("site,z,y\na,1,2\n", "test.txt: needs one column for each of 'x'"),
        ("a,1,2\nb,3,4\n", "test.txt: has 3 columns"),
        ("site,x,y\na,1,2\nb,oops,4\nb,3,4\n", "test.txt, line 3: 'oops'"),
        ("site,x,y\na,1,\n", "test.txt: no test row is complete"),
    ],
)
def test_a_fault_in_the_test_file_names_that_file(refusal, test_file, text, message):
    assert message in refusal(TRAIN, **test_file(text))


def test_groups_on_both_sides_get_a_warning(read, test_file):
    train = "id,g,x,y\n" + "".join(f"0,{g},0.5,{y}\n" for g, y in zip("aabbc", (4, 1, 8, 2, 9), strict=True))
    assert "shares 1 group" in read(train, group="g", **test_file("g,x,y\nc,1,2\nd,1,2\n")).warnings[0]


def test_a_column_that_is_empty_in_training_is_not_needed(read, test_file):
    assert read("id,x,note,y\n5,1,,2\n8,2,,3\n", **test_file("x,y\n5,3\n")).input_names == ("x",)


def test_test_rows_are_read_as_new_rows_are(read, refusal, test_file):
    clean = read(TRAIN, **test_file("site,x,y\nb,4.5,40\n,5,1\n"))
    assert read(TRAIN, **test_file("site;x;y\nB;4,5;40\nNA;5;1\n")).fingerprint == clean.fingerprint
    assert (clean.levels, clean.fixed_test_rows) == ({0: ("", "a", "b")}, 2)
    assert "test.txt, line 2: '76.705'" in refusal(TRAIN, **test_file("site;x;y\nb;76.705;40\n"))


def test_a_test_file_needs_the_units_of_training(refusal, test_file):
    message = refusal("id,x,y\n1,5%,2\n2,7%,3\n", **test_file("x,y\n6,4\n"))
    assert "test.txt: 'x' is in plain numbers here, but was in %" in message
