"""The real OpenML client against a loopback server. Each fetch starts a process, so there are few."""

import hashlib
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from elmbench.data.load import load_dataset
from elmbench.data.sources import openml_source
from elmbench.data.spec import DataSpec
from elmbench.errors import DataUnavailableError

ARFF = b"""@relation rods
@attribute serial numeric
@attribute strength numeric
@attribute alloy {steel,brass}
@attribute length numeric
@data
{0 1,1 200,3 2.5}
{0 2,1 250,2 brass}
"""


@pytest.fixture
def publish(server, recorded_openml):
    def publish(dataset_id, file_reply, recording="data_description_61.xml", **fields):
        text = (recorded_openml / recording).read_text(encoding="utf-8")
        text = re.sub(r'https?://[^\s<)"]+', f"{server.url}/file/{dataset_id}", text)
        for field, value in ({"id": dataset_id} | fields).items():
            text = re.sub(f"<oml:{field}>.*?</oml:{field}>", "", text)
            text = text.replace("<oml:format>", f"<oml:{field}>{value}</oml:{field}><oml:format>")
        server.replies[f"/api/v1/xml/data/{dataset_id}"] = [text.encode()]
        server.replies[f"/file/{dataset_id}"] = [file_reply]

    return publish


def load(dataset_id, **keys):
    return load_dataset(DataSpec(name="set", openml=dataset_id, **keys), Path())


def test_a_data_set_is_fetched_once_and_its_copy_is_checked(publish, server, tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.setenv("HOME", str(home))
    md5 = hashlib.md5(ARFF).hexdigest()
    publish(7, ARFF, md5_checksum=md5, default_target_attribute="strength", row_id_attribute="serial")
    dataset = load(7)
    assert (dataset.input_names, dataset.target.tolist()) == (("alloy", "length"), [200, 250])
    assert dataset.inputs.tolist() == [[1, 2.5], [0, 0]]
    assert not list(home.iterdir())

    monkeypatch.setenv("ELMBENCH_OFFLINE", "1")
    assert load(7).fingerprint == dataset.fingerprint
    arff = openml_source.cache_path(7)
    for path, old, new in ((arff, b"250", b"25"), (arff.with_suffix(".json"), b"strength", b"length")):
        good = path.read_bytes()
        path.write_bytes(good.replace(old, new))
        with pytest.raises(DataUnavailableError, match="has a damaged copy"):
            load(7)
        path.write_bytes(good)
    assert server.hits == {"/api/v1/xml/data/7": 1, "/file/7": 1}


def test_the_recorded_data_set(publish, recorded_openml):
    publish(2, (recorded_openml / "dataset_2.arff").read_bytes(), "data_description_2.xml")
    dataset = load(2, target="thick", missing="impute")
    assert dataset.rows == 898
    assert dataset.levels[dataset.input_names.index("shape")] == ("COIL", "SHEET")


def test_errors_name_their_cause(publish, server, recorded_openml, cache):
    server.replies["/api/v1/xml/data/1"] = [
        (412, (recorded_openml / "data_delete_not_exist.xml").read_bytes())
    ]
    server.replies["/api/v1/xml/data/2"] = [503]
    publish(3, ARFF)
    causes = {
        1: "the server says: Dataset does not exist",
        2: "server may be down",
        3: "failed its checksum: the md5",
    }
    with ThreadPoolExecutor() as pool:
        errors = {dataset_id: pool.submit(load, dataset_id) for dataset_id in causes}
    for dataset_id, cause in causes.items():
        with pytest.raises(DataUnavailableError, match=cause):
            errors[dataset_id].result()
    assert not cache.exists()


def test_the_deadline_stops_the_client(server, monkeypatch):
    monkeypatch.setenv("ELMBENCH_FETCH_SECONDS", "1")
    server.replies["/api/v1/xml/data/1"] = ["stall"]
    with pytest.raises(DataUnavailableError, match="not done after 1 seconds"):
        load(1)


def test_offline_opens_no_connection(server, monkeypatch):
    monkeypatch.setenv("ELMBENCH_OFFLINE", "1")
    with pytest.raises(DataUnavailableError, match="ELMBENCH_OFFLINE"):
        load(1)
    assert not server.hits


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
def test_a_file_served_without_a_charset_passes_its_checksum(publish, server, encoding):
    content = ARFF.decode().replace("strength", "Stärke").encode(encoding)
    md5 = hashlib.md5(content).hexdigest()
    publish(8, ("typed", "text/plain", content), md5_checksum=md5, default_target_attribute="Stärke")
    server.replies["/api/v1/xml/data/8"] = [("typed", "text/xml", *server.replies["/api/v1/xml/data/8"])]
    assert load(8).target_name == "Stärke"
