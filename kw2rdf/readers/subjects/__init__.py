"""Telling apart what stands in a subject field: keywords, headings, class marks and placeholders."""
