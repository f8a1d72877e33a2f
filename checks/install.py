"""Install from a wheel and from a git URL, each into a new environment, and run quickstart elsewhere."""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def check(requirement: str, scratch: Path) -> None:
    venv.create(scratch / "venv", with_pip=True)
    programs, empty = scratch / "venv" / "bin", scratch / "empty"
    empty.mkdir()
    subprocess.run([programs / "python", "-m", "pip", "install", "--quiet", requirement], check=True)
    environment = os.environ | {"ELMBENCH_OFFLINE": "1", "ELMBENCH_DATA_PATH": ""}
    for command in (["run", "quickstart"], ["report", "results", "--out", "report"]):
        subprocess.run([programs / "elmbench", *command], cwd=empty, env=environment, check=True)
    print(f"Works when installed from {requirement}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        subprocess.run([sys.executable, "-m", "build", "--outdir", scratch, ROOT], check=True)
        check(str(next(scratch.glob("*.whl"))), scratch / "wheel")
        check(f"git+{ROOT.as_uri()}", scratch / "git")


if __name__ == "__main__":
    main()
