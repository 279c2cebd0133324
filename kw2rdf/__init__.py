"""Subject metadata for digital libraries."""

__version__ = "0.1.0"
