"""op-elm against hpelm's OP, choosing C for kernel-elm against scikit-learn, and a stream's memory."""

import tracemalloc

import hpelm
import numpy as np
from hpelm.modules import mrsr
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV

from benchmarks.common import best_seconds, first_split, print_machine, print_ratios
from elmbench import OSELMRegressor
from elmbench.models.networks.kernel_elm import KernelElm
from elmbench.models.networks.op_elm import OptimallyPrunedElm
from elmbench.models.networks.sweep import Sweep
from elmbench.models.training import Training
from elmbench.numerics.least_angle import rank_features
from elmbench.numerics.least_squares import Triangle, in_blocks
from elmbench.protocol.evaluation.selection import Selected, Selection
from elmbench.seeds import Streams


def training_rows(dataset: str, rows: int | None = None) -> Training:
    split = first_split("field", dataset)
    return Training(split.training.x[:rows], split.training.y[:rows], Streams((0,)))


def measure_pruning(dataset: str, rounds: int) -> None:
    training, model = training_rows(dataset), OptimallyPrunedElm()
    layer, (x, y) = model.candidates(training), (training.x, training.y[:, None])

    def by_hpelm() -> None:
        """It is given our candidates, so drawing them counts against us alone."""
        peer = hpelm.ELM(x.shape[1], 1)
        peer.add_neurons(x.shape[1], "lin")
        weights = layer.additive.weights
        peer.add_neurons(len(weights), "tanh", weights[:, :-1].T, weights[:, -1])
        peer.add_neurons(layer.radial.neurons, "rbf_l2", layer.radial.centres.T, layer.radial.spreads)
        peer.train(x, y, "LOO", "OP", "r")

    outputs = layer.outputs(x)
    standardised = (outputs[1:].T - outputs[1:].mean(axis=1)) / outputs[1:].std(axis=1)
    ours = rank_features(Triangle.of(in_blocks(outputs), training.y))[1:] - 1
    agreeing = np.cumprod(ours == mrsr(standardised, y - y.mean(), len(ours))).sum()
    seconds = best_seconds({"elmbench": lambda: model.fit(training), "hpelm": by_hpelm}, rounds)
    print_ratios(f"op-elm on {dataset}; the first {agreeing} of {len(ours)} ranks are hpelm's", seconds)


def measure_kernel_grid(select: str, rounds: int) -> None:
    training, costs = training_rows("add10", 2000), 2.0 ** np.arange(-5, 15)
    ours = Selected(
        selection=Selection(select=select), candidates=(KernelElm(),), sweep=Sweep(C=tuple(costs))
    )
    peer = GridSearchCV(
        KernelRidge(kernel="rbf"), {"alpha": 1 / costs}, cv=5, scoring="neg_mean_squared_error"
    )
    contenders = {
        "elmbench": lambda: ours.fit(training),
        "GridSearchCV": lambda: peer.fit(training.x, training.y),
    }
    seconds = best_seconds(contenders, rounds)
    choices = f"C = {ours.choose(training).C:g}, against {1 / peer.best_params_['alpha']:g}"
    print_ratios(f"20 values of C on 2,000 rows, select: {select} ({choices})", seconds)


def measure_stream() -> None:
    OSELMRegressor().fit(np.eye(10), np.ones(10))  # imports are not the stream's memory
    print("OSELMRegressor.partial_fit, 1,000 rows a call")
    rng, estimator = np.random.default_rng(0), OSELMRegressor(random_state=0)
    tracemalloc.start()
    for call in range(1, 1001):
        x = rng.standard_normal((1000, 10))
        estimator.partial_fit(x, np.sin(x[:, 0]))
        if call in (10, 100, 1000):
            peak = tracemalloc.get_traced_memory()[1]
            print(f"  {estimator.n_samples_seen_:>9,} rows: peak {peak / 1e6:.2f} MB")
    tracemalloc.stop()


if __name__ == "__main__":
    print_machine()
    for name, count in (("housing", 20), ("abalone", 5), ("add10", 5)):
        measure_pruning(name, count)
    measure_kernel_grid("loo", rounds=2)
    measure_kernel_grid("cv", rounds=2)
    measure_stream()
