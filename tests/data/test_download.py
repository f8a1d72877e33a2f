import hashlib

import pytest

from elmbench.data import limits
from elmbench.data.sources import download as module
from elmbench.data.sources.download import download
from elmbench.errors import ConfigError, DataUnavailableError

BODY = b"1 2 3\n" * 30_000
SHA256 = hashlib.sha256(BODY).hexdigest()


@pytest.mark.parametrize("failures", [[], [503], [("cut off", BODY), 500]], ids=len)
def test_a_download_outlasts_passing_failures(server, capsys, failures):
    server.replies["/file"] = [*failures, BODY]
    assert download(f"{server.url}/file", SHA256) == BODY
    assert server.hits["/file"] == len(failures) + 1
    printed = capsys.readouterr()
    assert printed.out == ""
    assert f"Downloading {server.url}/file" in printed.err


@pytest.mark.parametrize(
    ("reply", "message", "tries"),
    [
        pytest.param(404, "HTTP 404", 1, id="not found"),
        pytest.param(503, "HTTP 503", 3, id="unavailable"),
        pytest.param(("cut off", BODY), "cut off", 3, id="cut off"),
        pytest.param(b"other bytes", "failed its checksum", 1, id="wrong bytes"),
    ],
)
def test_a_failure_names_its_cause(server, reply, message, tries):
    server.replies["/file"] = [reply]
    with pytest.raises(DataUnavailableError, match=message):
        download(f"{server.url}/file", SHA256)
    assert server.hits["/file"] == tries


@pytest.mark.parametrize("reply", ["stall", ("stall midway", BODY)], ids=["at once", "midway"])
def test_a_stall_times_out(server, monkeypatch, reply):
    monkeypatch.setattr(module, "SILENCE_SECONDS", 0.1)
    server.replies["/file"] = [reply]
    with pytest.raises(DataUnavailableError, match="no answer"):
        download(f"{server.url}/file", SHA256)


def test_the_body_of_a_refusal_is_not_waited_for(server):
    server.replies["/file"] = ["endless refusal", BODY]
    assert download(f"{server.url}/file", SHA256) == BODY


def test_a_trickle_meets_the_deadline(server, monkeypatch):
    monkeypatch.setenv("ELMBENCH_FETCH_SECONDS", "0.4")
    server.replies["/file"] = ["trickle"]
    with pytest.raises(DataUnavailableError, match=r"0\.4 seconds"):
        download(f"{server.url}/file", SHA256)


def test_a_reply_past_the_size_limit_is_abandoned(server, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    server.replies["/file"] = [BODY]
    with pytest.raises(DataUnavailableError, match="larger than"):
        download(f"{server.url}/file", SHA256)


def test_a_wrong_deadline_is_a_usage_error(server, monkeypatch):
    monkeypatch.setenv("ELMBENCH_FETCH_SECONDS", "soon")
    with pytest.raises(ConfigError, match="ELMBENCH_FETCH_SECONDS"):
        download(f"{server.url}/file", SHA256)


@pytest.mark.parametrize(("asked", "pause"), [(5, 5), ("soon", 0)])
def test_a_mirror_that_asks_for_a_pause_gets_it(server, monkeypatch, asked, pause):
    pauses = []
    monkeypatch.setattr(module.time, "sleep", pauses.append)
    server.replies["/file"] = [("retry after", asked), BODY]
    assert download(f"{server.url}/file", SHA256) == BODY
    assert pauses == [pause]


def test_the_pauses_grow(server, monkeypatch):
    pauses = []
    monkeypatch.setattr(module, "RETRY", module.RETRY.new(backoff_factor=1))
    monkeypatch.setattr(module.time, "sleep", pauses.append)
    server.replies["/file"] = [503, 503, BODY]
    assert download(f"{server.url}/file", SHA256) == BODY
    assert pauses == [0, 2]


def test_a_pause_past_the_deadline_is_not_begun(server):
    server.replies["/file"] = [("retry after", 3600), BODY]
    with pytest.raises(DataUnavailableError, match="HTTP 429"):
        download(f"{server.url}/file", SHA256)
