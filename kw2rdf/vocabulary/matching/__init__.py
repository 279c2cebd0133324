"""Finding the labels of one language in a text."""
