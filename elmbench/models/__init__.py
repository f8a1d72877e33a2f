"""The methods. They take arrays and random streams, and know nothing of files or configs."""
