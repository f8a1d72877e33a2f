"""Networks combined by a rule."""
