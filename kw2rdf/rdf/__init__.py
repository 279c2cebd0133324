"""Annotations as RDF."""
