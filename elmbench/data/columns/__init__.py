"""Reading a column's cells as numbers, dates or labels."""
