"""The structure of a paper: its headings, sections, keyword lines and page furniture."""
