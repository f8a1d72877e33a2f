"""Rows that repeat others: whether they are a paste, replicates, or measurements of one specimen.

One question decides between the last two: are the inputs coarse enough to coincide by chance? If they are,
rows with equal inputs are replicates, and new rows will repeat them too. If not, they are one specimen.
"""

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector

_MANY_ROWS = 20  # the counts of so many distinct rows share a factor by chance once in a million tables
_FEW_INPUTS = 10  # with fewer distinct rows of inputs, they are settings that somebody chose
_COMMON = 0.1  # a value that has this share of the rows is a heap, however fine the other values are
_MARGIN = 3.0  # inputs are coarse if chance explains one in so many of the pairs of equal rows
_NEIGHBOURS, _PROBES = 12, 300
_NEAR = 0.02  # of an input's spread, on average over the inputs
_ISOLATED = 0.04  # of the distance to the next row. By chance, at most this share of the rows are so near.
_FEWEST_NEAR = 0.1  # as a share of the rows


def row_codes(*columns: np.ndarray | None) -> Indices:
    """Number the distinct rows of these columns from 0, in order of first appearance. Gaps are equal."""
    table = np.column_stack([column for column in columns if column is not None]) + 0.0  # −0 becomes 0
    table = np.ascontiguousarray(np.nan_to_num(table, copy=False, nan=np.inf))
    whole_rows = table.view(f"V{table[0].nbytes}").ravel()
    _, first, codes = np.unique(whole_rows, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[codes]


def first_rows(codes: Indices) -> Indices:
    """Return the first row that has each code."""
    return np.unique(codes, return_index=True)[1]


def paste_codes(*columns: np.ndarray | None) -> Indices:
    """Give a row and its pasted copies one code. In a table that was not pasted, each row has its own.

    A paste is the same rows again in the same order, or, over many distinct rows, every count a multiple of
    one number. A short block that comes round more often than it has rows is a design, and no paste.
    """
    codes = row_codes(*columns)
    counts, rows = np.bincount(codes), np.arange(len(codes))
    common = int(np.gcd.reduce(counts))
    blocks = (len(codes) // times for times in range(common, 1, -1) if common % times == 0)
    shortest = next((block for block in blocks if (codes[block:] == codes[:-block]).all()), 0)
    if shortest**2 >= len(codes):
        return rows % shortest
    if common == 1 or len(counts) < max(_MANY_ROWS, common):
        return rows
    return row_codes(np.argsort(np.argsort(codes, kind="stable")) // common)


def _equal_pairs(codes: Indices) -> float:
    counts = np.unique(codes, return_counts=True)[1].astype(np.float64)
    return float(counts @ (counts - 1)) / 2


def _tie_chance(column: Vector) -> float:
    """Return the chance that two unrelated rows have the same value, at the column's resolution."""
    values, counts = np.unique(column, return_counts=True)
    shares, gaps = counts / len(column), np.diff(values[np.isfinite(values)])
    filled = gaps.min() / np.median(gaps) if len(gaps) else 1.0  # the share of possible values that occur
    return float(shares**2 @ np.where(shares >= _COMMON, 1.0, filled))


def _pairs_by_chance(x: Matrix, equal: float) -> float:
    """Estimate how many pairs of rows would be equal by chance, where `equal` pairs are.

    Multiplying the columns' chances falls short where columns go together. Near misses then show more: rows
    that agree in all but one column had the usual chance to agree in that one too.
    """
    chances = np.array([_tie_chance(column) for column in x.T])
    found, rng = len(x) * (len(x) - 1) / 2 * chances.prod(), np.random.default_rng(0)
    hashes = np.array([rng.integers(2**63, size=len(x))[row_codes(column)] for column in x.T])
    whole = hashes.sum(axis=0)
    # The cap keeps one near miss in a nearly constant column from vouching for many equal pairs.
    for chance, own in zip(np.minimum(chances, 0.5), hashes, strict=True):
        found = max(found, (_equal_pairs(whole - own) - equal) * chance / (1 - chance))
    return float(found)


def are_coarse(x: Matrix) -> bool:
    """Say whether some rows of inputs coincide, and no more of them than chance can explain."""
    codes = row_codes(x)
    if not (equal := _equal_pairs(codes)) or codes.max() + 1 < _FEW_INPUTS:
        return bool(equal)
    return _MARGIN * _pairs_by_chance(x, equal) >= equal


def _spread(column: Vector) -> float:
    values = np.unique(column[~np.isnan(column)])
    return float(np.ptp(np.quantile(values, [0.25, 0.75]))) if len(values) > 1 else 1.0


def _near_codes(x: Matrix) -> Indices:
    """Give one code to distinct rows that are all but equal, if too many are for that to be chance."""
    from scipy.sparse import coo_array, csgraph  # a run on a data card never needs them
    from scipy.spatial import KDTree

    rows, limit = np.arange(len(x)), _NEAR * np.sqrt(x.shape[1])
    if len(x) < _FEW_INPUTS:
        return rows
    points = np.nan_to_num(x / [_spread(column) for column in x.T], nan=1e9)
    tree, count = KDTree(points, balanced_tree=False), min(_NEIGHBOURS, len(x) - 1)

    def links(asked: Indices) -> tuple[np.ndarray, Indices]:
        distances, near = tree.query(
            points[asked], range(2, count + 2), distance_upper_bound=limit / _ISOLATED
        )
        is_gap = distances[:, :-1] < np.minimum(limit, _ISOLATED * distances[:, 1:])
        return np.logical_or.accumulate(is_gap[:, ::-1], axis=1)[:, ::-1], near

    if links(rows[:: len(x) // _PROBES + 1])[0].any(axis=1).mean() < _FEWEST_NEAR:
        return rows
    is_linked, near = links(rows)
    row, rank = np.nonzero(is_linked)
    graph = coo_array((np.ones(len(row)), (row, near[row, rank])), shape=(len(x), len(x)))
    return row_codes(csgraph.connected_components(graph, directed=False)[1])


def specimen_codes(x: Matrix) -> Indices:
    """Give one code to rows whose inputs are equal, or all but equal."""
    codes = row_codes(x)
    return _near_codes(x[first_rows(codes)])[codes]


def repeat_codes(x: Matrix) -> Indices:
    """Give the rows of a specimen one code, and each replicate its own."""
    return np.arange(len(x)) if are_coarse(x) else specimen_codes(x)
