"""Which papers a store has, and the identifiers that each is known by."""
