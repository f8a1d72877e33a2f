"""What every model is put through alike: splits, scenarios, preprocessing, selection and metrics."""
