"""MARC 21: one record type, a module for each syntax, and what a bibliographic record says."""
