"""Learning concepts from a library's own indexed records.

The constants in this package were chosen on held-out records of the train parts of the concept corpora.
"""
