"""Released functions that the package no longer needs. `moved.py` keeps them at their old paths."""

from pathlib import Path
from typing import Any

from elmbench.experiment.keys import key_of
from elmbench.experiment.loader import load_part
from elmbench.experiment.variants import Variant
from elmbench.models.base import Outcome
from elmbench.parts import Code
from elmbench.protocol.rules import Protocol
from elmbench.protocol.splits import Split
from elmbench.report.compare.comparison import Comparison
from elmbench.report.compare.display import rank_tables
from elmbench.report.tables.table import Table
from elmbench.results.manifest import STANDARD_METRICS
from elmbench.runner.scoring import Scorer


def cell_key(fingerprint: str, protocol: Protocol, seed: int, variant: Variant) -> str:
    return key_of(fingerprint, protocol, seed, variant.kind, variant.model)


def find_class(reference: str | type, base: Path) -> tuple[Code, str]:
    part = load_part("model", reference, base)
    return part.code, part.code_id


def score(outcome: Outcome, split: Split, save_predictions: bool) -> dict[str, Any]:
    return Scorer(split, split.target_scaler.undo(split.y_test), (), save_predictions).entry(outcome)


def measure_of(metric: str) -> str:
    return STANDARD_METRICS[metric].column


def measure_name(metric: str) -> str:
    return STANDARD_METRICS[metric].label


def loss_sign(metric: str) -> int:
    return STANDARD_METRICS[metric].sign


def rank_table(comparison: Comparison) -> Table:
    return rank_tables(comparison)[0]
