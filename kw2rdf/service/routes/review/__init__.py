"""The pages and calls with which a team reviews."""
