"""The formats of institutional repositories."""
