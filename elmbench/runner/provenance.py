"""The software and hardware that compute records. No path, user name or host name is kept."""

import platform
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import scipy.linalg  # noqa: F401 - loads SciPy's own BLAS, so that it is listed
from threadpoolctl import threadpool_info

import elmbench

LIBRARIES = ("numpy", "scipy", "numba", "scikit-learn", "pandas", "catboost")


def processor_name() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def _installed_versions() -> dict[str, str]:
    versions = {}
    for name in LIBRARIES:
        with suppress(PackageNotFoundError):  # CatBoost is optional
            versions[name] = version(name)
    return versions


def environment() -> dict[str, Any]:
    """Describe this process's software and processor, for run.json and for saved models."""
    pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
    blas = {f"{p['internal_api']} {p['version']} ({p.get('architecture') or 'generic'})" for p in pools}
    return {
        "elmbench": elmbench.__version__,
        "python": platform.python_version(),
        "libraries": _installed_versions(),
        "blas": sorted(blas),
        "cpu": processor_name(),
        "system": f"{platform.system()} {platform.machine()}",
    }
