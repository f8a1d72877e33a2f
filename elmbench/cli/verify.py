"""`elmbench verify`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from elmbench.cli.options import All, Debug, Format, FormatName
from elmbench.errors import ResultsError

logger = logging.getLogger(__name__)


def verify(
    path: Annotated[Path, Argument(help="A results folder, or a folder of them.")],
    output_format: Format = FormatName.text,
    everything: All = False,
    debug: Debug = False,
    published: Annotated[
        str | None, Option(metavar="FILE", help="A paper's table, in place of the one that the run has.")
    ] = None,
) -> None:
    """Say which of a paper's published values a run reproduces.

    Example: elmbench verify results/reference/bayes_committee
    """
    from elmbench.report.tables.escape import csv_text
    from elmbench.report.tables.render import for_printing
    from elmbench.report.verify.display import conclusion_table, verification_tables
    from elmbench.report.verify.verification import all_verdicts, verify_runs
    from elmbench.results.published.checks import table_path
    from elmbench.results.published.kept import edited_original
    from elmbench.results.run import named_runs

    runs = named_runs(path)
    for edited in () if published else filter(None, map(edited_original, runs.values())):
        logger.warning(
            "%s has changed, and these verdicts are on the run's copy. Run its config again.", edited
        )
    verifications = verify_runs(runs, table_path(published, Path()) if published else None)
    if not verifications:
        raise ResultsError(
            f"{path}: no run here has a published table for its data sets, or is the experiment of either "
            "paper that is known by its cells, bayes_committee and anhna. Give a table with --published FILE."
        )
    if output_format != "csv":
        tables = verification_tables(verifications) if everything else [conclusion_table(verifications)]
        print(for_printing(tables, output_format), end="")
        return
    for one in verifications:
        for caution in one.cautions if one.verdicts is not None else ():
            logger.warning("%s: %s", one.title, caution)
    print(csv_text(all_verdicts(verifications)), end="")
