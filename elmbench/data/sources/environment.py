"""Where data is looked for and kept, as the environment variables say."""

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from elmbench.errors import ConfigError
from elmbench.files import write_atomically


def data_folders() -> list[Path]:
    folders = os.environ.get("ELMBENCH_DATA_PATH", "").split(os.pathsep)
    return [Path(folder).expanduser() for folder in folders if folder]


def cache_folder() -> Path:
    return Path(os.environ.get("ELMBENCH_CACHE_DIR") or user_cache_path("elmbench")).expanduser()


def keep_in_cache(path: Path, content: bytes) -> list[str]:
    """Write a download into the cache. Return a warning if that cannot be done."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
    except OSError as error:
        return [f"the download could not be kept in {path.parent} ({error.strerror}); set ELMBENCH_CACHE_DIR"]
    return []


def is_offline() -> bool:
    return os.environ.get("ELMBENCH_OFFLINE", "").strip().lower() not in ("", "0", "false", "no", "off")


def openml_server() -> str:
    return (os.environ.get("ELMBENCH_OPENML_SERVER") or "https://www.openml.org/api/v1/xml").rstrip("/")


def fetch_seconds() -> float:
    """Return the seconds that one download, or one visit to OpenML, may take."""
    text = os.environ.get("ELMBENCH_FETCH_SECONDS") or "120"
    with suppress(ValueError):
        if 0 < float(text) <= 86_400:
            return float(text)
    raise ConfigError(f"ELMBENCH_FETCH_SECONDS must be a number of seconds up to 86400, not {text!r}")
