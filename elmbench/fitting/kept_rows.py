"""Which of a table's rows `fit` learns from."""

import logging

from elmbench.data.dataset import Dataset
from elmbench.errors import ConfigError
from elmbench.experiment.load import Experiment
from elmbench.numerics.repeats import first_rows, paste_codes
from elmbench.protocol.splitters import repetition_streams
from elmbench.protocol.targets import target_kind

logger = logging.getLogger(__name__)


def pasted_once(dataset: Dataset, experiment: Experiment) -> Dataset:
    """Keep one paste of a table that was pasted several times, so that it gives the same model and scores."""
    if experiment.protocol_for(experiment.datasets[0]).copies == "anywhere":
        return dataset
    rows = first_rows(paste_codes(dataset.inputs, dataset.target, dataset.groups))
    if len(rows) == dataset.rows:
        return dataset
    message = "The table holds the same %s rows %d times over, and they count once."
    logger.info(message, f"{len(rows):,}", dataset.rows // len(rows))
    return dataset.taken(rows)


def subsampled(dataset: Dataset, experiment: Experiment) -> Dataset:
    """Keep the rows of `dataset` that the experiment's `subsample` asks for, drawn by its seed."""
    streams = repetition_streams(experiment.settings.seed, dataset, 1)
    rows = experiment.scenarios[0].kept_rows(
        dataset.rows, streams, target_kind(dataset).strata(dataset.target)
    )
    if len(rows) < 2:
        raise ConfigError(f"--set subsample leaves 1 row of {dataset.rows:,}, and a model needs 2 or more.")
    return dataset if len(rows) == dataset.rows else dataset.taken(rows)
