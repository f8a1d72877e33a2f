"""Data sets: cards, downloads, readers and encoding. Kept light, because workers import it."""
