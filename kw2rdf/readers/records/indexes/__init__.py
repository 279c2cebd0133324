"""The formats of bibliographic databases and DOI agencies."""
