"""A new built-in metric is one entry of `METRICS`."""

import numpy as np
import pytest

from elmbench.experiment import sections
from elmbench.protocol.evaluation.metrics import METRICS, Metric
from elmbench.results.frames import export_frame, prediction_frames
from tests.helpers import compared, run_here, write_data


def test_one_entry_reaches_the_records_the_tables_and_the_comparison(tmp_path, monkeypatch):
    worst = Metric("worst", "worst error", lambda y, prediction: np.abs(prediction.mean - y).max())
    monkeypatch.setitem(METRICS, "worst", worst)
    monkeypatch.setattr(
        sections, "_RANKING", [*sections._RANKING, "worst"]
    )  # it is read from METRICS on import
    config = {
        "datasets": [{"path": str(write_data(tmp_path / "mine.csv"))}],
        "models": ["elm", "ridge"],
        "metrics": ["worst"],
        "repetitions": 3,
        "save_predictions": True,
    }
    run = run_here(config, tmp_path / "run")
    monkeypatch.delitem(METRICS, "worst")  # what follows must need only the folder

    scores = export_frame(run).set_index(["model", "repetition"])["test_worst"]
    for frame in prediction_frames(run):
        for place, rows in frame.groupby(["model", "repetition"]):
            assert scores[place] == pytest.approx((rows.prediction - rows.target).abs().max())
    assert compared(run, "worst").metric.title == "worst error"
