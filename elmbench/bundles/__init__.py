"""Repeating a study: one file that holds all of it, and computing it afresh to compare."""
