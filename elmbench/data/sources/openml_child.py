"""A script that prints one OpenML data set's description as JSON: SERVER ID SECONDS.

It runs as a process of its own, with a home of its own, because the openml package has no timeout and
writes to the home folder on import.
"""

import faulthandler
import json
import sys
from contextlib import suppress
from typing import Any


def describe(server: str, dataset_id: int) -> dict[str, Any]:
    import openml

    openml.config.server = server
    openml.config.set_retry_policy("human", n_retries=2)
    # The client would check the md5 of re-encoded text, so the parent downloads the file.
    dataset = openml.datasets.get_dataset(dataset_id, download_data=False)
    targets = _names([dataset.default_target_attribute])
    ignored = _names([dataset.row_id_attribute, *(dataset.ignore_attribute or ())])
    file = {"url": dataset.url, "md5": dataset.md5_checksum}
    return {"title": dataset.name, "targets": targets, "ignored": ignored} | file


def _names(lists: list[str | None]) -> list[str]:
    text = ",".join(filter(None, lists))
    with suppress(UnicodeError):  # the client takes a reply without a charset for Latin-1
        text = text.encode("latin-1").decode()
    return [name.strip(' "') for name in text.split(",") if name]


def explain(error: Exception) -> str:
    kind = type(error).__name__
    if kind in ("ConnectionError", "ProxyError", "SSLError", "ChunkedEncodingError"):
        return "could not connect, or the reply was cut off"
    if kind in ("KeyError", "ExpatError", "OpenMLServerError"):
        return "the reply was not OpenML's; the server may be down, or its address wrong"
    message = str(getattr(error, "message", error)).removesuffix(" - None")[:300]
    return f"the server says: {message}" if kind.startswith("OpenML") else f"{kind}: {message}"


if __name__ == "__main__":
    # The parent enforces the deadline. This ends the process if the parent is killed first.
    faulthandler.dump_traceback_later(float(sys.argv[3]) + 5, exit=True)
    try:
        print(json.dumps(describe(sys.argv[1], int(sys.argv[2]))))
    except Exception as error:
        sys.exit(explain(error))
