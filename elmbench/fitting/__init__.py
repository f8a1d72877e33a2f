"""The work of `fit`: it fits one model to a whole table, and judges it on rows that it has not seen."""
