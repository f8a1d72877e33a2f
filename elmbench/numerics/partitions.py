"""Dividing rows at random or in order, with each group kept on one side."""

from itertools import pairwise

import numpy as np

from elmbench.arrays import Indices

Division = tuple[Indices, Indices]


def _stratified(ranks: Indices, codes: Indices, strata: Indices, rng: np.random.Generator) -> Indices:
    """Rank the groups anew, so that every stretch of them has its share of each stratum.

    A group counts for the stratum that most of its rows have. Each stratum is spread evenly from a random
    start, so that every group is as likely as any other to come last, however small its stratum.
    """
    pairs, counts = np.unique(np.c_[codes, strata], axis=0, return_counts=True)
    own, sizes, places = np.empty_like(ranks), np.bincount(codes), np.zeros(len(ranks))
    by_count = pairs[np.argsort(counts, kind="stable")]
    own[by_count[:, 0]] = by_count[:, 1]  # the last of a group's pairs holds
    for members in rows_by_group(own):
        members = members[np.argsort(ranks[members])]
        places[members] = (sizes[members].cumsum() - rng.random() * sizes[members]) / sizes[members].sum()
    return np.argsort(np.lexsort((ranks, places)))


def row_order(
    rows: int, groups: Indices | None, rng: np.random.Generator | None, strata: Indices | None = None
) -> tuple[Indices, Indices]:
    """Return the rows group by group, shuffled if there is an `rng`, and where each group ends."""
    codes = np.arange(rows) if groups is None else np.unique(groups, return_inverse=True)[1]
    count = int(codes.max()) + 1
    ranks = np.arange(count) if rng is None else rng.permutation(count)
    if rng is not None and strata is not None:
        ranks = _stratified(ranks, codes, strata, rng)
    return np.argsort(ranks[codes], kind="stable"), np.bincount(ranks[codes]).cumsum()


def rows_by_group(groups: Indices) -> list[Indices]:
    order = np.argsort(groups, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)


def divide(
    rows: int,
    first: int,
    groups: Indices | None,
    rng: np.random.Generator | None,
    strata: Indices | None = None,
) -> Division:
    """Return `first` rows, or as near as whole groups allow, and the others. Neither side is empty."""
    order, ends = row_order(rows, groups, rng, strata)
    if len(ends) < 2:
        raise ValueError(f"cannot hold anything out of 1 {'sample' if groups is None else 'group'}")
    cut = ends[np.abs(ends[:-1] - first).argmin()]
    return np.sort(order[:cut]), np.sort(order[cut:])


def _fold_ends(ends: Indices, count: int, groups: Indices | None) -> list[int]:
    if len(ends) < 2:
        raise ValueError(f"cannot cross-validate on 1 {'sample' if groups is None else 'group'}")
    return [part[-1] for part in np.array_split(ends, min(count, len(ends)))]


def folds(
    rows: int,
    count: int,
    groups: Indices | None,
    rng: np.random.Generator | None,
    strata: Indices | None = None,
) -> list[Division]:
    """Return each fold's other rows and own rows. With fewer groups than `count`, each group is a fold."""
    order, ends = row_order(rows, groups, rng, strata)
    return [
        (np.sort(np.r_[order[:start], order[stop:]]), np.sort(order[start:stop]))
        for start, stop in pairwise([0, *_fold_ends(ends, count, groups)])
    ]


def before_gap(division: Division, gap: int) -> Division:
    """Drop the `gap` last rows to fit, whose targets are not known when the first test row is forecast."""
    fit, test = division
    return fit[: max(np.searchsorted(fit, test[0] - gap), 1)] if gap else fit, test


def forward_folds(rows: int, count: int, groups: Indices | None, gap: int = 0) -> list[Division]:
    """Cut the rows into `count` + 1 stretches, and pair each after the first with the rows before it."""
    order, ends = row_order(rows, groups, None)
    stretches = pairwise(_fold_ends(ends, count + 1, groups))
    return [
        before_gap((np.sort(order[:start]), np.sort(order[start:stop])), gap) for start, stop in stretches
    ]
