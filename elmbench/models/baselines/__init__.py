"""Standard models from scikit-learn, to set beside the networks."""
