"""Looking up the abstract or full text that a bare record lacks."""
