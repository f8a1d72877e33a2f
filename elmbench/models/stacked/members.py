"""Which members the committee fits, and on which rows each is tuned."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from elmbench.arrays import Indices
from elmbench.models.base import ignore_progress
from elmbench.models.committees.tuned import TunedCommittee
from elmbench.models.gp.covariance import Covariance
from elmbench.models.gp.kernels.base import StagedKernel
from elmbench.models.gp.kernels.city_block import CityBlockKernel
from elmbench.models.gp.kernels.euclidean import EuclideanKernel
from elmbench.models.gp.kernels.joined import with_city_block, with_second_metric
from elmbench.models.gp.regression import solve_kernel
from elmbench.models.gp.sample import Sample
from elmbench.models.gp.tuning import Tuner
from elmbench.models.gp.warps import AsinhWarp
from elmbench.models.stacked.member import Candidate, averaged, precision_weighted, target_warp, unwarped
from elmbench.models.stacked.network_member import solve_network, tune_network
from elmbench.models.stacked.stacking import stacking_weights
from elmbench.numerics.partitions import Division, folds
from elmbench.seeds import Streams

SMALL_SAMPLE, ROWS_FOR_AN_INPUT = 1000, 30
WARPED = ", warped target"
Spread = Callable[..., Iterator[Any]]
"""`Training.map`."""
_STRAIGHT = 0.98  # a warp that correlates better than this with the target is not worth more members
_NO_NOISE = 1e-6  # of a kernel's amplitude
_NETWORKS, _TUNING_NEURONS = 2, 150
# Each search's steps, as a share of the option `iterations`.
_STEPS = {"tanh": 0.8, "euclidean": 1.0, "city-block": 0.8, "joined": 0.75, "two metrics": 1.0, "smooth": 3.0}


def tuning_folds(sample: Sample, rng: np.random.Generator) -> list[Division]:
    """Folds to tune without, in turn; none where the rows are too many for the tuning to overfit them."""
    rows, inputs = sample.x.shape
    if sample.independent_rows > max(SMALL_SAMPLE, ROWS_FOR_AN_INPUT * inputs):
        return []
    return folds(rows, 5 if rows <= SMALL_SAMPLE else 3, sample.groups, rng)


@dataclass(frozen=True)
class Members:
    """Fits the members to one sample.

    Args:
        sample: The rows, standardised.
        divisions: The folds of `tuning_folds`.
        neurons: The size of a tanh network.
        iterations: The steps of the longest search.
        tuning_rows: A member is tuned on at most this many rows.
        streams: The source of all random numbers.
        tunings: Each member's tuning in each fold. One that is there is used, and the others are added.
    """

    sample: Sample
    divisions: list[Division]
    neurons: int
    iterations: int
    tuning_rows: int
    streams: Streams
    tunings: dict[str, list[Any]] = field(default_factory=dict)

    @cached_property
    def _coarse(self) -> dict[str, StagedKernel]:
        """The folds share what a kernel learns from the inputs alone, so a model's file holds it once."""
        return {
            "euclidean": EuclideanKernel.coarse(self.sample.x),
            "city-block": CityBlockKernel.coarse(self.sample.x),
        }

    @cached_property
    def _warp(self) -> AsinhWarp:
        return target_warp(self.sample.y)

    @property
    def _is_skewed(self) -> bool:
        return bool(np.corrcoef(self.sample.y, self._warped.y)[0, 1] < _STRAIGHT)

    @cached_property
    def _warped(self) -> Sample:
        return replace(self.sample, y=self._warp.apply(self.sample.y))

    def _tuning_rows(self) -> list[Indices]:
        return [rows for rows, _ in self.divisions] or [np.arange(len(self.sample.y))]

    def _averaged(self, tunings: Iterable[Candidate]) -> Candidate:
        return averaged(list(tunings), [unseen for _, unseen in self.divisions])

    def _networks(self, name: str) -> Candidate:
        committee = TunedCommittee(
            neurons=self.neurons,
            members=1,
            iterations=math.ceil(_STEPS[name] * self.iterations),
            tuning_neurons=_TUNING_NEURONS,
            tuning_rows=self.tuning_rows,
        )
        warp = cast(EuclideanKernel, self._coarse["euclidean"]).warp
        if name not in self.tunings:
            each = enumerate(self._tuning_rows() * (1 if self.divisions else _NETWORKS))
            self.tunings[name] = [
                tune_network(committee, self.sample.subset(rows), warp, self.streams.child(name, at))
                for at, rows in each
            ]
        return self._averaged(solve_network(weights, self.sample, warp) for weights in self.tunings[name])

    def _covariance(self, kind: str, suffix: str, fold: int, tuner: Tuner) -> Covariance:
        steps = math.ceil(_STEPS[kind] * self.iterations)
        if kind in self._coarse:
            if suffix and kind in self.tunings:
                return tuner.retune(self.tunings[kind][fold], steps * 3 // 4)
            return tuner.tune(self._coarse[kind], steps)
        if kind == "smooth":
            return tuner.tune(cast(EuclideanKernel, self._coarse["euclidean"]).smooth(), steps)
        start = self.tunings["euclidean" + suffix][fold]
        euclidean = cast(EuclideanKernel, start.kernel)
        if kind == "two metrics":
            return tuner.retune(replace(start, kernel=with_second_metric(euclidean)), steps)
        other = self.tunings["city-block" + suffix][fold]
        kernel = with_city_block(euclidean, other.kernel)
        noise = math.sqrt(start.noise * other.noise)
        return tuner.retune(Covariance(kernel, start.group_effect, noise), steps)

    def _kernels(self, name: str) -> Candidate:
        kind, suffix, _ = name.partition(WARPED)
        sample, rng = self._warped if suffix else self.sample, self.streams.rng(name)
        tuners = [Tuner(sample.subset(rows), self.tuning_rows, rng) for rows in self._tuning_rows()]
        self.tunings[name] = self.tunings.get(name) or [
            self._covariance(kind, suffix, fold, tuner) for fold, tuner in enumerate(tuners)
        ]
        found = self._averaged(
            solve_kernel(tuned, sample, with_trend=not suffix) for tuned in self.tunings[name]
        )
        return unwarped(found, self._warp, sample.y) if suffix else found

    def _tried(self, name: str) -> dict[str, Candidate]:
        """Fit one member, unless that fails, or it starts from one that failed."""
        with suppress(ArithmeticError, KeyError, ValueError):  # LinAlgError is a ValueError
            candidate = self._networks(name) if name == "tanh" else self._kernels(name)
            if np.isfinite([candidate.means, candidate.variances]).all():
                return {name: candidate}
        return {}

    def _in_turn(self, names: list[str]) -> tuple[dict[str, Candidate], dict[str, list[Any]]]:
        """Fit members that start from one another. This may be another process, so it returns the tunings."""
        return {name: one for tried in map(self._tried, names) for name, one in tried.items()}, self.tunings

    def _fit_each(
        self, chains: list[list[str]], spread: Spread, progress: Callable[[float], None]
    ) -> dict[str, Candidate]:
        found: dict[str, Candidate] = {}
        for done, (candidates, tunings) in enumerate(spread(self._in_turn, chains), start=1):
            found |= candidates
            self.tunings.update(tunings)
            progress(done / len(chains))
        return found

    def _first_members(
        self, suffixes: list[str], spread: Spread, progress: Callable[[float], None]
    ) -> dict[str, Candidate]:
        found = self._fit_each(
            [*([kind + end for end in suffixes] for kind in self._coarse), ["tanh"]], spread, progress
        )
        order = ["tanh", *(kind + end for end in suffixes for kind in self._coarse)]
        return {name: found[name] for name in order if name in found}

    def fit_quickly(self, names: Collection[str] | None, spread: Spread) -> dict[str, Candidate]:
        """Fit a shorter list of members. It has those of the warped target if `names` do."""
        wants_warp = self._is_skewed if names is None else "euclidean" + WARPED in names
        found = self._first_members(["", WARPED] if wants_warp else [""], spread, ignore_progress)
        return found if wants_warp else found | self._tried("joined")

    def fit(self, progress: Callable[[float], None], spread: Spread) -> dict[str, Candidate]:
        """Fit all the members. One that fails is left out, and so are those that start from it."""
        suffixes = ["", WARPED] if self._is_skewed else [""]
        if not (found := self._first_members(suffixes, spread, lambda share: progress(share / 2))):
            return found
        weights = stacking_weights(np.array([one.means for one in found.values()]) - self.sample.y)
        by_name = dict(zip(found, weights, strict=True))
        suffix = max(suffixes, key=lambda end: sum(by_name.get(kind + end, 0) for kind in self._coarse))
        chains = [["joined" + suffix], ["two metrics" + suffix]]
        # Without noise the evidence has two peaks, and a search that starts rough can miss the smooth one.
        if "euclidean" in found and self.tunings["euclidean"][0].noise < _NO_NOISE:
            chains.append(["smooth"])
        found |= self._fit_each(chains, spread, lambda share: progress((1 + share) / 2))
        if smooth := found.pop("smooth", None):  # it is nearly exact on most rows, and knows where it is not
            best = min(found.values(), key=lambda one: np.sum((one.means - self.sample.y) ** 2))
            found["smooth"] = precision_weighted(smooth, best)
        return found
