"""Readers of files that hold one paper."""
