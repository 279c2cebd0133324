"""What an embedded store and a SPARQL server do differently."""
