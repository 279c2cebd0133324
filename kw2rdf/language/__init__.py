"""What differs from one language to the next, and texts as tokens."""
