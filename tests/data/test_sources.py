import hashlib
import os

import pytest

from elmbench.data.assemble.roles import assemble
from elmbench.data.sources import openml_source
from elmbench.data.sources.data_cards import DataCard, Source, load_card
from elmbench.data.sources.fetch import card_table, whereabouts
from elmbench.errors import DataUnavailableError

PUBLISHED = b"18,8,ford,3.5\n24,4,fiat,2.5\n30,4,seat,?\n"
MIRRORED = PUBLISHED.strip()


@pytest.fixture
def card(server, read, monkeypatch):
    monkeypatch.delenv("ELMBENCH_DATA_PATH", raising=False)
    files = {"/publisher": PUBLISHED, "/mirror": MIRRORED}
    server.replies |= {path: [body] for path, body in files.items()}
    keys = {
        "columns": ["mpg", "cylinders", "name", "weight"],
        "target": "mpg",
        "drop": ["name"],
        "missing": "drop",
    }
    return DataCard(
        **dict.fromkeys(["name", "title", "description", "credit", "terms"], "cars"),
        **keys,
        rows=2,
        inputs=2,
        fingerprint=read(PUBLISHED, **keys).fingerprint,
        file="cars.data",
        sources=[
            Source(url=server.url + path, sha256=hashlib.sha256(b).hexdigest()) for path, b in files.items()
        ],
    )


def is_the_cards(table, card):
    return assemble(table, card).fingerprint == card.fingerprint


def test_the_publisher_comes_first_and_is_asked_once(card, server, cache):
    assert whereabouts(card) == "not fetched"
    assert is_the_cards(card_table(card), card)
    assert is_the_cards(card_table(card), card)
    assert server.hits == {"/publisher": 1}
    assert [(path.name, path.read_bytes()) for path in cache.iterdir()] == [("cars.data", PUBLISHED)]
    assert whereabouts(card) == str(cache / "cars.data")


@pytest.mark.parametrize("reply", [404, 503, b"wrong bytes"])
def test_the_mirror_stands_in_with_its_own_checksum(card, server, cache, reply):
    server.replies["/publisher"] = [reply]
    assert is_the_cards(card_table(card), card)
    assert (cache / "cars.data").read_bytes() == MIRRORED


def test_the_data_folders_come_before_the_cache(card, server, cache, tmp_path, monkeypatch):
    (tmp_path / "cars.data").write_bytes(MIRRORED)
    monkeypatch.setenv("ELMBENCH_DATA_PATH", f"{tmp_path / 'absent'}{os.pathsep}{tmp_path}")
    assert is_the_cards(card_table(card), card)
    assert not server.hits
    assert not cache.exists()


def test_a_wrong_file_in_a_data_folder_is_passed_over_and_left_alone(card, tmp_path, monkeypatch):
    (tmp_path / "cars.data").write_bytes(b"edited")
    monkeypatch.setenv("ELMBENCH_DATA_PATH", str(tmp_path))
    for _ in ("downloaded", "cached"):
        assert "failed its checksum" in card_table(card).warnings[0]
    assert (tmp_path / "cars.data").read_bytes() == b"edited"


def test_a_damaged_cache_file_is_replaced(card, cache):
    cache.mkdir()
    (cache / "cars.data").write_bytes(PUBLISHED[:14])
    assert is_the_cards(card_table(card), card)
    assert (cache / "cars.data").read_bytes() == PUBLISHED


def test_a_cache_that_cannot_be_written_costs_only_a_warning(card, cache):
    cache.write_text("a file where the folder should be")
    assert "could not be kept" in card_table(card).warnings[0]


def test_when_all_fails_the_message_says_which_file_to_put_where(card, server, cache):
    server.replies = {"/publisher": [404], "/mirror": [b"wrong bytes"]}
    with pytest.raises(DataUnavailableError) as caught:
        card_table(card)
    for part in ("HTTP 404", "failed its checksum", f"Put cars.data in {cache}", "ELMBENCH_DATA_PATH"):
        assert part in str(caught.value)
    assert not cache.exists()


def test_offline_opens_no_connection(card, server, monkeypatch):
    monkeypatch.setenv("ELMBENCH_OFFLINE", "1")
    with pytest.raises(DataUnavailableError, match="ELMBENCH_OFFLINE"):
        card_table(card.model_copy(update={"openml": 5}))
    assert not server.hits


@pytest.fixture
def openml_has(server, monkeypatch):
    """Takes the place of the slow child process, which test_openml.py runs for real."""

    def serve(arff):
        server.replies = {}
        description = {"title": "copy", "targets": ["class"], "ignored": []}
        monkeypatch.setattr(openml_source, "_run_child", lambda dataset_id: (arff.encode(), description))

    return serve


CARS_ARFF = (
    "@attribute cyl {8,4}\n@attribute w real\n@attribute class real\n@data\n8,3.5,18\n4,2.5,24\n4,?,30\n"
)


def test_openml_is_the_last_source_and_is_then_cached(card, server, openml_has):
    openml_has(CARS_ARFF)
    card = card.model_copy(update={"openml": 5})
    assert is_the_cards(card_table(card), card)
    assert is_the_cards(card_table(card), card)
    assert server.hits == {"/publisher": 1, "/mirror": 1}


def test_openmls_copy_is_refused_if_one_value_differs(card, openml_has):
    openml_has(CARS_ARFF.replace("2.5", "2.6"))
    with pytest.raises(DataUnavailableError, match="does not have the card's fingerprint"):
        card_table(card.model_copy(update={"openml": 5}))


def test_abalone_typed_as_on_openml_is_accepted(shared_datasets, openml_has, monkeypatch):
    monkeypatch.delenv("ELMBENCH_DATA_PATH")
    types = ["{F,I,M}", *["real"] * 7, "{" + ",".join(map(str, range(29, 0, -1))) + "}"]
    header = "".join(f"@attribute a{number} {kind}\n" for number, kind in enumerate(types))
    openml_has(f"{header}@data\n{(shared_datasets / 'abalone.data').read_text()}")
    card = load_card("abalone").model_copy(update={"sources": ()})
    assert is_the_cards(card_table(card), card)
