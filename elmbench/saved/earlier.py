"""What `--why` and `--threshold` assume of a model that was saved before models kept what they need."""

import logging
from dataclasses import replace

import numpy as np

from elmbench.arrays import Vector
from elmbench.data.dataset import Dataset
from elmbench.protocol.preprocessing.preprocessor import Preprocessor
from elmbench.protocol.targets import ClassTarget

logger = logging.getLogger(__name__)


def with_positive(preprocessor: Preprocessor) -> Preprocessor:
    """Choose the positive one of two classes by its label alone, if the model has none."""
    target = preprocessor.target
    if not isinstance(target, ClassTarget) or len(target.labels) != 2 or target.positive is not None:
        return preprocessor
    positive = Dataset(np.empty((0, 0)), np.empty(0), (), "", classes=target.labels).positive or 0
    logger.warning(
        "this model's file names no positive class, so it is taken to be %r", target.labels[positive]
    )
    return replace(preprocessor, target=replace(target, positive=positive))


def usual_row(preprocessor: Preprocessor) -> Vector:
    """Return the medians that fill gaps, and for text a category that training had."""
    usual, levels = preprocessor.encoder.fills.copy(), preprocessor.encoder.levels
    if firsts := {at: own[0] for at, own in enumerate(levels) if own is not None and len(own)}:
        logger.warning("this model's file names no commonest categories, so the usual row has the first ones")
        usual[list(firsts)] = list(firsts.values())
    return usual
