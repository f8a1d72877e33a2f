"""The work of `forecast`: it continues a series, and backtests the forecast on the series' past."""
