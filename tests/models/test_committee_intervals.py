"""The committees' default intervals cover, and the paper's stay as they were."""

import numpy as np
import pytest

import elmbench
from elmbench.models.committees.bayes import BayesCommittee
from elmbench.models.committees.tuned import TunedCommittee
from elmbench.models.training import FoldRule, Training
from elmbench.seeds import Streams
from tests.helpers import curved_data


def coverage(fitted, x, y):
    low, high = fitted.predict(x).interval(0.95)
    return np.mean((low <= y) & (y <= high))


def test_calibration_moves_the_intervals_and_not_the_predictions():
    x, y = curved_data(1100, 6, noise=0.5)
    training = Training(x[:100], y[:100], Streams((0,)))
    ours, papers = (
        BayesCommittee(neurons=40, intervals=kind).fit(training) for kind in ("calibrated", "paper")
    )
    np.testing.assert_array_equal(ours.predict(x).mean, papers.predict(x).mean)
    assert coverage(papers, x[100:], y[100:]) < 0.85 < 0.91 < coverage(ours, x[100:], y[100:]) < 1


@pytest.mark.parametrize(
    "model", [BayesCommittee(neurons=40, members=20), TunedCommittee(neurons=80, members=1)]
)
def test_intervals_hold_for_groups_that_were_not_seen(model):
    rng, groups = np.random.default_rng(0), np.arange(3000) // 6
    badge, other, offset = rng.standard_normal((3, 500))[:, groups]
    x = np.c_[rng.standard_normal(3000), badge, other]
    y = x[:, 0] + offset + 0.05 * rng.standard_normal(3000)
    assert (
        coverage(
            model.fit(Training(x[:180], y[:180], Streams((0,)), FoldRule(groups[:180]))), x[180:], y[180:]
        )
        > 0.88
    )


def test_the_default_intervals_cover_on_small_real_sets(shared_datasets, tmp_path):
    config = {
        "datasets": ["autoprice", "servo"],
        "models": [
            {
                "model": "bayes-committee",
                "neurons": [20, 100],
                "members": 20,
                "intervals": ["calibrated", "paper"],
            }
        ],
        "repetitions": 10,
    }
    scores = elmbench.run(config, tmp_path, jobs=1, progress=False)
    means = scores.groupby(["intervals", "dataset", "neurons"])["coverage"].mean()
    assert (means["calibrated"] > 0.91).all() and (means["paper"] < 0.91).any()
