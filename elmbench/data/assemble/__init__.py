"""Turning a table that has been read into a data set, or into rows to predict."""
