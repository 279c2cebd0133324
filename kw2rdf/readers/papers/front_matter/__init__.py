"""What a paper's first pages say about it: title, authors, abstracts, keywords and identifiers."""
