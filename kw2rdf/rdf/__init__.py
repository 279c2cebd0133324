"""Annotations as RDF, and in the other output formats."""
