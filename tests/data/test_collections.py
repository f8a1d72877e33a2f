import hashlib
from pathlib import Path

import numpy as np
import pytest
from scipy.io import arff
from typer.testing import CliRunner

from elmbench.cli.datasets import app
from elmbench.data.load import load_dataset
from elmbench.data.sources import download
from elmbench.data.sources.collections import collections, matching_sets
from elmbench.data.sources.data_cards import card_names, load_card
from elmbench.data.spec import DataSpec
from elmbench.errors import ConfigError, DataUnavailableError
from elmbench.experiment.load import load_experiment

SETS = [name for collection in collections() for name in matching_sets(collection)]


def load(name):
    return load_dataset(DataSpec(name=name), Path())


def test_every_set_that_is_at_hand_has_the_shape_and_classes_of_its_list(shared_datasets):
    at_hand = [name for name in SETS if (shared_datasets / load_card(name).file).exists()]
    assert len(at_hand) >= 21 + 10
    for name in (name for name in at_hand if not load_card(name).fingerprint):
        collection, own = name.split("/")
        row, dataset = collections()[collection].sets[own], load(name)
        assert dataset.inputs.shape == (int(row["rows"]), int(row["inputs"]))
        assert (len(dataset.classes), dataset.warnings) == (int(row.get("classes", 2)), ())
        if collection == "keel":
            assert np.sum(dataset.target == dataset.positive) == int(row["positives"])


def test_a_set_with_a_test_file_is_one_table_with_the_training_rows_first(shared_datasets):
    parts = [arff.loadarff(shared_datasets / f"monks-1_{part}.arff")[0] for part in ("train", "test")]
    rows = np.array([list(map(float, row)) for part in parts for row in part])
    dataset = load("uci121/monks-1")
    np.testing.assert_array_equal(np.c_[dataset.inputs, dataset.target], rows)
    assert dataset.fixed_test_rows == 0


def test_a_short_name_is_its_set():
    short, full = load_card("heart"), load_card("uci121/statlog-heart")
    assert short.model_copy(update={"name": full.name}) == full


def test_no_two_files_have_one_name_in_the_cache():
    cards = [card for card in map(load_card, [*card_names(), *SETS]) if card.file]
    assert len({card.file.lower() for card in cards}) == len({card.sources[0].sha256 for card in cards})


def test_a_set_is_downloaded_from_its_mirror_and_checked(shared_datasets, tmp_path, monkeypatch):
    asked = []

    def serve(url, sha256):
        asked.append(url)
        content = (shared_datasets / url.rpartition("/")[2]).read_bytes()
        assert hashlib.sha256(content).hexdigest() == sha256
        return content

    (tmp_path / "spect_train.arff").write_text("not the set")
    monkeypatch.setenv("ELMBENCH_DATA_PATH", str(tmp_path))
    monkeypatch.setenv("ELMBENCH_CACHE_DIR", str(tmp_path / "cache"))
    with pytest.raises(DataUnavailableError, match=r"spect_train\.arff failed its checksum"):
        load("uci121/spect")
    monkeypatch.setenv("ELMBENCH_OFFLINE", "0")
    monkeypatch.setattr(download, "download", serve)
    assert CliRunner().invoke(app, ["fetch", "uci121/spect"]).exit_code == 0
    assert load("uci121/spect").rows == 265
    assert [url.partition("/data/")[2] for url in asked] == [
        "spect/spect_train.arff",
        "spect/spect_test.arff",
    ]


def test_patterns_and_names_become_entries_that_go_by_their_own_names():
    datasets = ["uci121/iris", {"name": "keel/yeast?", "train": 0.8}, {"name": "z", "card": "uci121/zoo"}]
    models = ["elm", {"model": "rvfl", "datasets": ["keel/*", "z"]}]
    experiment = load_experiment({"datasets": datasets, "models": models})
    assert [(entry.name, entry.card_name, entry.train) for entry in experiment.datasets] == [
        ("iris", "uci121/iris", None),
        *((f"yeast{number}", f"keel/yeast{number}", 0.8) for number in (4, 5, 6)),
        ("z", "uci121/zoo", None),
    ]
    assert experiment.variants[1].datasets == {"yeast4", "yeast5", "yeast6", "z"}
    assert load_experiment(experiment.resolved).datasets == experiment.datasets


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("uci121/irsi", r"3:5: uci121 has no data set 'irsi'. Did you mean 'iris'\?"),
        ("keel/iris*", r"3:5: no data set of keel matches 'iris\*'"),
        ("{card: keel/zz*}", r"3:12: no data set of keel matches"),
        ("{name: all, card: keel/*}", "3:12: a pattern gives each data set its own name"),
        ("uci12/iris", r"3:5: unknown data set 'uci12/iris'. Did you mean 'uci121/iris'\?"),
    ],
)
def test_a_wrong_name_or_pattern_is_reported_at_its_place(tmp_path, entry, message):
    (tmp_path / "c.yaml").write_text(f"models: [elm]\ndatasets:\n  - {entry}\n")
    with pytest.raises(ConfigError, match=rf"c\.yaml:{message}") as caught:
        load_experiment(tmp_path / "c.yaml")
    assert "\n" not in str(caught.value)


def test_the_listing_has_a_line_for_a_collection_and_lists_its_sets_when_asked():
    assert CliRunner().invoke(app, []).stdout.count("keel/") == 1
    assert CliRunner().invoke(app, ["list", "keel"]).stdout.count("keel/") == 40
