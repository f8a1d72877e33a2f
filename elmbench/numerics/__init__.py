"""Arrays in, arrays out: activations, hidden layers, least squares, the evidence, and compiled loops."""
