"""A script that fetches one OpenML data set into a folder: SERVER ID FOLDER SECONDS.

It runs as a process of its own because the openml package has no timeout and writes to the home folder
on import. It leaves `reply.json`, which holds an error or describes `data.arff`.
"""

import json
import os
import shutil
import sys
import threading
from pathlib import Path
from typing import Any


def fetch(server: str, dataset_id: int, folder: Path) -> dict[str, Any]:
    for variable in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "OPENML_CACHE_DIR"):
        os.environ[variable] = str(folder)
    os.environ["OPENML_SKIP_PARQUET"] = "true"  # only the ARFF file has a checksum
    import openml

    openml.config.server = server
    openml.config.set_retry_policy("human", n_retries=2)
    dataset = openml.datasets.get_dataset(dataset_id, download_data=True)
    shutil.move(str(dataset.data_file), folder / "data.arff")
    ignored = [dataset.row_id_attribute, *(dataset.ignore_attribute or ())]
    return {
        "title": dataset.name,
        "targets": _names([dataset.default_target_attribute]),
        "ignored": _names(ignored),
    }


def _names(lists: list[str | None]) -> list[str]:
    return [name.strip(' "') for names in lists if names for name in names.split(",")]


def explain(error: Exception) -> str:
    kind = type(error).__name__
    if kind == "OpenMLHashException":
        return "the file failed its md5 checksum"
    if kind == "ChunkedEncodingError":
        return "the reply was cut off"
    if kind in ("ConnectionError", "ProxyError", "SSLError"):
        return "could not connect"
    if kind in ("KeyError", "ExpatError", "OpenMLServerError"):
        return "the reply was not OpenML's; the server may be down, or its address wrong"
    message = str(getattr(error, "message", error)).removesuffix(" - None")[:300]
    return f"the server says: {message}" if kind.startswith("OpenML") else f"{kind}: {message}"


def main(server: str, dataset_id: str, folder: str, seconds: str) -> None:
    # The parent enforces the deadline. This ends the process if the parent is killed first.
    watchdog = threading.Timer(float(seconds) + 5, os._exit, [1])
    watchdog.daemon = True
    watchdog.start()
    try:
        reply = fetch(server, int(dataset_id), Path(folder))
    except Exception as error:
        reply = {"error": explain(error)}
    (Path(folder) / "reply.json").write_text(json.dumps(reply), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
