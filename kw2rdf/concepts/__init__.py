"""Mapping papers onto the concepts of a vocabulary."""
