"""Write the made-up tables that the manual's guides use. None describes anything real."""

from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).parent


def homes(rng: np.random.Generator, count: int) -> pd.DataFrame:
    area = rng.lognormal(4.4, 0.35, count).round()
    built = rng.integers(1930, 2021, count)
    premiums = pd.Series({"centre": 1.4, "harbour": 1.15, "hills": 1.0, "outskirts": 0.8})
    district = rng.choice(premiums.index, count)
    age_factor = 1 + 0.25 * ((built - 1970) / 50) ** 2
    price = 5000 * area**0.9 * premiums[district].to_numpy() * age_factor * rng.lognormal(0, 0.08, count)
    return pd.DataFrame(
        {
            "id": [f"H{number:03}" for number in range(1, count + 1)],
            "area": area.astype(int),
            "built": pd.array(np.where(rng.random(count) < 0.04, None, built), "Int64"),
            "district": district,
            "floor": rng.integers(0, 6, count),
            "price": price.round(-3).astype(int),
        }
    )


def pumps(rng: np.random.Generator, count: int) -> pd.DataFrame:
    wear = rng.gamma(2, 1, count)
    return pd.DataFrame(
        {
            "vibration": (2 + wear**1.5 / 2 + rng.normal(0, 0.4, count)).round(1),
            "temperature": (55 + 6 * wear + rng.normal(0, 4, count)).round().astype(int),
            "hours": rng.integers(100, 9000, count),
            "state": pd.cut(wear, [0, 1.7, 3.5, np.inf], labels=["sound", "worn", "failing"]),
        }
    )


def sales(rng: np.random.Generator, count: int) -> pd.DataFrame:
    months = np.arange(count)
    season = 1 + 0.2 * np.sin(2 * np.pi * months / 12) + 0.25 * (months % 12 == 11)
    units = (400 + 3 * months) * season * rng.lognormal(0, 0.03, count)
    return pd.DataFrame(
        {"month": pd.period_range("2016-01", periods=count, freq="M"), "units": units.astype(int)}
    )


def main() -> None:
    rng = np.random.default_rng(0)
    table = homes(rng, 304)
    new = table[300:].drop(columns="price")
    new.loc[302, "area"], new.loc[303, "district"] = None, "island"
    tables = {
        "homes": table[:300],
        "new_homes": new.convert_dtypes(),
        "pumps": pumps(rng, 300),
        "sales": sales(rng, 120),
    }
    for name, one in tables.items():
        one.to_csv(HERE / f"{name}.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
