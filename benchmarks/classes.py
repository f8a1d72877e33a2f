"""What classes cost: an ELM on 26 classes against two and against hpelm, and the stacked committee's memory.

Name the parts to run, or none for both.
"""

import resource
import sys
import time
from dataclasses import replace
from pathlib import Path

import hpelm
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.common import as_in_a_worker, best_seconds, print_machine, print_ratios
from elmbench.data.load import load_dataset
from elmbench.data.spec import DataSpec
from elmbench.models.networks.elm import Elm
from elmbench.models.stacked.committee import StackedCommittee
from elmbench.protocol.prepared_split import Split, make_split
from elmbench.protocol.rules import Protocol
from elmbench.protocol.splitters import splitter_for


def whole_split(name: str) -> Split:
    dataset = load_dataset(DataSpec(name=name), Path())
    return make_split(splitter_for(name, dataset, Protocol(train=0.8, copies="anywhere"), 0), 1)


def letter() -> None:
    for neurons in (100, 500):
        _letter(neurons)


def _letter(neurons: int) -> None:
    many = whole_split("letter").training
    halves = many.labels // 13
    two = replace(many, y=halves.astype(np.float64), classes=2, strata=halves)
    model = Elm(neurons=neurons)
    weights, columns = model.draw_weights(many), 2 * np.eye(26)[many.labels] - 1

    def by_hpelm() -> hpelm.ELM:
        peer = hpelm.ELM(many.x.shape[1], 26)
        peer.add_neurons(len(weights), "tanh", weights[:, :-1].T, weights[:, -1])
        peer.train(many.x, columns, "c")
        return peer

    # A race means something only if both give the same answer.
    np.testing.assert_allclose(model.fit_classes(many).outputs(many.x), by_hpelm().predict(many.x), atol=1e-5)
    contenders = {
        "elmbench": lambda: model.fit_classes(many),
        "two classes": lambda: model.fit_classes(two),
        "hpelm": by_hpelm,
    }
    print_ratios(f"{neurons} neurons on 16,000 rows of letter, with 26 classes", best_seconds(contenders, 15))


def shuttle() -> None:
    split, model = whole_split("shuttle"), StackedCommittee()
    model.warm_up()
    start = time.process_time()
    accuracy = np.mean(model.fit_classes(split.training).predict_mean(split.x_test) == split.y_test)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e9 if sys.platform == "darwin" else 1e9 / 1024
    )
    print(f"All of shuttle: {accuracy:.2%} right in {time.process_time() - start:.0f} s; peak {peak:.2f} GB")


if __name__ == "__main__":
    as_in_a_worker()
    print_machine()
    parts = {"letter": letter, "shuttle": shuttle}
    with threadpool_limits(1):
        for part in sys.argv[1:] or parts:
            parts[part]()
