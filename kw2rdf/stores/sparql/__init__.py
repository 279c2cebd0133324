"""The text of queries, and their answers."""
