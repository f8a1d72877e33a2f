"""An earlier release's code, to race against. It needs a git checkout with its history."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def checked_out(commit: str) -> Iterator[Path]:
    """Yield a folder in which `python -m elmbench` runs that commit's code."""
    command = ["git", "archive", commit, "elmbench", "configs", "datasets"]
    source = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, check=True)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x"], cwd=folder, input=source.stdout, check=True)
        yield Path(folder)
