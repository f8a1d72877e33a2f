"""Draw tables whose rows repeat in every way, and hold the default model and its stated score to fresh rows.

python checks/repeats.py            # 96 tables; status 1 if one falls short
python checks/repeats.py --seed 1   # other tables
"""

import argparse
import itertools
import logging
import sys
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import elmbench
from elmbench.arrays import Matrix, Vector

SIZES = ((50, 200), (200, 800), (800, 3000))
REPEATS = ("none", "some copies", "measurements", "paste")
NEW_ROWS = 1000
BEHIND = 1.15  # the most by which our error may exceed the better rival's
SLACK = 0.05  # this share of a guess's error is added to both, so that two tiny errors count as alike
STATED_SHARE, STANDARD_ERRORS = 0.1, 3.5  # a stated score may be off by the sum of these


@dataclass(frozen=True)
class Kind:
    coarse: bool
    classes: bool
    noisy: bool
    repeats: str
    sizes: tuple[int, int]


KINDS = [Kind(*kind) for kind in itertools.product(*[(False, True)] * 3, REPEATS, SIZES)]


class Source:
    """A population, from which a table and fresh rows are both drawn."""

    def __init__(self, kind: Kind, rng: np.random.Generator) -> None:
        self.kind, self.rng = kind, rng
        self.levels = rng.choice([2, 3, 5, 12], rng.integers(2, 4)) if kind.coarse else np.zeros(4, int)
        self.slopes, self.waves = rng.standard_normal((2, len(self.levels)))
        usual = self._signal(self.inputs(2000))
        self.middle, self.spread = usual.mean(), usual.std()

    def inputs(self, rows: int) -> Matrix:
        x = self.rng.uniform(size=(rows, len(self.levels)))
        return np.floor(x * self.levels) / (self.levels - 1) if self.kind.coarse else x

    def _signal(self, x: Matrix) -> Vector:
        return x @ self.slopes + np.sin(4 * x) @ self.waves / 2 + x[:, 0] * x[:, 1]

    def rows(self, specimens: int, measurements: int = 1) -> pd.DataFrame:
        """Fine inputs tell specimens apart, so there a part of the noise belongs to the specimen."""
        x, shared = self.inputs(specimens), 0.0 if self.kind.coarse else 0.5
        noise = np.sqrt(shared) * np.tile(self.rng.standard_normal(specimens), measurements)
        noise += np.sqrt(1 - shared) * self.rng.standard_normal(len(noise))
        x = np.tile(x, (measurements, 1))
        y = (self._signal(x) - self.middle) / self.spread + 0.7 * self.kind.noisy * noise
        return pd.DataFrame(x).add_prefix("x").assign(y=np.where(y > 0, "a", "b") if self.kind.classes else y)

    def table(self, rows: int) -> pd.DataFrame:
        if self.kind.repeats == "paste":
            return pd.concat([self.rows(rows // 2)] * 2, ignore_index=True)
        table = self.rows(rows // 3, 3) if self.kind.repeats == "measurements" else self.rows(rows)
        if self.kind.repeats == "some copies":
            table = pd.concat([table[: rows * 4 // 5], table[: rows // 5]])
        return table.sample(frac=1, random_state=self.rng, ignore_index=True)


def _rivals(table: pd.DataFrame, new: pd.DataFrame, classes: bool) -> list[Vector]:
    """Return a linear model's and a forest's predictions, or their probabilities of the class a."""
    forest = (RandomForestClassifier if classes else RandomForestRegressor)(50, random_state=0)
    linear = make_pipeline(StandardScaler(), LogisticRegression() if classes else RidgeCV())
    fits = [model.fit(table.drop(columns="y"), table["y"]) for model in (linear, forest)]
    x = new.drop(columns="y")
    return [fit.predict_proba(x)[:, 0] if classes else fit.predict(x) for fit in fits]


def trial(kind: Kind, seed: int) -> dict[str, object]:
    """Score one table. An error is an RMSE, or the root of a Brier score, as a share of a guess's."""
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    source, rows = Source(kind, rng), round(np.exp(rng.uniform(*np.log(kind.sizes))))
    table, new = source.table(rows), source.rows(NEW_ROWS)
    model = elmbench.fit(table, jobs=1, progress=False)
    found = model.predict(new)
    truth = (new["y"] == "a") * 1.0 if kind.classes else new["y"]
    answers = [found["p_a" if kind.classes else "prediction"], *_rivals(table, new, kind.classes)]
    ours, *rivals = (np.sqrt(np.mean((answer - truth) ** 2)) / truth.std() for answer in answers)

    # The stated score is a mean loss, so fresh rows' losses show how far chance alone would move it.
    losses = (found["prediction"] != new["y"]) * 1.0 if kind.classes else (found["prediction"] - truth).abs()
    stated = 1 - model.scores["accuracy"] if kind.classes else model.scores["mae"]
    specimens = rows // {"measurements": 3, "paste": 2}.get(kind.repeats, 1)
    chance = max(losses.std(), stated if kind.classes else 0) * np.sqrt(1 / specimens + 1 / NEW_ROWS)
    allowed = STATED_SHARE * losses.mean() + STANDARD_ERRORS * chance + 0.01
    return asdict(kind) | {
        "rows": rows,
        "behind": (ours + SLACK) / (min(rivals) + SLACK),
        "stated": stated,
        "true": losses.mean(),
        "off": abs(stated - losses.mean()) / allowed,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    logging.disable(logging.WARNING)
    found = pd.DataFrame([trial(kind, seed) for kind in KINDS]).drop(columns="sizes")
    by_kind = found.groupby(["coarse", "repeats"])
    print(by_kind.agg({"behind": ["median", "max"], "stated": "mean", "true": "mean"}).round(3).to_string())
    print(f"It beats the better rival on {(found['behind'] < 1).sum()} of {len(found)} tables.")
    if len(short := found[(found["behind"] > BEHIND) | (found["off"] > 1)]):
        sys.exit(f"These fall short:\n{short.round(3).to_string()}")


if __name__ == "__main__":
    main()
