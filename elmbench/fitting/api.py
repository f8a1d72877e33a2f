"""`fit`, for the command and for Python."""

import logging
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from elmbench.data.assemble.roles import Guesses
from elmbench.data.dataset import Dataset
from elmbench.data.load import load_dataset
from elmbench.data.readers.frame import read_frame
from elmbench.errors import ConfigError
from elmbench.experiment.load import Experiment
from elmbench.experiment.variants import Variant
from elmbench.fitting.assessment import assess
from elmbench.fitting.choice import named_model, source_entry, takes_classes
from elmbench.fitting.fit import Fit
from elmbench.fitting.kept_rows import pasted_once, subsampled
from elmbench.fitting.profiling import profile_of
from elmbench.process_state import keeping_warning_filters
from elmbench.protocol.checks import check_magnitudes
from elmbench.results.inputs import experiment_inputs
from elmbench.runner.parallel_map import parallel_map
from elmbench.runner.progress import share_bar
from elmbench.runner.provenance import environment
from elmbench.saved.model import Data, SavedModel

logger = logging.getLogger(__name__)


def training_data(experiment: Experiment, frame: pd.DataFrame | None = None) -> Dataset:
    """Read the experiment's one data set, from `frame` if that is given, and warn of what is doubtful."""
    entry = experiment.datasets[0]
    guesses = Guesses(two_classes=takes_classes(experiment), without_ids=True)
    dataset = load_dataset(entry, Path.cwd(), None if frame is None else read_frame(frame), guesses)
    check_magnitudes(entry.name, dataset)
    if dataset.series:
        raise ConfigError("a saved model cannot have lags. `elmbench forecast` forecasts a series.")
    for warning in dataset.warnings:
        logger.warning("%s", warning)
    return subsampled(pasted_once(dataset, experiment), experiment)


def fit_model(
    experiment: Experiment, variant: Variant, dataset: Dataset, jobs: int | None = 1, progress: bool = False
) -> tuple[SavedModel, Fit]:
    """Fit the model to all the rows, and work out its card. The numbers do not depend on `jobs`."""
    with (
        share_bar(progress) as advance,
        parallel_map(jobs, variant.model, dataset.rows, experiment.settings.seed) as spread,
    ):
        fit = Fit.of(experiment, variant, dataset, progress=lambda share: advance(0.9 * share), map=spread)
        card = assess(fit)
    for row in fit.fitted.ignored_rows():
        logger.warning(
            "%s: the target %g is far from all that the other rows suggest, so the row is left out. "
            "If it is a typing mistake, mend it and fit again.",
            dataset.place(row),
            dataset.target[row],
        )
    ranges = np.column_stack([np.fmin.reduce(dataset.inputs), np.fmax.reduce(dataset.inputs)])
    software = environment()
    ranges[[*dataset.levels, *dataset.dates]] = np.nan
    about = {
        "model": variant.kind,
        "options": variant.model.options(),
        "seed": experiment.settings.seed,
        "target": dataset.target_name,
        "inputs": dataset.input_names,
        "rows": dataset.rows,
        "fingerprint": dataset.fingerprint,
        "card": asdict(card),
        "versions": {name: software[name] for name in ("elmbench", "python")} | software["libraries"],
    }
    sources = list(experiment_inputs(experiment))
    profile = profile_of(fit, card.unseen)
    return SavedModel(about, dataset.reading, ranges, fit.preprocessor, fit.fitted, profile, sources), fit


@keeping_warning_filters
def fit(
    data: Data,
    target: str | int | None = None,
    model: Any = None,
    *,
    options: Mapping[str, Any] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    progress: bool = True,
    **keys: Any,
) -> SavedModel:
    """Do what `elmbench fit` does, and return the model. Printing it shows its card.

    Args:
        data: A data file, a card's name or a DataFrame.
        target: The column to predict, by name or by number from 1. Default: the last.
        model: A model's name, `file.py:Class`, or a class itself. Default: the stacked committee.
        options: The model's options, as for `--set`.
        seed: The seed of all random numbers.
        jobs: The number of processes. Default: one for each usable core.
        progress: Whether to show progress on standard error.
        keys: Any other keys of a data set, such as `drop=["id"]`, `group="patient"` or `classes=True`.

    Raises:
        ElmbenchError: The data or an option is wrong, or the model failed.
    """
    frame, entry = source_entry(data)
    if frame is not None and target in frame.columns:
        target = str(target)  # a label 1 is not the first column
    given = entry | keys | ({} if target is None else {"target": target})
    experiment, variant = named_model(model, given, {**(options or {}), "seed": seed})
    return fit_model(experiment, variant, training_data(experiment, frame), jobs, progress)[0]
