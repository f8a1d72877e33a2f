"""However rows to predict are saved, each gets the prediction it would have had in the training file."""

import csv
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from elmbench.cli.saved import fit, predict
from elmbench.errors import DataError
from elmbench.saved.model import load_model

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def random_table(rng):
    """The first eight rows have every category."""
    words = ["Süd", "two words", "a,b", "a;b", "x07", None]
    kinds = {
        "count": lambda: rng.integers(-50, 90_000, 16).tolist(),
        "three places": lambda: (rng.integers(1_000, 99_999, 16) / 1000).tolist(),
        "Größe": lambda: rng.normal(0, 30, 16).round(2).tolist(),
        "kind": lambda: [*words, *rng.choice(words, 10)],
    }
    names = rng.choice(list(kinds), rng.integers(1, 5), replace=False).tolist()
    table = {name: kinds[name]() for name in names}
    return table | {"y": (rng.integers(0, 99, 16) + 0.5).tolist()}


def saved(table, rows, separator=",", decimal=".", encoding="utf-8", case=str, thousands=False):
    """A row that is None is an empty one."""

    def spelt(cell):
        if cell is None or isinstance(cell, str):
            return case(cell or "NA")
        return format(cell, "," * thousands).translate(str.maketrans(".,", ".," if decimal == "." else ",."))

    writer = csv.writer(stream := io.StringIO(), delimiter=separator)
    writer.writerow(map(case, table))
    writer.writerows(["" if row is None else spelt(cells[row]) for cells in table.values()] for row in rows)
    return stream.getvalue().encode(encoding)


def fitted(folder, content, **options):
    (folder / "train.csv").write_bytes(content)
    (folder / "m.elm").unlink(missing_ok=True)
    settings = ["neurons=2", "direct_links=true"]
    fit(str(folder / "train.csv"), folder / "m.elm", model="elm", settings=settings, **options)
    return load_model(folder / "m.elm")


def predictions(model, folder, content):
    (folder / "new.csv").write_bytes(content)
    return model.predict(folder / "new.csv").drop(columns="note")


@pytest.mark.parametrize("seed", range(12))
def test_a_second_part_saved_otherwise_is_predicted_as_the_whole_or_refused(tmp_path, seed):
    rng = np.random.default_rng(seed)
    table = random_table(rng)
    dialect = [(",", "."), (";", ","), ("\t", "."), ("\t", ",")][seed % 4]
    model = fitted(tmp_path, saved(table, range(8), *dialect))
    whole = predictions(model, tmp_path, saved(table, range(16), *dialect))["prediction"]
    refusals = 0
    for _ in range(20):
        rows = list(range(8, rng.integers(9, 17)))
        for _ in range(rng.integers(3)):
            rows.insert(rng.integers(len(rows)), None)
        names = rng.permutation(list(table)[: rng.choice([-1, None])]).tolist()
        separator, decimal = rng.choice(list(",;\t|")), rng.choice(list(".,"))
        case = rng.choice([str, str.upper, str.lower, str.title])
        thousands = (separator, decimal) == (";", ",") and len(names) > 1 and rng.random() < 0.5
        part = {name: table[name] for name in names}
        content = saved(part, [*rows, None], separator, decimal, rng.choice(ENCODINGS), case, thousands)
        try:
            found = predictions(model, tmp_path, content)
        except DataError as error:
            assert "may have a decimal mark or a mark between thousands" in str(error), content
            refusals += 1
            continue
        assert found["row"].tolist() == list(range(1, len(rows) + 1)), content
        expected = [np.nan if row is None else whole[row] for row in rows]
        np.testing.assert_allclose(found["prediction"], expected, rtol=1e-9, err_msg=repr(content))
    assert refusals < 10


def test_an_empty_row_is_printed_with_an_empty_prediction(tmp_path, capsys, caplog):
    fitted(tmp_path, b"x,y\n" + b"".join(b"%d,%d\n" % (x, 2 * x) for x in range(9)))
    (tmp_path / "new.csv").write_text("x\n1\n\n99\n\n")
    capsys.readouterr()
    predict(tmp_path / "m.elm", str(tmp_path / "new.csv"))
    found = pd.read_csv(io.StringIO(capsys.readouterr().out))
    np.testing.assert_allclose(found[["row", "prediction"]], [[1, 2], [2, np.nan], [3, 198]], rtol=1e-4)
    assert "(1 row: 3)" in caplog.text


@pytest.mark.parametrize("missing", [None, "impute"])
def test_a_gap_in_text_is_learnt_as_a_category(tmp_path, missing):
    rows = (f"{x},NA,{x}\n" if x % 4 else f"{x},Good,{x + 50}\n" for x in range(20))
    model = fitted(tmp_path, f"x,pool,y\n{''.join(rows)}".encode(), missing=missing)
    found = predictions(model, tmp_path, b"x,pool\n4,NA\n4,Good\n")
    np.testing.assert_allclose(found["prediction"], [4, 54], rtol=1e-4)


def test_a_model_of_the_last_release_still_fills_a_gap_in_text(tmp_path):
    model = load_model(Path(__file__).parents[1] / "fixtures" / "models1" / "elm.elm")
    found = predictions(model, tmp_path, b"kind,b,a\nNA,0.3,-0.4\n,1,1\n")
    np.testing.assert_allclose(found["prediction"], [22.189440977, 21.235008990])  # as 0.2.0 prints them
