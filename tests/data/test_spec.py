import subprocess
import sys

import pytest
from pydantic import ValidationError

from elmbench.data.spec import DataSpec


@pytest.mark.parametrize(
    ("keys", "card"),
    [({}, "mine"), ({"card": "housing"}, "housing"), ({"path": "a.csv"}, None), ({"openml": 189}, None)],
)
def test_the_name_is_the_card_unless_a_source_is_given(keys, card):
    assert DataSpec(name="mine", **keys).card_name == card


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"path": "a.csv", "openml": 1}, "only one of 'path' and 'openml'"),
        ({"target": "y", "drop": ["y"]}, "cannot also be in 'drop'"),
        ({"target": "y", "group": "y"}, "both the target and the group"),
        ({"text": ["a"], "numeric": ["a"]}, "both 'text' and 'numeric'"),
        ({"group": ["a", "b"]}, "one name or number"),
        ({"drop": [True]}, "list of names or numbers"),
        ({"sheet": 2}, "needs 'path'"),
        ({"path": "a.csv", "separator": "::"}, "one character"),
        ({"path": "a.csv", "separator": ""}, "one character"),
        ({"path": "a.csv", "encoding": "klingon"}, "not a known encoding"),
        ({"path": "a.csv", "encoding": "base64"}, "not a known encoding"),
    ],
)
def test_inconsistent_keys_are_refused(keys, message):
    with pytest.raises(ValidationError, match=message):
        DataSpec(name="mine", **keys)


def test_friendly_spellings_survive_a_round_trip():
    spec = DataSpec(name="a", path="a.txt", separator="Tab", decimal="comma", drop="id", missing_marks=[-999])
    assert (spec.separator, spec.decimal, spec.drop, spec.missing_marks) == ("\t", ",", ("id",), ("-999",))
    assert DataSpec.model_validate(spec.model_dump(mode="json")) == spec


def test_the_keys_cards_and_commands_import_no_numpy():
    imports = "elmbench.data.spec, elmbench.data.sources.data_cards, elmbench.cli.datasets"
    code = f"import sys, {imports}; print({{'numpy', 'pandas'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
