"""One reader for each file format. Each turns a file's bytes into a `RawTable`."""
