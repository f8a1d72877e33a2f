"""Facts that the project takes from elsewhere: a dependency's floor, data sets' terms, a method's grid."""

import tomllib

import pytest

from elmbench.experiment.load import load_experiment
from tests.helpers import cli
from tests.test_docs import ROOT


def test_the_floor_of_pyyaml_is_the_first_with_wheels_for_python_3_12():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    (floor,) = (name.partition(">=")[2] for name in project["dependencies"] if name.startswith("pyyaml"))
    assert tuple(map(int, floor.split("."))) >= (6, 0, 1)


@pytest.mark.parametrize(
    ("card", "words"),
    [
        ("blood", ["notice of I-Cheng Yeh"]),
        ("ctg", ["Campos and Bernardes", "CC BY 4.0"]),
        ("spambase", ["Hopkins, Reeber, Forman and Suermondt", "CC BY 4.0"]),
        ("shuttle", ["Catlett and NASA"]),
    ],
)
def test_a_card_gives_its_makers_and_terms(shared_datasets, card, words):
    shown = " ".join(cli("datasets", "show", card).stdout.split())
    assert [text for text in words if text not in shown] == []


def test_the_grid_of_bls_reaches_the_cost_of_its_source():
    (bls,) = (variant for variant in load_experiment("classes").variants if variant.label == "bls")
    assert max(bls.model.options()["select_from"]["C"]) == 2**30
