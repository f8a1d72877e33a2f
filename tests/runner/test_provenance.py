import importlib.metadata
import json

import pytest

from elmbench.runner import provenance
from tests.helpers import run_here


@pytest.mark.parametrize("catboost", ["1.2.99", None])
def test_run_json_has_catboosts_version_where_it_is_installed(tmp_path, monkeypatch, catboost):
    def version(name):
        if name == "catboost" and catboost is None:
            raise importlib.metadata.PackageNotFoundError(name)
        return catboost if name == "catboost" else importlib.metadata.version(name)

    monkeypatch.setattr(provenance, "version", version)
    run_here({"repetitions": 1, "datasets": ["diabetes"], "models": ["elm"]}, tmp_path)
    (environment,) = json.loads((tmp_path / "run.json").read_text())["environments"]
    assert environment["libraries"].get("catboost") == catboost
