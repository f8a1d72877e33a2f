"""`elmbench pack`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from elmbench.cli.options import Debug


def pack(run: Annotated[Path, Argument(help="A results folder.")], debug: Debug = False) -> None:
    """Compress a results folder's records.

    It is safe to repeat, and later runs can still add to the folder.

    Example: elmbench pack results/quickstart
    """
    from elmbench.results.folder import PACKING, check_results_folder
    from elmbench.results.run import one_run
    from elmbench.results.store import open_store

    folder = one_run(run).path
    check_results_folder(folder, PACKING)
    with open_store(folder) as store:
        store.pack()
