"""Tables of a run's results, and their formats."""
