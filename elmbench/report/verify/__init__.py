"""Our values beside the published ones. Nothing that computes ours imports this package."""
