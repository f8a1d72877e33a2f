"""Paired tests and ranks for the models of any run."""
