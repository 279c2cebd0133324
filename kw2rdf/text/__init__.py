"""Normalising, tokens, stems, acronyms and the structure of a paper."""
