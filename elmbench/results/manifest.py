"""run.json: what a folder's latest config asked for, and where its records were computed."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from elmbench.errors import ResultsError
from elmbench.protocol.evaluation.metrics import Metric, Pooling, Unit
from elmbench.results.migrations import migrated_manifest

FORMAT_VERSION = 3
MANIFEST = "run.json"
EARLIER_MANIFEST = "run-{}.json"


class DamagedManifestError(ResultsError):
    """The records beside it are still good: running the config again writes a new one."""


class ForeignManifestError(ResultsError):
    """Another program's file of the same name."""


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class SplitInfo(_Stored):
    """What readers need to know of a `Splitter`, whose members of the same names say what they mean."""

    folds: int = 1
    period: int | None = None
    ordered: bool = False
    consecutive: bool = False
    gap: int = 0
    pooled: bool = False
    captions: list[str] = []
    identity: dict[str, Any] = {}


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
    classes: list[str] = []
    """The labels, if the target holds classes. Records hold their codes."""
    positive: int | None = None
    """The code of the class that counts as found, if there is one."""
    has_dates: bool = False
    """Whether the `times` in its records are days since 1970."""
    row_order: list[int] = []
    """Each row's number in the file, if they were sorted into another order."""
    dropped_rows: list[int] = []
    input_names: list[str] = []
    fixed_test_rows: int = 0
    repetitions: int | None = None
    """In place of the manifest's."""
    split: SplitInfo = SplitInfo()


class MetricInfo(_Stored):
    """What readers need to know of a `Metric`, whose fields of the same names say what they mean."""

    name: str
    key: str
    """Its name in the records."""
    title: str
    greater_is_better: bool | None = False
    nominal: float | None = None
    unit: Unit = "target"
    pooling: Pooling = "predictions"
    pooled_from: str | None = None
    needs_distribution: bool = False
    on_training: bool = False
    always: bool = False

    @classmethod
    def of(cls, metric: Metric) -> "MetricInfo":
        return cls.model_validate(metric, from_attributes=True)

    @property
    def column(self) -> str:
        """Its name in frames and CSV files, for the test rows."""
        return self.key.partition("@")[0]

    @property
    def columns(self) -> list[str]:
        """With the one for the training rows first, if it has one."""
        return [f"train_{self.name}", self.column] if self.on_training else [self.column]

    @property
    def original_columns(self) -> list[str]:
        """The same in the target's own units, if it is recorded in scaled ones."""
        return [f"{column}_original" for column in self.columns if self.unit == "scaled"]

    @property
    def label(self) -> str:
        return f"test {self.title}" if self.column.startswith("test_") else self.title

    @property
    def factor(self) -> int:
        """What tables multiply it by."""
        return 100 if self.unit == "share" else 1

    @property
    def digits(self) -> int:
        """The decimals that tables show unless asked for others."""
        return 2 if self.unit == "share" else 3

    @property
    def sign(self) -> int:
        """Times this, less is better."""
        return -1 if self.greater_is_better else 1

    @property
    def mean_over_rows(self) -> bool:
        return self.pooling == "mean"


SECONDS = MetricInfo(name="seconds", key="seconds", title="CPU seconds", unit="none", pooling="mean")
"""Every task is timed, and models can be ranked by that as by a metric."""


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
    metrics: list[MetricInfo]
    """All of the run's. Tables show the first unless they are asked for another."""
    datasets: list[DatasetInfo]
    cells: list[CellInfo]

    def to_bytes(self) -> bytes:
        """A line for each cell, which keeps a large grid readable."""
        head = json.dumps(self.model_dump(mode="json", exclude={"cells"}), indent=1, ensure_ascii=False)
        cells = ",\n".join(f"  {cell.model_dump_json()}" for cell in self.cells)
        return f'{head[:-2]},\n "cells": [\n{cells}\n ]\n}}\n'.encode()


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
        return Manifest.model_validate(stored if version == FORMAT_VERSION else migrated_manifest(stored))
    except (LookupError, TypeError, AttributeError) as error:
        raise DamagedManifestError(f"{path} is damaged at {error}. {remedy}") from None
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise DamagedManifestError(f"{path} is damaged at {place}. {remedy}") from None
