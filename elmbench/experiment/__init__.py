"""From a config to a plan of tasks, and from a data set to scaled splits."""
