"""How much each column of a table matters: the rise in held-out error once its values are shuffled."""

from collections.abc import Sequence

import numpy as np

from elmbench.arrays import Indices, Matrix, Vector
from elmbench.data.dataset import Dataset
from elmbench.models.base import Fitted, Refit
from elmbench.models.training import Training
from elmbench.numerics.partitions import rows_by_group
from elmbench.protocol.preprocessing.preprocessor import Preprocessor

_ALIKE = 0.9  # the rank correlation from which two columns stand in for one another
_COPIES = 0.999  # the plain correlation from which no model can tell them apart
_MOST_COMPARED, _SAMPLE_ROWS = 300, 2000
_JUDGED_ROWS, _MOST_SHUFFLES, _ROWS_IN_ALL = 600, 4, 30_000


def alike_inputs(dataset: Dataset, only_copies: bool = False) -> list[Indices]:
    """Divide the inputs into sets that carry much the same information. Most are sets of one.

    With `only_copies`, a set's inputs must be one quantity, perhaps rounded or in other units.
    """
    import pandas as pd
    from scipy.sparse.csgraph import connected_components

    values = dataset.inputs[:: dataset.rows // _SAMPLE_ROWS + 1]
    if not 1 < values.shape[1] <= _MOST_COMPARED:
        return [np.array([position]) for position in range(values.shape[1])]
    table, least = (pd.DataFrame(values), _COPIES) if only_copies else (pd.DataFrame(values).rank(), _ALIKE)
    links = np.abs(table.corr(min_periods=10).to_numpy()) > least
    for text in dataset.levels:  # its codes have no order, so it is like a column that only renames them
        codes = pd.factorize(values[:, text])[0]
        links[text] = links[:, text] = [np.array_equal(codes, pd.factorize(other)[0]) for other in values.T]
    if only_copies:  # a model can use a patient's name and ignore an age that differs for every patient
        is_text = np.isin(np.arange(len(links)), list(dataset.levels))
        links &= is_text == is_text[:, None]
    return rows_by_group(connected_components(links, directed=False)[1])


def importance(
    refits: Sequence[Refit[Fitted]], training: Training, preprocessor: Preprocessor, sets: Sequence[Indices]
) -> Vector:
    """Return each input's share of the rise in error. A set's inputs are shuffled together, and share it.

    Args:
        refits: The models to ask, with the rows to ask them about.
        training: The encoded rows.
        preprocessor: What encoded them.
        sets: What `alike_inputs` returns.
    """
    rises, rng = np.zeros(sum(map(len, sets))), training.streams.rng("importance")
    sources = preprocessor.sources

    def error(fitted: Fitted, x: Matrix, rows: Training) -> float:
        return float(
            preprocessor.target.row_losses(rows.y, preprocessor.target.quick_prediction(fitted, x)).sum()
        )

    budget = min(_JUDGED_ROWS, max(_ROWS_IN_ALL // len(sets), 100))
    shuffles = min(max(budget // max(sum(len(held) for _, held in refits), 1), 1), _MOST_SHUFFLES)
    for fitted, held in refits:
        held = np.sort(rng.permutation(held)[: -(-budget // len(refits))])
        rows = training.subset(np.tile(held, shuffles))
        others = np.concatenate([rng.permutation(held) for _ in range(shuffles)])
        usual = error(fitted, rows.x, rows)
        for inputs in sets:
            x, columns = rows.x.copy(), np.isin(sources, inputs)
            x[:, columns] = training.x[np.ix_(others, columns)]
            rises[inputs] += (error(fitted, x, rows) - usual) / len(inputs)
    rises = np.maximum(np.nan_to_num(rises), 0)
    return rises / (rises.sum() or 1.0)
