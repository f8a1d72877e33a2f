import json
import pickle
from pathlib import Path

import pytest
from pydantic import ValidationError
from typer.testing import CliRunner

from elmbench.cli.datasets import app
from elmbench.data.load import load_dataset
from elmbench.data.spec import DataSpec
from elmbench.errors import ConfigError

TABLE = "a,b,Y1,Y2\n1,5,2,7\n2,?,4,1\n\n3,1,5,9\n4,8,9,4\n"


class Entry(DataSpec):
    train: float | None = None


def stored(spec):
    return type(spec).model_validate(
        json.loads(json.dumps(spec.model_dump(mode="json", exclude_defaults=True)))
    )


def test_each_target_of_a_file_is_a_data_set_without_the_others(tmp_path):
    (tmp_path / "two.csv").write_text(TABLE)
    first, second = map(stored, Entry(name="two", path="two.csv", target=["Y1", 4], train=0.5).each_target())
    assert (first.name, second.name, second.train) == ("two:Y1", "two:4", 0.5)
    for spec, target in ((first, [2, 5, 9]), (second, [7, 9, 4])):
        dataset = load_dataset(spec, tmp_path)
        assert (dataset.input_names, dataset.target.tolist()) == (("a", "b"), target)


def test_each_target_of_a_card_still_names_the_card():
    first, _ = map(stored, DataSpec(name="add10", target=["y", "x10"]).each_target())
    assert load_dataset(first, Path()).input_names == tuple(f"x{n}" for n in range(1, 10))


def test_a_list_of_one_is_a_single_target():
    (spec,) = DataSpec(name="add10", target=["y"]).each_target()
    assert spec.model_dump(mode="json", exclude_defaults=True) == {"name": "add10", "target": "y"}


@pytest.mark.parametrize(
    "keys", [{"target": []}, {"target": ["a", "a"]}, {"target": ["a", "b"], "drop": "b"}]
)
def test_a_list_of_targets_is_checked(keys):
    with pytest.raises(ValidationError):
        DataSpec(name="add10", **keys)


def test_several_targets_are_not_loaded_as_one():
    with pytest.raises(ConfigError, match="each_target"):
        load_dataset(DataSpec(name="add10", target=["y", "x10"]), Path())


@pytest.mark.parametrize("options", ["--target Y1 --target Y2", "--read target=Y1 --read target=Y2"])
def test_show_prints_a_list(tmp_path, options):
    (tmp_path / "two.csv").write_text(TABLE)
    result = CliRunner().invoke(app, ["show", str(tmp_path / "two.csv"), "--json", *options.split()])
    shown = [(entry["name"], entry["inputs"]) for entry in json.loads(result.stdout)]
    assert shown == [("two:Y1", ["a", "b"]), ("two:Y2", ["a", "b"])]


def test_a_row_knows_its_file_and_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("two.csv").write_text(TABLE)
    Path("test.csv").write_text("a,b,Y1,Y2\n7,7,7,7\n")
    dataset = pickle.loads(
        pickle.dumps(load_dataset(DataSpec(name="t", path="two.csv", test_path="test.csv"), tmp_path))
    )
    places = ["two.csv, line 2", "two.csv, line 5", "two.csv, line 6", "test.csv, line 2"]
    assert [dataset.place(row) for row in range(dataset.rows)] == places
