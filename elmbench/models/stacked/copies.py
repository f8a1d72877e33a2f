"""Rows that are copies or near copies of others. Left in, they would predict each other when left out."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.models.gp.partition import nearest_rows, partition_points
from elmbench.models.gp.sample import first_rows, row_codes

_NEIGHBOURS = 12  # and so the most near copies of one row that are found
_BY_CHANCE, _WIDEST_GAP = 0.02, 0.3
_FEWEST_DISTINCT = 10  # rows: with fewer, all repeat by chance
_NEAR_TARGET = 0.1  # of the usual difference from the next neighbours' targets
_FEWEST_NEAR_COPIES = 0.1  # as a share of the rows: fewer do no harm, and may be chance


def without_copies(x: Matrix, y: Vector) -> Indices:
    """Return the rows that are left once copies are removed, in their order.

    The counts of the targets at one set of inputs are divided by their greatest common divisor. So no mean
    moves, and a count that replicates share by chance is kept.
    """
    inputs, whole = row_codes(x), row_codes(x, y)
    counts, divisors = np.bincount(whole), np.zeros(inputs.max() + 1, np.intp)
    np.gcd.at(divisors, inputs, counts[whole])
    order = np.argsort(whole, kind="stable")
    turns = np.arange(len(y)) - np.repeat(counts.cumsum() - counts, counts)
    return np.sort(order[turns < (counts[whole] // divisors[inputs])[order]])


def telling_copies(x: Matrix, y: Vector) -> int:
    """Count the copies that suggest that a new row with a training row's inputs will be a copy too.

    None do in a table that was pasted twice as a whole, or where the inputs could coincide by chance.
    """
    whole = row_codes(x, y)
    counts, distinct = np.bincount(whole), x[first_rows(whole)]
    copies = np.sum(counts // np.gcd.reduce(counts) - 1)
    ties = [np.sum((np.unique(column, return_counts=True)[1] / len(distinct)) ** 2) for column in distinct.T]
    by_chance = len(distinct) ** 2 / 2 * np.prod(ties)
    return int(copies) if copies > 10 * by_chance else 0


def near_copy_codes(x: Matrix, y: Vector) -> Indices:
    """Give one code to rows whose inputs and targets are both far closer than their other neighbours' are."""
    rows = len(x)
    # A mark of a category or a gap is the same among neighbours, so it is no direction to scatter in.
    directions = max(sum(len(np.unique(column)) > 2 for column in x.T), 1)
    count = min(_NEIGHBOURS, rows - 1)
    if count < 4:
        return np.arange(rows)
    near, distances = nearest_rows(partition_points(x, 300, 400), x, None, count)
    # Among scattered points, a neighbour is this much nearer than the next in 2% of the rows.
    gaps = distances[:, :-1] < min(_BY_CHANCE ** (1 / directions), _WIDEST_GAP) * distances[:, 1:]
    differences = np.abs(y[near] - y[:, None])
    beyond = np.cumsum(differences[:, :0:-1], axis=1)[:, ::-1] / np.arange(count - 1, 0, -1)
    gaps &= np.maximum.accumulate(differences, axis=1)[:, :-1] <= _NEAR_TARGET * beyond
    if gaps.any(axis=1).mean() < _FEWEST_NEAR_COPIES:
        return np.arange(rows)
    row, rank = np.nonzero(np.logical_or.accumulate(gaps[:, ::-1], axis=1)[:, ::-1])
    links = coo_array((np.ones(len(row)), (row, near[row, rank])), shape=(rows, rows))
    return row_codes(connected_components(links, directed=False)[1])


def distinct_class_rows(x: Matrix, y: Vector) -> Indices:
    """Return the rows to learn classes from. Rows that repeat by chance stay, since each is evidence."""
    whole = row_codes(x, y)
    counts, first = np.bincount(whole), first_rows(whole)
    if len(first) < _FEWEST_DISTINCT:
        return np.arange(len(y))
    if counts.max() > counts.min() and not telling_copies(x, y):
        return np.sort(np.repeat(first, counts // np.gcd.reduce(counts)))
    if len(first) > row_codes(x).max() + 1:  # equal inputs with other labels are no near copies
        return first
    return first[first_rows(near_copy_codes(x[first], y[first]))]
