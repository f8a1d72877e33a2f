"""Labels that look like numbers, or like marks for a missing value."""

from pathlib import Path

import numpy as np
import pytest

from elmbench.bundles.packing import write_bundle
from elmbench.bundles.rerun import rerun
from elmbench.cli.saved import fit
from elmbench.runner.coordinator import RunOptions
from elmbench.saved.model import load_model
from tests.helpers import run_here


def table(labels, separator=","):
    return f"x{separator}y\n" + "".join(f"{row}{separator}{label}\n" for row, label in enumerate(labels))


@pytest.mark.parametrize("seed", range(6))
def test_zeros_that_end_decimals_never_count_unless_the_column_is_text(read, seed):
    rng = np.random.default_rng(seed)
    values = rng.choice([-3, 0, 0.5, 25, 250, 250.1, 2500], 60)
    spelt = [f"{value:.{int(value % 1 > 0) + rng.integers(0, 3)}f}" for value in values]
    separator, mark = [(",", "."), (";", ",")][seed % 2]
    text = table([one.replace(".", mark) for one in spelt], separator)

    joined = read(text, classes=True)
    np.testing.assert_array_equal(joined.target, np.unique(values, return_inverse=True)[1])
    assert "are one number" in joined.warnings[0] and "--read text=y" in joined.warnings[0]

    apart = read(text, target="y", text="y")
    assert [apart.classes[int(code)].replace(mark, ".") for code in apart.target] == spelt


def test_an_input_follows_the_same_rule(read):
    text = "code,y\n" + "V1,1\nV2,2\nV3,3\nV1,1\n250,4\n250.00,5\nV2,2\n" * 3
    assert read(text).levels == {0: ("250", "V1", "V2", "V3")}
    apart = read(text, text="code")
    assert apart.levels == {0: ("250", "250.00", "V1", "V2", "V3")} and "look alike" in apart.warnings[0]


def test_a_label_with_one_spelling_keeps_it_without_a_warning(read):
    found = read(table(["2.50", "3.0", "100"] * 4), classes=True)
    assert found.classes == ("2.50", "3.0", "100") and "one number" not in str(found.warnings)


@pytest.mark.parametrize(
    ("trained", "later"), [("2.50", "2.5"), ("2.5", "2.500"), ("3", "3.00"), ("3.0", "3")]
)
@pytest.mark.parametrize("keys", [{"classes": True}, {"text": "y"}])
def test_a_test_file_may_spell_a_number_with_other_zeros(read, tmp_path, trained, later, keys):
    (tmp_path / "test.csv").write_text(table([later, "30"]))
    found = read(table([trained, "30"] * 3), test_path="test.csv", **keys)
    assert found.classes == (trained, "30") and list(found.target[-2:]) == [0, 1]


@pytest.mark.parametrize("word", ["null", "NULL", "NA", "n/a", "nan"])
def test_a_class_that_is_spelt_like_a_gap_gets_advice_that_works(read, refusal, word):
    two, three = table([word, "alt"] * 5), table([word, "alt", "other"] * 5)
    advice = f"{word!r} is taken as a gap. If it is a class, set `text: [y]` (--read text=y)"
    assert advice in refusal(two) and advice in read(three).warnings[0]
    for target in (None, "y"):
        assert set(read(two, target=target, text="y").classes) == {word, "alt"}
    assert "taken as a gap" not in str(read(three, missing_marks=word).warnings)


def test_labels_that_a_study_took_as_text_stay_so_in_its_bundle_and_its_saved_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("d.csv").write_text(table(["null", "250", "250.0"] * 8))
    Path("s.yaml").write_text(
        "repetitions: 1\ndatasets: [{path: d.csv, target: y, text: [y]}]\nmodels: [{model: elm, neurons: 3}]"
    )
    run_here("s.yaml", Path("run"))
    assert rerun(write_bundle(Path("run"))[0], RunOptions(jobs=1, debug=True, progress=False), 1e-6).agrees
    fit("d.csv", Path("m.elm"), study=Path("run"), jobs=1)
    assert set(load_model("m.elm").predict("d.csv").filter(like="p_")) == {"p_null", "p_250", "p_250.0"}


def test_the_warning_of_a_class_with_one_row_names_its_line(read):
    found = read(table(["", "a", "b", "lone", "a", "b"]))
    assert any("data.csv, line 5: in 'y', only one row has 'lone'" in warning for warning in found.warnings)
