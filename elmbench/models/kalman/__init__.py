"""A committee of random Kalman filters, weighted by their evidence, and one ridge on random neurons."""
