"""A grid under `select`, which may have too many points to make a model of each."""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from elmbench.experiment.builder import Given
from elmbench.experiment.keys import identity
from elmbench.models.base import Model
from elmbench.models.networks.closed_form import ClosedForm
from elmbench.models.networks.sweep import SWEPT, Sweep
from elmbench.parts import name_of
from elmbench.protocol.evaluation.metrics import Metric
from elmbench.protocol.evaluation.selection import Selected, Selection, in_order
from elmbench.seeds import Streams, stable_hash

Build = Callable[[list[Given]], Model | None]
"""Makes the model at one point. It returns None if it has complained of a value."""
Points = Iterable[Sequence[Given]]


def drawn_points(axes: list[list[Given]], count: int, seed: int) -> Points:
    """Draw different points. The order in which the config lists options and values changes nothing."""
    axes = sorted(axes, key=lambda axis: axis[0].name)
    axes = [sorted(axis, key=lambda given: name_of(given.value)) for axis in axes]
    shape = [len(axis) for axis in axes]
    drawn = Streams((seed,)).rng("select points").choice(math.prod(shape), count, replace=False)
    return [[axis[at] for axis, at in zip(axes, np.unravel_index(one, shape), strict=True)] for one in drawn]


def split_off_sweep(build: Build, axes: list[list[Given]]) -> tuple[Points, Sweep]:
    """Take a closed-form network's sizes and penalties out of the grid, and return the points that remain."""
    first = [axis[0] for axis in axes]
    if not isinstance(build(first), ClosedForm):
        return itertools.product(*axes), Sweep()
    rest, swept = list(axes), {}
    for at, axis in enumerate(axes):
        if (name := axis[0].name) in SWEPT and len(axis) > 1:
            models = (build([*first[:at], given, *first[at + 1 :]]) for given in axis)
            by_value = {
                getattr(model, name): given for model, given in zip(models, axis, strict=True) if model
            }
            swept[name] = tuple(in_order(by_value))
            rest[at] = [by_value[swept[name][0]]]
    return itertools.product(*rest), Sweep(**swept)


def selected(selection: Selection, models: list[Model], sweep: Sweep, metric: Metric | None) -> Selected:
    # A fixed order, so that the order of the config cannot break a tie.
    by_hash = {stable_hash(identity(model)): model for model in models}
    candidates = tuple(by_hash[key] for key in sorted(by_hash))
    return Selected(selection=selection, candidates=candidates, sweep=sweep, metric=metric)
