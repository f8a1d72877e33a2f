"""Gaussian processes for numbers and classes. They know nothing of the stacked committee."""
