"""What went wrong in a run, on standard error."""

import logging
from collections import Counter
from itertools import chain

from elmbench.data.wording import counted, listed
from elmbench.results.records import Records
from elmbench.runner.plan import Plan

logger = logging.getLogger(__name__)
MOST_SHOWN = 20


def report_troubles(plan: Plan, records: Records) -> int:
    """Log the plan's failures, solvers' warnings and unavailable data sets. Returns how many failed."""
    failures, unconverged = Counter[tuple[str, str, str]](), Counter[tuple[str, str, str]]()
    guarded: dict[str, dict[str, None]] = {}
    for cell in chain.from_iterable(plan.distinct_cells()):
        for entry in filter(None, (records.entry(cell.key, number) for number in cell.repetitions)):
            if "error" in entry:
                failures[cell.label, cell.dataset, entry["error"]] += 1
            if "warning" in entry:
                unconverged[cell.label, cell.dataset, entry["warning"]] += 1
            if "row_by_row" in entry:
                guarded.setdefault(cell.label, {})[cell.dataset] = None
            for metric in plan.experiment.metrics:
                if error := entry.get("metric_errors", {}).get(metric.key):
                    failures[f"the metric {metric.name}", cell.dataset, error] += 1
    for label, datasets in guarded.items():
        logger.warning(
            "%s on %s: its predictions would depend on later rows, so it is asked about each row with the "
            "earlier ones alone",
            label,
            listed(datasets, 5),
        )
    for (label, dataset, warning), count in unconverged.most_common(MOST_SHOWN):
        logger.warning("%s did not converge on %s in %s: %s", label, dataset, counted(count, "fit"), warning)
    for (label, dataset, error), count in failures.most_common(MOST_SHOWN):
        logger.error("%s failed on %s in %s: %s", label, dataset, counted(count, "fit"), error)
    if failures:
        logger.error(
            "%d failed in all; the same command tries them again, and --jobs 1 --debug gives a traceback",
            failures.total(),
        )
    if plan.unavailable:
        logger.error("not run, for want of data (see above): %s", ", ".join(plan.unavailable))
    return failures.total()
