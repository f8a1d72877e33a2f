"""From records to tables, verdicts, statistics, figures and the HTML report."""
