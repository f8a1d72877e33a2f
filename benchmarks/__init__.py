"""Speed and memory, as ratios within one run. Run each as `python -m benchmarks.NAME` on an idle machine."""

import os

from elmbench.runner.threads import ONE_THREAD

os.environ.update(ONE_THREAD)  # before NumPy loads
