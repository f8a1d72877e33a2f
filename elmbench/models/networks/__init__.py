"""Single networks with a random hidden layer."""
