"""The formats of library catalogues."""
