"""What `elmbench compare` prints."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from elmbench.errors import ResultsError
from elmbench.report.compare.comparison import compare_pairs
from elmbench.report.compare.contest import Contest
from elmbench.report.compare.display import comparison_tables
from elmbench.report.compare.findings import power_notes
from elmbench.report.compare.standings import standings_frame
from elmbench.report.compare.summary import summary_table
from elmbench.report.criterion import Criterion, criterion_of
from elmbench.report.tables.escape import csv_text
from elmbench.report.tables.quotes import criterion_for_quotes, no_quotes_reason, quoted_criteria, quotes
from elmbench.report.tables.render import render
from elmbench.results.run import Run

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ComparisonRequest:
    run: Run
    asked: Mapping[str, Any]
    """Those of `metric`, `stat`, `units` and `digits` that the user gave."""
    baseline: str | None = None
    datasets: Collection[str] = ()
    models: Collection[str] = ()

    def _contest(self, criterion: Criterion) -> Contest:
        return Contest.of(self.run, criterion, self.baseline, self.datasets, self.models)

    def in_full(self, output_format: str) -> str:
        comparison = compare_pairs(self._contest(criterion_of(self.run, **self.asked)))
        if output_format != "csv":
            return render(comparison_tables(comparison), output_format)
        for caution in comparison.cautions:
            logger.warning("%s", caution)
        return csv_text(comparison.pairs)

    def summary(self, output_format: str, reported: bool | None = None, label: str | None = None) -> str:
        """`reported` is None to quote the published rows only if the usual metric and statistic suit them."""
        run, quoting = self.run, reported is not False
        criterion = (
            criterion_for_quotes(run, self.asked, bool(reported))
            if quoting
            else criterion_of(run, **self.asked)
        )
        contest = self._contest(criterion)
        if not contest.standings:
            raise ResultsError(
                f"{run.path}: no cell here has its {criterion.metric.label}. `elmbench table` says why."
            )
        if output_format == "csv":
            for note in dict.fromkeys(note for one in contest.standings for note in power_notes(one)):
                logger.warning("%s", note)
            return csv_text(standings_frame(contest.standings))
        if quoting and (reported or quotes(run)) and not quoted_criteria(run, criterion.layout_keys()):
            logger.warning("%s", no_quotes_reason(run))
        return render(
            [summary_table(one, contest.wanted, quoting, label) for one in contest.standings], output_format
        )
