"""The table files that `run` leaves beside the records."""

import pandas as pd

from elmbench.report.tables.escape import csv_text
from elmbench.report.tables.layouts import dataset_rows, run_tables
from elmbench.report.tables.render import render
from elmbench.results.frames import summary_frame
from elmbench.results.run import Run


def table_files(run: Run) -> dict[str, str]:
    tables = run_tables(run)
    return {
        "tables.txt": render(tables, "text"),
        "tables.md": render(tables, "markdown"),
        "tables.tex": render(tables, "latex"),
        "tables.csv": csv_text(summary_frame({".": run})),
        "datasets.csv": csv_text(pd.DataFrame(dataset_rows(run), dtype=object)),
    }
