"""What `elmbench compare` prints."""

import logging

import pandas as pd

from elmbench.errors import ResultsError
from elmbench.report.compare.comparison import Comparison
from elmbench.report.compare.display import comparison_tables, conclusion_tables
from elmbench.report.compare.findings import power_notes
from elmbench.report.compare.summary import summary_table
from elmbench.report.compare.typed import TypedTable
from elmbench.report.tables.escape import csv_text
from elmbench.report.tables.quotes import no_quotes_reason, quoted_criteria, quotes
from elmbench.report.tables.render import for_printing

logger = logging.getLogger(__name__)


def full_text(comparison: Comparison, output_format: str, everything: bool = True) -> str:
    if output_format != "csv":
        return for_printing(
            (comparison_tables if everything else conclusion_tables)(comparison), output_format
        )
    for caution in comparison.cautions:
        logger.warning("%s", caution)
    return csv_text(comparison.pairs)


def summary_text(comparison: Comparison, output_format: str, reported: bool | None, label: str | None) -> str:
    """`reported` is None to quote the published rows only if the comparison's criterion suits them."""
    run, criterion, quoting = comparison.run, comparison.criterion, reported is not False
    if not comparison.standings:
        raise ResultsError(
            f"{run.path}: no cell here has its {criterion.metric.label}. `elmbench table` says why."
        )
    if output_format == "csv":
        notes = dict.fromkeys(n for one in comparison.standings for n in power_notes(one) + one.dataset_notes)
        for note in [*comparison.left_out_notes, *notes]:
            logger.warning("%s", note)
        return csv_text(pd.concat([one.frame() for one in comparison.standings]))
    if quoting and (reported or quotes(run)) and not quoted_criteria(run, criterion.layout_keys()):
        logger.warning("%s", no_quotes_reason(run))
    tables = [summary_table(one, comparison.cells, quoting, label) for one in comparison.standings]
    return for_printing(tables, output_format)


def typed_text(
    typed: TypedTable, output_format: str, everything: bool, summary: bool, label: str | None
) -> str:
    if output_format == "csv":
        for note in power_notes(typed):
            logger.warning("%s", note)
        return csv_text(typed.frame() if summary else typed.all_pairs)
    return for_printing([typed.summary(label)] if summary else typed.tables(everything), output_format)
