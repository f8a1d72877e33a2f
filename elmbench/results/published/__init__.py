"""A paper's table, as data beside a run. Nothing that computes our values imports this package."""
