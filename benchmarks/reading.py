"""Reading large text files: `elmbench datasets show` against pandas, each as a whole process."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

ROUNDS = 3
PANDAS = "import pandas, sys; pandas.read_csv(sys.argv[1], float_precision='round_trip')"
# A child starts with its parent's peak memory, so a small parent stands between.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def tables() -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(0)
    numbers = pd.DataFrame(rng.standard_normal((1_000_000, 11)), columns=list("abcdefghijy"))
    levels = numbers.iloc[:400_000].round(4).assign(a=[f"site {n}" for n in rng.integers(900, size=400_000)])
    return {
        "1,000,000 rows of 11 numbers, 4 decimals": numbers.round(4),
        "1,000,000 rows of 11 numbers, 17 digits": numbers,
        "400,000 rows of 10 numbers and 900 levels": levels,
    }


def seconds_and_megabytes(arguments: list[str]) -> list[float]:
    command = [sys.executable, "-c", MEASURE, sys.executable, *arguments]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return [float(word) for word in subprocess.check_output(command, env=one_thread).split()]


def main() -> None:
    print(f"CPU seconds and peak memory, best of {ROUNDS}; pandas {pd.__version__}")
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "table.csv")
        commands = [["-m", "elmbench", "datasets", "show", path], ["-c", PANDAS, path]]
        for title, table in tables().items():
            table.to_csv(path, index=False)
            ours, theirs = np.min([list(map(seconds_and_megabytes, commands)) for _ in range(ROUNDS)], axis=0)
            print(
                f"{title}: elmbench {ours[0]:.2f} s, {ours[1]:.0f} MB; "
                f"pandas {theirs[0]:.2f} s, {theirs[1]:.0f} MB; {ours[0] / theirs[0]:.1f} times as long"
            )


if __name__ == "__main__":
    main()
