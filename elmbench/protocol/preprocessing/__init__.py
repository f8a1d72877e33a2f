"""Turning a data set's values into the numbers that a model sees."""
