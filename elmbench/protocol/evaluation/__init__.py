"""Scoring predictions, measuring the inputs' importance, and choosing a point of a grid."""
