"""OpenML data sets: fetched in a child process with a deadline, and kept in a checked cache."""

import hashlib
import json
import os
import re
import site
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from elmbench.data.raw import RawTable, label
from elmbench.data.readers.detect import read_content
from elmbench.data.sources.environment import (
    cache_folder,
    fetch_seconds,
    is_offline,
    keep_in_cache,
    openml_server,
)
from elmbench.data.spec import TableSpec
from elmbench.errors import DataUnavailableError


def cache_path(dataset_id: int) -> Path:
    """Return where a data set is cached. Each server has a folder, since ids differ between servers."""
    server = re.sub(r"[^\w.-]", "_", urlsplit(openml_server()).netloc.rpartition("@")[2])
    return cache_folder() / "openml" / server / f"{dataset_id}.arff"


def cached_table(dataset_id: int) -> RawTable | None:
    """Return the cached table of an OpenML data set, or None if the cache has no intact copy."""
    path = cache_path(dataset_id)
    try:
        content = path.read_bytes()
        description = json.loads(path.with_suffix(".json").read_bytes())
        intact = description.pop("sha256") == _checksum(content, description)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
    return _table(dataset_id, content, description) if intact else None


def fetched_table(dataset_id: int) -> RawTable:
    if is_offline():
        raise DataUnavailableError("not tried, because ELMBENCH_OFFLINE is set")
    print(f"Fetching data set {dataset_id} from OpenML", file=sys.stderr)
    content, description = _run_child(dataset_id)
    table = _table(dataset_id, content, description)
    path = cache_path(dataset_id)
    checked = json.dumps(description | {"sha256": _checksum(content, description)}).encode()
    table.warnings += keep_in_cache(path, content) or keep_in_cache(path.with_suffix(".json"), checked)
    return table


def openml_table(dataset_id: int) -> RawTable:
    try:
        return cached_table(dataset_id) or fetched_table(dataset_id)
    except DataUnavailableError as error:
        cache = "has a damaged copy" if cache_path(dataset_id).exists() else "has no copy"
        raise DataUnavailableError(
            f"OpenML data set {dataset_id} could not be had: {error}. "
            f"The cache {cache} ({cache_path(dataset_id)}). "
            "You can also save its ARFF file, and name that with `path` in place of `openml`."
        ) from None


def _checksum(content: bytes, description: dict[str, Any]) -> str:
    """Hash a cached file together with its description, since the description names the target."""
    return hashlib.sha256(content + json.dumps(description, sort_keys=True).encode()).hexdigest()


def _run_child(dataset_id: int) -> tuple[bytes, dict[str, Any]]:
    """Ask OpenML for a data set's description in a child process. Return the data file and description."""
    from elmbench.data.sources.download import download, out_of_time

    seconds, start = fetch_seconds(), time.monotonic()
    # -P keeps this folder's modules, such as numbers.py, from hiding Python's own.
    script = [sys.executable, "-P", str(Path(__file__).with_name("openml_child.py"))]
    with tempfile.TemporaryDirectory(prefix="elmbench-") as home:
        folders = dict.fromkeys(["HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"], home)
        variables = os.environ | folders | {"OPENML_CACHE_DIR": home, "PYTHONUSERBASE": site.getuserbase()}
        command = [*script, openml_server(), str(dataset_id), str(seconds)]
        try:
            child = subprocess.run(command, env=variables, input=b"", capture_output=True, timeout=seconds)
        except subprocess.TimeoutExpired:
            raise out_of_time() from None
    if child.returncode:
        last_words = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise DataUnavailableError(last_words or f"the OpenML client ended with status {child.returncode}")
    description = json.loads(child.stdout.splitlines()[-1])
    return download(description.pop("url"), description.pop("md5"), "md5", start + seconds), description


def _table(dataset_id: int, content: bytes, description: dict[str, Any]) -> RawTable:
    table = read_content(content, f"OpenML {dataset_id}", TableSpec(format="arff"))
    table.targets, table.ignored = (tuple(map(label, description[key])) for key in ("targets", "ignored"))
    table.notes.insert(0, f"OpenML data set {dataset_id}, {description['title']}")
    return table
