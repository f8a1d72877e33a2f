"""`elmbench bundle` and `elmbench rerun`."""

import logging
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from elmbench.cli.options import Debug, Force, Jobs

logger = logging.getLogger(__name__)
TOLERANCE = 1e-6

ConfigFolder = Annotated[
    Path | None, Option(metavar="DIR", help="Where the config was, if the results folder cannot tell.")
]


def bundle(
    run: Annotated[Path, Argument(help="A results folder.")],
    out: Annotated[Path | None, Option(metavar="FILE.zip", help="Default: NAME.zip.")] = None,
    config_folder: ConfigFolder = None,
    debug: Debug = False,
    force: Force = False,
) -> None:
    """Put a study's records, config, code and data into a zip file.

    Example: elmbench bundle results/quickstart --out study.zip
    """
    from elmbench.bundles.packing import write_bundle
    from elmbench.data.wording import listed

    written, files = write_bundle(run, out, config_folder, force)
    if files:
        logger.info(
            "Of your files it holds %s, and of a table only the columns that the study reads.",
            listed(files, 30),
        )
    print(written)


def rerun(
    path: Annotated[Path, Argument(help="A results folder or a bundle.")],
    repetitions: Annotated[int | None, Option(metavar="N", help="Compute only the first N.")] = None,
    jobs: Jobs = None,
    tolerance: Annotated[
        float, Option(metavar="SHARE", help="The largest relative difference that still agrees.")
    ] = TOLERANCE,
    out: Annotated[Path | None, Option(metavar="DIR", help="Keep the new records in this folder.")] = None,
    config_folder: ConfigFolder = None,
    debug: Debug = False,
    force: Force = False,
) -> None:
    """Compute a study afresh, and say whether its numbers agree.

    This runs any code that the study holds.

    Example: elmbench rerun study.zip --repetitions 3
    """
    from elmbench.bundles import rerun as reruns
    from elmbench.runner.coordinator import RunOptions

    options = RunOptions(jobs=jobs, debug=debug, force=force)
    done = reruns.rerun(path, options, tolerance, repetitions, out, config_folder)
    print(done.text)
    raise typer.Exit(0 if done.agrees else 1)
