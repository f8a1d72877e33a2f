"""The ANHNA fitness, over every 20th chromosome of a whole search by each variant on housing."""

from collections.abc import Callable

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
from elmbench.arrays import Vector
from elmbench.models.evolved.anhna import chromosome_fitness
from elmbench.models.evolved.anhna_de import AnhnaDe
from elmbench.models.evolved.anhna_pso import AnhnaGlobalPso, AnhnaRingPso
from elmbench.models.evolved.searched import SearchRows
from elmbench.models.training import Training
from elmbench.search.base import minimise
from elmbench.seeds import Streams

EVERY = 20


def main() -> None:
    split = first_split("anhna", "housing")
    training = Training(split.training.x, split.training.y, Streams((0,)))
    encoding = AnhnaDe().encoding(training)
    rows = SearchRows(np.vstack([split.training.x, split.x_test]), split.training.y, split.y_test)
    fitness, scored = chromosome_fitness(encoding, rows), []

    def watched(chromosome: Vector) -> float:
        scored.append(chromosome.copy())
        return fitness(chromosome)

    for model in (AnhnaDe(), AnhnaGlobalPso(), AnhnaRingPso()):
        minimise(model.start_search(encoding), watched, model.generations)
    sample = scored[::EVERY]
    layers = [encoding.layer(chromosome).weights for chromosome in sample]  # the peers get this for free

    def by_peer(peer: Callable[..., list[Vector]]) -> list[float]:
        errors = (peer(w, split.training.x, split.training.y, split.x_test)[0] - split.y_test for w in layers)
        return [np.sqrt(error @ error / len(error)) for error in errors]

    contenders = {
        "elmbench": lambda: [fitness(chromosome) for chromosome in sample],
        "hpelm": lambda: by_peer(by_hpelm),
        "pinv": lambda: by_peer(by_pinv),
    }
    print_ratios(f"One fitness, over {len(sample)} chromosomes", best_seconds(contenders, 3), len(sample))
    gaps = np.abs(np.divide(contenders["elmbench"](), contenders["pinv"]()) - 1)
    conditions = np.array(
        [np.linalg.cond(np.tanh(split.training.x @ w[:, :-1].T + w[:, -1])) for w in layers]
    )
    sound = conditions < 1e9
    print(f"  largest relative gap to pinv: {gaps[sound].max():.1e} on the {sound.mean():.0%} of layers")
    print(f"  with a condition number under 1e9, {gaps[~sound].max(initial=0):.1e} on the rest")


if __name__ == "__main__":
    as_in_a_worker()
    print_machine()
    main()
