"""The tables on which `ablation.py` judges the parts, each encoded as the stacked committee gets it."""

import sys
from collections.abc import Iterator, Sequence
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import untidy

from elmbench.data.assemble.new_rows import read_new_rows
from elmbench.data.load import load_dataset
from elmbench.data.spec import TableSpec
from elmbench.experiment.load import load_experiment
from elmbench.fitting.api import training_data
from elmbench.fitting.choice import named_model, source_entry
from elmbench.fitting.fit import Fit
from elmbench.models.training import Training
from elmbench.protocol.prepared_split import make_split
from elmbench.protocol.splitters import splitter_for

COLLECTIONS = ("survey", "suite", "classes", "untidy", "tabarena")
SPLIT_SEED, SURVEY_SEED, SURVEY_TABLES = 77, 1, 80


class Case(NamedTuple):
    collection: str
    name: str
    training: Training
    x: np.ndarray
    y: np.ndarray


def _of_study(collection: str, config: Any) -> Iterator[Case]:
    study = load_experiment(config)
    for entry in study.datasets:
        splitter = splitter_for(
            entry.name, load_dataset(entry, study.base), study.protocol_for(entry), SPLIT_SEED
        )
        split = make_split(splitter, 1, study.scenarios[0], informed=True)
        yield Case(collection, entry.name, split.training, split.x_test, split.y_test)


def _of_frames(collection: str, name: str, training: pd.DataFrame, test: pd.DataFrame, target: str) -> Case:
    """A brief fit shows how `fit` prepares the rows."""
    entry = source_entry(training)[1] | {"target": target}
    experiment, variant = named_model(None, entry, {"neurons": 1, "iterations": 1, "tuning_rows": 20})
    fit = Fit.of(experiment, variant, training_data(experiment, training))
    new = read_new_rows(test, fit.dataset.reading, TableSpec())
    truth = new.targets(fit.dataset.reading)
    known = truth < (len(fit.dataset.classes or ()) or np.inf)
    x, y = fit.preprocessor.features(new.dataset.inputs[known]), fit.preprocessor.target.encode(truth[known])
    return Case(collection, name, fit.training, x, y)


def _untidy() -> Iterator[Case]:
    for kind, rows in product(untidy.KINDS, (50, 200)):
        rng = np.random.default_rng([SPLIT_SEED, rows])
        one = untidy.KINDS[kind](untidy.clean(rows, rng), rng)
        halves = (
            pd.DataFrame(x).add_prefix("x").assign(y=y) for x, y in ((one.x, one.y), (one.new_x, one.new_y))
        )
        yield _of_frames("untidy", f"{kind}, {rows} rows", *halves, "y")


def cases(collections: Sequence[str], tabarena: Path | None) -> Iterator[Case]:
    for name in collections:
        if name == "survey":
            import survey

            yield from (
                _of_frames(name, *table) for table in islice(survey.drawn_tables(SURVEY_SEED), SURVEY_TABLES)
            )
        elif name == "untidy":
            yield from _untidy()
        elif name != "tabarena":
            yield from _of_study(name, name)
        elif tabarena:
            sys.path.append(str(Path(__file__).parents[1]))
            from benchmarks.tabarena import study

            protocol = {"train": 0.667, "scale": "standard", "copies": "anywhere"}
            yield from _of_study(name, study(tabarena) | {"protocol": protocol})
