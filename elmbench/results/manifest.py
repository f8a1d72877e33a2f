"""run.json: what a folder's latest config asked for, and where its records were computed."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from elmbench.errors import ResultsError
from elmbench.protocol.rules import SMALL_FOLD

FORMAT_VERSION = 2
MANIFEST = "run.json"
EARLIER_MANIFEST = "run-{}.json"


class DamagedManifestError(ResultsError):
    """The records beside it are still good: running the config again writes a new one."""


class ForeignManifestError(ResultsError):
    """Another program's file of the same name."""


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class DatasetInfo(_Stored):
    name: str
    entry: dict[str, Any]
    """Its keys in the config."""
    protocol: dict[str, Any]
    card: str | None = None
    credit: str | None = None
    fingerprint: str | None = None
    """None, like the rest below, until the data set has been read."""
    rows: int | None = None
    inputs: int | None = None
    target: str | None = None
    dropped_rows: list[int] = []
    input_names: list[str] = []
    grouped: bool = False
    rounding_column: bool = False
    fixed_test_rows: int = 0
    repetitions: int | None = None
    """In place of the manifest's."""
    pooled: bool = False
    """Its folds are so small that scores are taken over a whole round."""


class MetricInfo(_Stored):
    name: str
    key: str
    """Its name in the records."""
    title: str
    greater_is_better: bool = False
    mean_over_rows: bool = False

    @property
    def column(self) -> str:
        return self.key.partition("@")[0]

    @property
    def label(self) -> str:
        return f"test {self.title}" if self.column.startswith("test_") else self.title

    @property
    def sign(self) -> int:
        """Times this, less is better."""
        return -1 if self.greater_is_better else 1


STANDARD_METRICS = {
    metric.name: metric
    for metric in (
        MetricInfo(name="mae", key="test_mae", title="MAE", mean_over_rows=True),
        MetricInfo(name="rmse", key="test_rmse", title="RMSE"),
        MetricInfo(name="r2", key="test_r2", title="R²", greater_is_better=True),
        MetricInfo(name="seconds", key="seconds", title="CPU seconds", mean_over_rows=True),
    )
}


class CellInfo(_Stored):
    key: str | None
    """None until the data set has been read."""
    dataset: str
    model: str
    """The label."""
    kind: str
    """The registry name, or the user's class."""
    options: dict[str, Any]
    looks_at_test: bool = False
    note: str | None = None
    scenario: dict[str, Any] = {}
    """The scenario keys that the config gives, at this cell's values."""


class Manifest(_Stored):
    format_version: int = FORMAT_VERSION
    name: str
    seed: int
    repetitions: int
    """With K folds, K times the config's."""
    config: dict[str, Any]
    tables: list[dict[str, Any]]
    environments: list[dict[str, Any]]
    metrics: list[MetricInfo] = []
    """Beside the standard ones."""
    datasets: list[DatasetInfo]
    cells: list[CellInfo]

    def to_bytes(self) -> bytes:
        """A line for each cell, which keeps a large grid readable."""
        head = json.dumps(self.model_dump(mode="json", exclude={"cells"}), indent=1, ensure_ascii=False)
        cells = ",\n".join(f"  {cell.model_dump_json()}" for cell in self.cells)
        return f'{head[:-2]},\n "cells": [\n{cells}\n ]\n}}\n'.encode()


def _migrated(manifest: Manifest) -> Manifest:
    """Format 1 did not say which data sets are pooled. All else that it lacks has a default."""
    if manifest.format_version > 1:
        return manifest
    datasets = [
        info.model_copy(update={"pooled": info.rows // folds < SMALL_FOLD})
        if info.rows and (folds := info.protocol.get("folds"))
        else info
        for info in manifest.datasets
    ]
    return manifest.model_copy(update={"format_version": FORMAT_VERSION, "datasets": datasets})


def read_manifest(folder: Path, name: str = MANIFEST) -> Manifest:
    path = folder / name
    remedy = "The records are kept: run the config again to write it anew."
    try:
        stored = json.loads(path.read_bytes())
    except OSError as error:
        raise ResultsError(f"{path}: cannot be read: {error.strerror}") from None
    except ValueError as error:
        raise DamagedManifestError(f"{path} is damaged ({error}). {remedy}") from None
    version = stored.get("format_version") if isinstance(stored, dict) else None
    if not isinstance(version, int):
        raise ForeignManifestError(f"{path} was not written by elmbench: it has no format version")
    if version > FORMAT_VERSION:
        raise ResultsError(
            f"{folder} has results format {version}, and this elmbench reads up to format {FORMAT_VERSION}. "
            "Upgrade elmbench, or use another folder."
        )
    try:
        return _migrated(Manifest.model_validate(stored))
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise DamagedManifestError(f"{path} is damaged at {place}. {remedy}") from None
