"""The concepts that documents may be about. Each kind of reason is a `Source`, and `Candidates` gathers them."""

from kw2rdf.concepts.candidates.gathering import Candidates

__all__ = ["Candidates"]
