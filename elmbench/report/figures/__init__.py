"""Figures for print. Each module yields the charts that its runs have the records for."""
