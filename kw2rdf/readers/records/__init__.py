"""Readers of files that hold many bibliographic records."""
