"""`elmbench pack`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from elmbench.cli.options import Debug


def pack(run: Annotated[Path, Argument(help="A results folder.")], debug: Debug = False) -> None:
    """Gzip a folder's records. It is safe to repeat, and later runs can still add to the folder."""
    from elmbench.results.run import one_run
    from elmbench.results.store import open_store

    with open_store(one_run(run).path) as store:
        store.pack()
