"""Networks whose hidden layer is found by a search."""
