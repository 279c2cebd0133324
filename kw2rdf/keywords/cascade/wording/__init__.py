"""From scored phrases to the keywords that a reader sees."""
