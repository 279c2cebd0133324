"""Scoring results against the documents' own keywords and concepts."""

from kw2rdf.evaluation.matching import score_concepts, score_keywords
from kw2rdf.evaluation.scores import Estimate, Scores

__all__ = ["Estimate", "Scores", "score_concepts", "score_keywords"]
