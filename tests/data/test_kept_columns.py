"""Columns as people keep them: ids, names, codes, and a target of two numbers."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression

import elmbench
from elmbench.errors import DataError
from elmbench.fitting.api import training_data
from elmbench.fitting.choice import named_model, source_entry
from tests.helpers import cli, read_csv

ROWS = 120
WORDS = ["late", "kind", "never", "again", "price", "slow", "good", "staff", "wrong", "parcel"]
LONE_TEXTS = {
    "id": lambda rng: f"{rng.integers(1000, 9999)}-{''.join(rng.choice(list('ABCDEFG'), 5))}",
    "hash": lambda rng: f"#{rng.integers(10**6)}",
    "ticket": lambda rng: f"{rng.choice(['', '', '', 'PC ', 'A/5 '])}{rng.integers(10**5)}",
    "address": lambda rng: f"{rng.integers(1, 999)} {rng.choice(WORDS).title()} St",
    "remark": lambda rng: " ".join(rng.choice(WORDS, 6)),
    "rare remark": lambda rng: " ".join(rng.choice(WORDS, 6)) if rng.random() < 0.3 else "",
}


def table(cells, seed=0):
    x = np.random.default_rng(seed).normal(size=(2, len(cells))).round(3)
    return pd.DataFrame({"kept": cells, "x": x[0], "y": x[0] + x[1]})


def as_fit_reads(frame, model="rvfl", **keys):
    return training_data(named_model(model, source_entry(frame)[1] | keys, {})[0], frame)


def among(numbers, words, rng):
    return rng.permutation([*map(str, numbers), *words]).tolist()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", LONE_TEXTS)
def test_fit_leaves_out_text_that_differs_from_row_to_row(read, caplog, kind, seed):
    rng = np.random.default_rng(seed)
    frame = table([LONE_TEXTS[kind](rng) for _ in range(ROWS)])
    found = as_fit_reads(frame)
    assert list(found.left_out) == ["kept"] and "--read text=kept" in found.left_out["kept"]
    assert found.fingerprint == as_fit_reads(frame, drop="kept").fingerprint
    assert "kept" not in caplog.text
    assert as_fit_reads(pd.concat([frame, frame])).fingerprint == found.fingerprint
    assert as_fit_reads(frame, text="kept").input_names == ("kept", "x")
    studied = read(frame.to_csv(index=False))
    assert studied.input_names == ("kept", "x") and any("--drop kept" in one for one in studied.warnings)


@pytest.mark.parametrize("seed", range(3))
def test_numbers_and_repeated_ids_stay(seed):
    rng = np.random.default_rng(seed)
    visits = [f"P{number}" for number in range(ROWS // 2)] * 2
    drawn = [f"P{number}" for number in rng.integers(ROWS // 2, size=ROWS)]
    cabins = [cell if rng.random() < 0.3 else "" for cell in drawn]
    for cells in (rng.permutation(10 * ROWS)[:ROWS], visits, drawn, cabins, WORDS):
        assert as_fit_reads(table(cells, seed)).left_out == {}


def test_an_id_stays_if_no_other_input_would():
    assert as_fit_reads(table([f"P{row}" for row in range(2500)]), drop="x").input_names == ("kept",)


def test_empty_columns_and_times_of_day_are_named_as_left_out():
    frame = table([f"{row % 24}:15" for row in range(ROWS)]).assign(blank="")
    assert list(as_fit_reads(frame, target="y").left_out) == ["kept", "blank"]


def test_new_rows_may_have_or_lack_a_column_that_was_left_out(tmp_path):
    frame = table([f"C-{row}" for row in range(ROWS)])
    frame[:100].to_csv(tmp_path / "old.csv", index=False)
    cli("fit", "old.csv", "--model", "rvfl", "--out", "m.elm", cwd=tmp_path)

    def predicted(columns, *options, header=True):
        frame[100:][columns].to_csv(tmp_path / "new.csv", index=False, header=header)
        done = cli("predict", "m.elm", "new.csv", *options, cwd=tmp_path)
        assert "kept" not in done.stderr
        return read_csv(done.stdout)

    found = predicted(["kept", "x"], "--keep", "kept")
    assert found.pop("kept").tolist() == frame["kept"][100:].tolist() and found["note"].isna().all()
    for other in (predicted(["x"]), predicted(["x"], header=False), predicted(["kept", "x"], header=False)):
        pd.testing.assert_frame_equal(other, found)


@pytest.mark.parametrize("seed", range(3))
def test_codes_of_digits_and_letters_are_categories(read, seed):
    rng = np.random.default_rng(seed)
    many = rng.integers(1, 200, ROWS)
    for numbers, words in [
        ([0] * ROWS, ["a"]),
        (many % 3, ["3+"] * 9),
        (many % 5, ["don't know"] * 2),
        (many, ["136A"] * 4),
        (many, ["M105", "4, 6"]),
        (many % 16, ["A", "B", "C", "C D"]),
        ([f"{number:03}" for number in many], ["D", "E"]),
        ([], [f"{number % 30}{rng.choice(list('AAAB'))}" for number in many]),
        ([], ["1st", "2nd", "3rd", *(f"{number}th" for number in range(4, 20))] * 3),
    ]:
        cells = among(numbers, words, rng)
        found = read(table(cells).to_csv(index=False))
        assert set(found.levels[0]) == set(cells) and "--read text=kept" in found.warnings[0]


@pytest.mark.parametrize("seed", range(3))
def test_a_stray_word_among_measurements_is_an_error(refusal, seed):
    rng = np.random.default_rng(seed)
    whole = rng.integers(1, 200, ROWS)
    for numbers, words in [
        (whole, ["1O"]),
        (whole / 10, ["136A"] * 4),
        (whole % 5, ["three"]),
        *((whole % 5, [word] * 3) for word in ("#DIV/0!", "inf")),
        *((whole, [word] * 3) for word in ("lost", "T", "72 kg", "72kg", "<5", "about 50", "2024-01-31")),
    ]:
        assert f"{words[0]!r} in column 'kept'" in refusal(
            table(among(numbers, words, rng)).to_csv(index=False)
        )


def test_a_target_of_a_few_numbers_and_a_code_holds_classes(read, refusal):
    assert read(table([0, 1, 2, 0, "3+"] * 9).to_csv(index=False), target="kept").classes == (
        "0",
        "1",
        "2",
        "3+",
    )
    assert "--classes" in refusal(table([0, 1] * 20 + ["x"]).to_csv(index=False), target="kept")


def test_a_code_that_training_lacked_is_a_gap():
    model = elmbench.fit(table([0, 1, 2] * 20), model="ridge", jobs=1, progress=False)
    assert model.predict(table(["1", "3+"]))["note"].tolist() == ["", "gap in kept"]
    for wrong in (
        table(["1", "three"]),
        table(["T", "F"]),
        table(["yes"] * 3),
        table([1, 2]).assign(x=["1.5", "3+"]),
    ):
        with pytest.raises(DataError, match="is not a number"):
            model.predict(wrong)


def test_quarters_are_dates():
    found = as_fit_reads(table([f"{1991 + row // 4} Q{row % 4 + 1}" for row in range(40)]))
    assert [found.time.text(row) for row in (0, 1)] == ["1991-01-01", "1991-04-01"]


@pytest.mark.parametrize("target", ["2001", 2001, "kind"])
def test_a_row_of_years_that_names_the_target_is_the_header(read, target):
    text = "kind,2000,2001,2002\n" + "".join(f"{'ab'[row % 2]},{row}.5,{row * row},3.5\n" for row in range(9))
    found = read(text, target=target)
    assert found.rows == 9 and found.target_name == str(target)


def test_a_label_given_as_the_target_does_not_make_its_row_the_header(refusal):
    assert "there is no column 'a'" in refusal("a,1,5\nb,2,7\na,4,4\n", target="a")


@pytest.mark.parametrize("values", [(0, 1), (-1, 1), (2, 10), (0.5, 2.5)])
def test_two_numbers_are_classes_in_fit_alone(read, values):
    frame = table(np.random.default_rng(0).choice([*values, np.nan], ROWS))
    found = as_fit_reads(frame, target="kept", positive=values[0])
    assert found.classes == tuple(map(str, values)) and found.positive == 0
    assert found.fingerprint == as_fit_reads(frame, target="kept", classes=True).fingerprint
    assert not as_fit_reads(frame, target="kept", classes=False).classes
    assert not as_fit_reads(frame.fillna(7), target="kept").classes
    assert not read(frame.to_csv(index=False), target="kept").classes


@pytest.mark.parametrize(
    ("model", "has_classes"),
    [("logistic", True), (LogisticRegression, True), ("robust-anhna", False), (LinearRegression, False)],
)
def test_two_numbers_stay_numbers_for_a_model_of_numbers(model, has_classes):
    assert bool(as_fit_reads(table([0, 1] * 20), model, target="kept").classes) == has_classes


def test_two_numbers_stay_numbers_if_the_study_read_them_so(tmp_path):
    table([0, 1] * 20).to_csv(tmp_path / "data.csv", index=False)
    study = "datasets: [{path: data.csv, target: kept}]\nmodels: [ridge]\nrepetitions: 1\n"
    (tmp_path / "study.yaml").write_text(study, encoding="utf-8")
    cli("run", "study.yaml", "--out", "run", cwd=tmp_path)
    done = cli("fit", "data.csv", "--from", "run", "--out", "m.elm", "--json", cwd=tmp_path)
    assert "rmse" in json.loads(done.stdout)["scores"]
