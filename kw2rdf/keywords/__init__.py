"""Keyword selection: the methods and the model file."""
