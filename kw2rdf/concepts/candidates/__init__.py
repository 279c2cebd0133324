"""The concepts that documents may be about: a `CandidateSource` for each kind of reason, and their gathering."""
