"""Which members the committee fits, and on which rows each is tuned."""

import math
from dataclasses import dataclass, replace

import numpy as np

from elmbench.arrays import Indices
from elmbench.models.base import Training
from elmbench.models.committees.tuned import TunedCommittee
from elmbench.models.stacked.city_block import CityBlockKernel
from elmbench.models.stacked.euclidean import EuclideanKernel
from elmbench.models.stacked.fitted import Merged, Stack, stack
from elmbench.models.stacked.kernel import Kernel
from elmbench.models.stacked.kernel_member import solve_kernel
from elmbench.models.stacked.member import Candidate, averaged, constant, target_warp, unwarped
from elmbench.models.stacked.network_member import fit_network
from elmbench.models.stacked.sample import Sample, merge_repeats
from elmbench.models.stacked.tuning import tune
from elmbench.numerics.partitions import Division, folds
from elmbench.seeds import Streams

# Each kernel, with its share of the optimiser's steps.
KERNELS: dict[str, tuple[type[Kernel], float]] = {
    "euclidean": (EuclideanKernel, 1.0),
    "city-block": (CityBlockKernel, 0.8),
}
FEWEST_ROWS = 4  # distinct ones: with fewer, the only member is their mean
SMALL_SAMPLE, ROWS_FOR_AN_INPUT = 1000, 30
STRETCHES = 20  # of rows in time order, each left out as a group
_NETWORKS, _TUNING_NEURONS, _NETWORK_STEPS = 2, 150, 0.8


def groups_to_leave_out(training: Training) -> Indices | None:
    """None where groups would change nothing, or where there is only one."""
    rows, groups = len(training.y), training.groups
    if groups is None and training.ordered:
        groups = np.arange(rows) * STRETCHES // rows
    if groups is None:
        return None
    names, codes = np.unique(groups, return_inverse=True)
    return codes if 1 < len(names) < rows else None


def tuning_folds(sample: Sample, rng: np.random.Generator) -> list[Division]:
    """Folds to tune without, in turn; none where the rows are too many for the tuning to overfit them."""
    rows, inputs = sample.x.shape
    if sample.independent_rows > max(SMALL_SAMPLE, ROWS_FOR_AN_INPUT * inputs):
        return []
    return folds(rows, 5 if rows <= SMALL_SAMPLE else 3, sample.groups, rng)


@dataclass(frozen=True)
class Recipe:
    neurons: int
    iterations: int
    tuning_rows: int

    def _networks(self, sample: Sample, divisions: list[Division], streams: Streams) -> Candidate:
        committee = TunedCommittee(
            neurons=self.neurons,
            members=1,
            iterations=math.ceil(_NETWORK_STEPS * self.iterations),
            tuning_neurons=_TUNING_NEURONS,
            tuning_rows=self.tuning_rows,
        )
        tunings = [rows for rows, _ in divisions] or [np.arange(len(sample.y))] * _NETWORKS
        parts = [fit_network(committee, sample, rows, streams.child(i)) for i, rows in enumerate(tunings)]
        return averaged(parts, [unseen for _, unseen in divisions])

    def _kernels(self, name: str, sample: Sample, divisions: list[Division], streams: Streams) -> Candidate:
        (kind, share), rng = KERNELS[name], streams.rng()
        steps = math.ceil(share * self.iterations)
        tunings = [sample.subset(rows) for rows, _ in divisions] or [sample]
        parts = [solve_kernel(tune(kind, tuning, steps, self.tuning_rows, rng), sample) for tuning in tunings]
        return averaged(parts, [unseen for _, unseen in divisions])

    def candidates(
        self, sample: Sample, divisions: list[Division], training: Training
    ) -> dict[str, Candidate]:
        streams, warp = training.streams.child("stacked"), target_warp(sample.y)
        found = {"tanh": self._networks(sample, divisions, streams.child("tanh"))}
        total = 1 + len(KERNELS) * (1 if warp is None else 2)
        for name in KERNELS:
            training.progress(len(found) / total)
            found[name] = self._kernels(name, sample, divisions, streams.child(name))
            if warp is not None:
                training.progress(len(found) / total)
                warped = replace(sample, y=warp.apply(sample.y))
                candidate = self._kernels(name, warped, divisions, streams.child(name, "bent"))
                found[f"{name}, bent target"] = unwarped(candidate, warp, warped.y)
        return found

    def fit(self, training: Training) -> Stack:
        """On standardised inputs and target."""
        used = np.ptp(training.x, axis=0) > 0
        used[0] |= not used.any()
        sample, places = merge_repeats(training.x[:, used], training.y, groups_to_leave_out(training))
        (rows, inputs), optimism = sample.x.shape, 1.0
        if rows < FEWEST_ROWS or np.ptp(sample.y) < 1e-12 or not np.ptp(sample.x, axis=0).any():
            candidates = {"mean": constant(sample)}
        else:
            divisions = tuning_folds(sample, training.streams.rng("stacked", "folds"))
            candidates = self.candidates(sample, divisions, training)
            if not divisions:  # the tuning saw the left-out rows: Akaike's price for two parameters an input
                optimism += 2 * inputs / rows
        merged = Merged(sample, places, training.y, used)
        return stack(candidates, merged, optimism, training.streams.rng("stacked", "noise"))
