"""Made-up tables for the tests of what `fit` and `predict` say, and a quick way to fit them."""

import numpy as np
import pandas as pd

import elmbench


def fitted(table, model="ridge", options=None, **keys):
    return elmbench.fit(table, model=model, options=options, jobs=1, progress=False, **keys)


def plain(seed, rows=300, effect=1.0):
    """Independent rows, in which whole numbers and categories repeat."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "age": rng.integers(20, 70, rows),
            "dose": rng.lognormal(size=rows).round(2),
            "lab": rng.standard_normal(rows).round(1),
            "ward": rng.choice(list("abcde"), rows, p=[0.4, 0.3, 0.1, 0.1, 0.1]),
            "smokes": rng.integers(0, 2, rows),
        }
    )
    signal = np.sin(table["age"] / 8) + table["lab"] + (table["ward"] == "b")
    return table.assign(y=effect * signal + 0.7 * rng.standard_normal(rows))


def visits(seed, patients=60, each=5, effect=1.0, first=0):
    """Several rows for each patient, whose own level has the standard deviation `effect`."""
    rng, who = np.random.default_rng(seed), np.arange(patients * each) // each
    lab = rng.standard_normal(len(who))
    y = effect * rng.standard_normal(patients)[who] + 0.5 * lab + 0.3 * rng.standard_normal(len(who))
    age = rng.uniform(20, 80, patients).round(2)[who]
    return pd.DataFrame({"age": age, "id": first + who, "lab": lab, "y": y})


def events(seed, rows=600, slope=1.5):
    """About one row in twenty has the event."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.standard_normal((rows, 2)), columns=["a", "b"])
    happens = rng.logistic(size=rows) < slope * table["a"] - 3 - slope / 2
    return table.assign(state=np.where(happens, "fault", "ok"))
