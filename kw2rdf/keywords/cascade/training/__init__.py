"""Building the keyword database and fitting the rankers, from nothing or on top of a trained cascade."""
