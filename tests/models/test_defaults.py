"""A key leaves defaults out, so a changed default would relabel old records unless the revision rose."""

from pathlib import Path

import pytest
import yaml

from elmbench.models.registry import MODELS, model_class
from elmbench.search.registry import OPTIMISERS

PINNED = yaml.safe_load(Path(__file__).with_name("defaults.yaml").read_text())


@pytest.mark.parametrize("name", MODELS)
def test_a_models_defaults_are_those_of_its_revision(name):
    model = model_class(name)()
    assert model.options() == PINNED[name][model.revision]


@pytest.mark.parametrize("name", OPTIMISERS)
def test_an_optimisers_defaults_are_those_of_anhnas_revision(name):
    model = model_class("anhna")(optimiser=name)
    defaults = {"population": model.population, "generations": model.generations} | model.built_in(
        name
    ).model_dump()
    assert defaults == PINNED[f"optimiser {name}"][model.revision]
