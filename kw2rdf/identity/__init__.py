"""Which records and files are one paper."""
