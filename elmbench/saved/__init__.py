"""A model that `fit` has made, and the file that keeps it."""
