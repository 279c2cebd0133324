"""The formats of reference managers and of "export citation" buttons."""
