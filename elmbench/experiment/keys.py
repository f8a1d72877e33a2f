"""What decides a cell's values, and the key that names its records."""

from typing import Any

from elmbench.experiment.grids import MAX_GRID_POINTS
from elmbench.models.base import Model
from elmbench.models.external import UserModel
from elmbench.models.registry import MODELS
from elmbench.parts import Part
from elmbench.protocol.evaluation.selection import Selected
from elmbench.protocol.scenarios import Scenario
from elmbench.protocol.splitters import Splitter
from elmbench.seeds import stable_hash

RUNNER_REVISION = 2  # raise it when a change to splitting, encoding, scaling or scoring moves any numbers


def _grid_identity(model: Selected) -> dict[str, Any]:
    if model.size > MAX_GRID_POINTS:  # too many to list
        return {"candidates": list(map(identity, model.candidates)), "sweep": model.sweep.axes}
    return {"candidates": sorted(map(identity, model.points()), key=stable_hash)}


def _selection_identity(model: Selected) -> dict[str, Any]:
    selection = model.selection.model_dump(exclude_defaults=True)
    if model.metric and model.metric.part:
        selection["select_by"] = model.metric.key
    return {"revision": model.revision, "selection": selection} | _grid_identity(model)


def identity(model: Model) -> dict[str, Any]:
    """Defaults stay out, so that a new option keeps old records valid."""
    if isinstance(model, Selected):
        return _selection_identity(model)
    if isinstance(model, UserModel):
        return {"revision": model.revision, "code": model.part.code_id, "options": model.params}
    code = {name: value.code_id for name, value in model if isinstance(value, Part)}
    return {
        "revision": model.revision,
        "options": model.model_dump(mode="json", exclude_defaults=True) | code,
    }


def key_of(
    splitter: Splitter, scenario: Scenario, kind: str, model: dict[str, Any], lag_form: str | None
) -> str:
    """Return the cell's key, where `model` is an `identity`. With a repetition, it names a record."""
    # `copies` counts only where there are copies, and then the splitter says so.
    protocol = splitter.protocol.model_dump(mode="json", exclude_defaults=True, exclude={"copies"})
    decisive: dict[str, Any] = {
        "runner": RUNNER_REVISION,
        "data": splitter.dataset.fingerprint,
        "protocol": protocol | splitter.identity,
        "seed": splitter.seed,
        "model": kind if kind in MODELS else None,
        "identity": model,
    }
    if splitter.dataset.positive is not None:
        decisive["positive"] = splitter.dataset.positive
    if changes := scenario.model_dump(mode="json", exclude_defaults=True):
        decisive["scenario"] = changes
    if lag_form == "levels":
        decisive["lag_form"] = lag_form
    return stable_hash(decisive)[:24]


def key_of_choice(grid_key: str, repetitions: int) -> str:
    """Return the key of a cell under `select: test`, whose values depend on all of its repetitions."""
    return stable_hash([grid_key, repetitions])[:24]
