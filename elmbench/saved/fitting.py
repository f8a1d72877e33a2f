"""Fitting one model to all the rows of a data set."""

import logging
import sys
from contextlib import redirect_stdout
from dataclasses import replace

import numpy as np

from elmbench.data.dataset import Dataset
from elmbench.errors import ConfigError, RunError, noting_convergence
from elmbench.experiment.load import Experiment
from elmbench.experiment.user_code import error_line
from elmbench.experiment.variants import Variant, fitted_as
from elmbench.models.base import NeedsTestRowsError
from elmbench.parts import using_parts
from elmbench.protocol.copies import kept_together
from elmbench.protocol.preprocessor import Preprocessor
from elmbench.protocol.splitters import repetition_streams
from elmbench.runner.budget import fit_need
from elmbench.runner.progress import Progress
from elmbench.runner.provenance import environment
from elmbench.saved.model import SavedModel

logger = logging.getLogger(__name__)


def _about(variant: Variant, dataset: Dataset, seed: int) -> dict[str, object]:
    software = environment()
    return {
        "model": variant.kind,
        "options": variant.model.options(),
        "seed": seed,
        "target": dataset.target_name,
        "inputs": dataset.input_names,
        "rows": dataset.rows,
        "fingerprint": dataset.fingerprint,
        "versions": {name: software[name] for name in ("elmbench", "python")} | software["libraries"],
    }


def fit_model(experiment: Experiment, variant: Variant, dataset: Dataset) -> SavedModel:
    """Of the experiment's protocol, only the scaling, `copies` and the order of the rows count."""
    model, seed = fitted_as(variant, dataset, experiment.datasets[0].name), experiment.settings.seed
    protocol = experiment.protocol_for(experiment.datasets[0])
    try:
        if model.looks_at_test:
            raise NeedsTestRowsError(variant.label)
        fit_need([model], dataset, dataset.rows, 0).check(variant.label)
    except ValueError as error:
        raise ConfigError(str(error)) from None
    rows, bar, warnings = np.arange(dataset.rows), Progress(1), list[str]()

    def progress(share: float) -> None:
        bar.advance(0, share)
        bar.draw()

    preprocessor = Preprocessor.fit(dataset, protocol, rows, rows).expecting_gaps(dataset, rows)
    streams, groups = repetition_streams(seed, dataset, 1), kept_together(dataset, protocol)
    training = preprocessor.training(dataset, rows, streams, groups, protocol.ordered)
    try:
        with (
            redirect_stdout(sys.stderr),
            using_parts(model, streams.integer("parts")),
            noting_convergence(warnings),
        ):
            fitted = model.fit(replace(training, progress=progress))
            if not np.isfinite(fitted.predict(training.x[:10]).mean).all():
                raise ValueError("its predictions are NaN or infinite")
    except (Exception, SystemExit) as error:
        raise RunError(f"{variant.label} failed: {error_line(error)}") from error
    bar.finish(0)
    bar.draw(last=True)
    for warning in dict.fromkeys(warnings):
        logger.warning("%s did not converge: %s", variant.label, warning)
    for row in fitted.ignored_rows():
        logger.warning(
            "%s: the target %g is far from all that the other rows suggest, so the row is left out. "
            "If it is a typing mistake, mend it and fit again.",
            dataset.place(row),
            dataset.target[row],
        )
    ranges = np.column_stack([np.fmin.reduce(dataset.inputs), np.fmax.reduce(dataset.inputs)])
    ranges[list(dataset.levels)] = np.nan
    return SavedModel(_about(variant, dataset, seed), dataset.reading, ranges, preprocessor, fitted)
