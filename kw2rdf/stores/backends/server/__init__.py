"""Speaking to a SPARQL server, and what is kept for one."""
