"""What annotations, decisions and removals change in a store."""
