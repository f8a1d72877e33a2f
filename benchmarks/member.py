"""One committee member at five sizes, each side predicting the training and the test rows."""

from unittest.mock import patch

import numpy as np

from benchmarks.common import (
    as_in_a_worker,
    best_seconds,
    by_hpelm,
    by_pinv,
    first_split,
    print_machine,
    print_ratios,
)
from elmbench.arrays import Matrix
from elmbench.models.committees.members import fit_member
from elmbench.numerics.activations import activate
from elmbench.numerics.hidden import HiddenLayer, with_ones

SIZES = [20, 40, 60, 80, 100]


def measure(dataset: str, rounds: int) -> None:
    split = first_split("bayes_committee", dataset)
    x, y, x_test = split.training.x, split.training.y, split.x_test
    weights = np.random.default_rng(0).standard_normal((SIZES[-1], x.shape[1] + 1))

    def ours() -> tuple[Matrix, Matrix]:
        layer = HiddenLayer(weights)
        output_weights, train, _ = fit_member(layer, with_ones(x), y, SIZES)
        return train, layer.predict(output_weights, with_ones(x_test))

    def by_helped_hpelm() -> object:
        """Shows how much of the gain is sharing, and how much the faster tanh."""
        with patch.object(np, "tanh", lambda stimuli: activate(np.ascontiguousarray(stimuli))):
            return contenders["hpelm"]()

    contenders = {
        "elmbench": ours,
        "hpelm": lambda: [by_hpelm(weights[:size], x, y, x, x_test) for size in SIZES],
        "hpelm, our tanh": by_helped_hpelm,
        "pinv": lambda: [by_pinv(weights[:size], x, y, x, x_test) for size in SIZES],
    }
    for peer in ("hpelm", "pinv"):  # a race means something only if all give the same answer
        np.testing.assert_allclose(np.hstack(ours()), [np.hstack(p) for p in contenders[peer]()], atol=1e-6)
    seconds = best_seconds(contenders, rounds)
    print_ratios(f"A member at five sizes on {dataset}", seconds)


if __name__ == "__main__":
    as_in_a_worker()
    print_machine()
    measure("add10", rounds=40)
    measure("housing", rounds=200)
