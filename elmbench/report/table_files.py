"""The table files that `run` leaves beside the records."""

import pandas as pd

from elmbench.report.escape import csv_text
from elmbench.report.export import summary_frame
from elmbench.report.render import render
from elmbench.report.results import Run
from elmbench.report.tables import dataset_rows, run_tables

TEXT_TABLES = "tables.txt"


def table_files(run: Run) -> dict[str, str]:
    tables = run_tables(run)
    return {
        TEXT_TABLES: render(tables, "text"),
        "tables.md": render(tables, "markdown"),
        "tables.tex": render(tables, "latex"),
        "tables.csv": csv_text(summary_frame({".": run})),
        "datasets.csv": csv_text(pd.DataFrame(dataset_rows(run), dtype=object)),
    }
