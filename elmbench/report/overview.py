"""The short tables that open and close a report: each run's extent, its best cells, and its provenance."""

from typing import Any

from elmbench.data.wording import counted
from elmbench.report.criterion import Criterion
from elmbench.report.filters import by_problem, with_scores
from elmbench.report.tables.captions import usual_repetitions
from elmbench.report.tables.marks import marked_name
from elmbench.report.tables.table import TEST_NOTE, Entry, Table, number
from elmbench.results.columns import option_text
from elmbench.results.run import Run


def extent(run: Run) -> str:
    sizes = {
        "data set": len(run.manifest.datasets),
        "model": len({cell.model for cell in run.cells}),
        "cell": len(run.cells),
        "repetition": usual_repetitions(run),
    }
    lacking = {
        "failed": sum(len(cell.tasks) - cell.fits for cell in run.cells),
        "not run yet": sum(cell.repetitions - len(cell.tasks) for cell in run.cells),
    }
    gaps = [f"{counted(count, 'fit')} {state}" for state, count in lacking.items() if count]
    return f"{', '.join(counted(n, noun) for noun, n in sizes.items())}; {', '.join(gaps) or 'complete'}."


def leaders_table(run: Run, criterion: Criterion) -> Table:
    """A model that looked at the test set leads only where there is no other."""
    header = ["Data set", "Best cell", f"{criterion.stat.title()} {criterion.metric.label}"]
    table = Table("The best cell on each data set", header, [], 2)
    for cells in by_problem(with_scores(run.cells, criterion.column)).values():
        best = min(cells, key=lambda cell: (cell.looks_at_test, criterion.loss(cell)))
        texts = best.shown_problem(), marked_name(best), number(criterion.value(best), 4)
        table.rows.append(list(map(Entry, texts)))
        if best.looks_at_test:
            table.notes = [TEST_NOTE]
    if not table.notes and any(cell.looks_at_test for cell in run.cells):
        table.notes = ["Models that look at the test set are passed over."]
    table.notes.append("Picking the best of a grid by its test error flatters it.")
    return table


def _settings(values: dict[str, object]) -> str:
    return "; ".join(f"{name}: {option_text(value)}" for name, value in values.items())


def provenance_tables(run: Run) -> list[Table]:
    manifest = run.manifest
    facts = [("Seed", str(manifest.seed)), ("Protocol", _settings(manifest.config["protocol"]))]
    for environment in manifest.environments:
        flat: dict[str, Any] = {
            name: ", ".join(v) if isinstance(v, list) else v for name, v in environment.items()
        }
        facts.append(("Computed with", _settings(flat.pop("libraries", {}) | flat)))
    data = [
        [
            info.name,
            info.credit or "–",
            info.fingerprint or "not read",
            str(info.rows or "–"),
            str(info.inputs or "–"),
        ]
        for info in manifest.datasets
    ]
    header = ["Data set", "Credit", "Fingerprint", "Rows", "Inputs"]
    return [
        Table("Setting and software", ["Item", "Value"], [list(map(Entry, fact)) for fact in facts], 2),
        Table("Data", header, [list(map(Entry, row)) for row in data], 3),
    ]
