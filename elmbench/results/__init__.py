"""All that knows the format of a results folder."""
