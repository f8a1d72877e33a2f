"""Fitting one model to all the rows of a data set."""

import logging
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from elmbench.arrays import Indices
from elmbench.data.dataset import Dataset
from elmbench.errors import ConfigError, RunError, noting_convergence
from elmbench.experiment.load import Experiment
from elmbench.experiment.user_code import error_line
from elmbench.experiment.variants import Variant, fitted_as
from elmbench.models.base import Fitted, HeldOut, Model, NeedsTestRowsError, Training
from elmbench.models.calibration import calibration_folds
from elmbench.numerics.probabilities import joined
from elmbench.parts import using_parts
from elmbench.protocol.copies import kept_together
from elmbench.protocol.preprocessing.preprocessor import Preprocessor
from elmbench.protocol.splitters import repetition_streams
from elmbench.runner.budget import fit_need

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fit:
    """A model fitted to all the rows of a data set, with what it was fitted from."""

    dataset: Dataset
    preprocessor: Preprocessor
    model: Model
    training: Training
    fitted: Fitted
    label: str

    @classmethod
    def of(cls, experiment: Experiment, variant: Variant, dataset: Dataset, **means: Any) -> "Fit":
        """Fit it. Of the experiment's protocol, only the scaling, `copies` and the order of the rows count.

        `means` are further fields of the `Training`, such as `progress`.
        """
        entry, rows = experiment.datasets[0], np.arange(dataset.rows)
        model = fitted_as(variant, dataset, entry.name)
        protocol = experiment.protocol_for(entry).for_data(dataset)
        try:
            if model.looks_at_test:
                raise NeedsTestRowsError(variant.label)
            fit_need([model], dataset, dataset.rows, 0).check(variant.label)
        except ValueError as error:
            raise ConfigError(str(error)) from None
        preprocessor = Preprocessor.fit(dataset, protocol, rows, rows, model.informed_encoding)
        preprocessor = preprocessor.expecting_gaps(dataset, rows)
        streams = repetition_streams(experiment.settings.seed, dataset, 1)
        groups = kept_together(dataset, protocol)
        training = preprocessor.training(dataset, rows, streams, groups, protocol.ordered)
        with _running(model, variant.label, training) as warnings:
            fitted = model.fit(replace(training, **means))
            if not np.isfinite(fitted.predict_mean(training.x[:10])).all():
                raise ValueError("its predictions are NaN or infinite")
        for warning in dict.fromkeys(warnings):
            logger.warning("%s did not converge: %s", variant.label, warning)
        return cls(dataset, preprocessor, model, training, fitted, variant.label)

    def running(self) -> AbstractContextManager[list[str]]:
        return _running(self.model, self.label, self.training)

    @cached_property
    def refits(self) -> list[tuple[Fitted, Indices]]:
        """The model fitted again without each fold, and that fold's rows. Folds respect groups and time."""
        with self.running():
            folds = calibration_folds(self.training, 5)
            return [(self.model.fit(replace(fold, needs_intervals=True)), held) for fold, held in folds]

    @cached_property
    def held_out(self) -> HeldOut:
        """Predictions for training rows that the model had not seen, in the data set's units."""
        if (found := self.fitted.held_out(self.training)) is None:
            rows = np.concatenate([np.arange(0), *(held for _, held in self.refits)])
            with self.running():
                found = HeldOut(
                    rows, joined([one.predict(self.training.x[held]) for one, held in self.refits])
                )
        return HeldOut(found.rows, self.preprocessor.target.decode(found.prediction))


@contextmanager
def _running(model: Model, label: str, training: Training) -> Iterator[list[str]]:
    """Run a model's code on one thread. What it prints goes to standard error, and its errors name it."""
    warnings = list[str]()
    try:
        with (
            redirect_stdout(sys.stderr),
            using_parts(model, training.streams.integer("parts")),
            noting_convergence(warnings),
            threadpool_limits(1),
        ):
            yield warnings
    except (Exception, SystemExit) as error:
        raise RunError(f"{label} failed: {error_line(error)}") from error
