"""What earlier results formats lack, made up as they are read. No other reader knows an old format."""

from typing import Any

import pandas as pd

from elmbench.results.packing import unpack_floats

Stored = dict[str, Any]


def _metric(name: str, title: str, unit: str, pooling: str, **more: Any) -> Stored:
    return {"name": name, "key": f"test_{name}", "title": title, "unit": unit, "pooling": pooling} | more


_OF_INTERVALS = {"greater_is_better": None, "needs_distribution": True}
# Before format 3, run.json listed only the metrics that a config added to these.
_UNLISTED_METRICS = [
    _metric("mae", "MAE", "scaled", "mean", on_training=True),
    _metric("rmse", "RMSE", "scaled", "root_mean_square", on_training=True),
    _metric("r2", "R²", "none", "explained_variance", pooled_from="rmse", greater_is_better=True),
    _metric("coverage", "95% coverage", "none", "mean", key="coverage", nominal=0.95, **_OF_INTERVALS),
    _metric("interval_width", "interval width", "scaled", "mean", key="interval_width", **_OF_INTERVALS),
]
_LISTED_METRICS: dict[str, Stored] = {
    "test_mape": {"unit": "none"},
    "test_log_likelihood": {"unit": "log_target", "needs_distribution": True},
}


def _split(info: Stored, version: int) -> Stored:
    """Before format 3, each reader worked this out from the protocol's keys."""
    protocol, rows = info["protocol"], info.get("rows") or 0
    folds = protocol.get("folds") or 1
    pooled = info.get("pooled", False) if version > 1 else folds > 1 and 0 < rows < 5 * folds
    period, captions = None, []
    if "test_path" in info["entry"] or info.get("fixed_test_rows"):
        period, captions = 1, ["All repetitions on {datasets} use one split, with fixed test rows."]
    elif not (protocol["resample"] and protocol["shuffle"]):
        period, captions = folds, [f"All repetitions use {'the same folds' if folds > 1 else 'one split'}."]
    if protocol.get("splits"):
        captions.append("The splits are the UCI suite's standard ones.")
    ordered = not protocol["shuffle"]
    return {"folds": folds, "period": period, "pooled": pooled, "ordered": ordered, "captions": captions}


def with_paper_intervals(entries: list[Stored]) -> list[Stored]:
    """Before format 3, the Bayesian committee had no other intervals. It gets an entry that says so."""
    found = []
    for entry in entries:
        names = entry["model"] if isinstance(entry["model"], list) else [entry["model"]]
        for name in names if "bayes-committee" in names else [entry["model"]]:
            found.append(
                entry | {"model": name} | ({"intervals": "paper"} if name == "bayes-committee" else {})
            )
    return found


def migrated_manifest(stored: Stored) -> Stored:
    """The content of a run.json of format 1 or 2, as format 3 has it."""
    added = [
        metric
        | {"pooling": "mean" if metric.get("mean_over_rows") else "predictions"}
        | _LISTED_METRICS.get(metric["key"], {})
        for metric in stored.get("metrics", [])
    ]
    protocol = stored["config"]["protocol"] | {"copies": "anywhere"}
    models = with_paper_intervals(stored["config"]["models"])
    return stored | {
        "format_version": 3,
        "config": stored["config"] | {"protocol": protocol, "models": models},
        "metrics": [*(metric | {"always": True} for metric in _UNLISTED_METRICS), *added],
        "datasets": [info | {"split": _split(info, stored["format_version"])} for info in stored["datasets"]],
    }


def migrated_record(record: Stored) -> Stored:
    """A folder may hold lines of every format, so each line is told by its own shape."""
    for entry in record.get("cells", {}).values():
        if isinstance(values := entry.get("candidates"), str):
            measures = ["train_mae", "test_mae", "train_rmse", "test_rmse"]
            entry["candidates"] = {"measures": measures, "values": values, "least_median": "test_mae"}
    if "targets" in record and "test_mean" not in record:
        record["test_mean"] = float(unpack_floats(record["targets"]).mean())
    return record


def fill_in_r2(rows: pd.DataFrame) -> None:
    """Records before format 3 hold no R², but it follows from their RMSE. A constant target has none."""
    if "test_r2" in rows:
        variance = rows["test_variance"].where(rows["test_variance"] > 0)
        rows["test_r2"] = rows["test_r2"].fillna(1 - rows["test_rmse"] ** 2 / variance).where(variance > 0)
