"""Learning from reviewers' decisions."""
