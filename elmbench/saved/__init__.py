"""`fit` and `predict`: a cell's path stopped at the fitted model, and the file that keeps it."""
