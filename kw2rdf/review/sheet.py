from kw2rdf.review.papers import AnnotatedPaper as Sheet
from kw2rdf.review.papers import SubjectHeading

__all__ = ["Sheet", "SubjectHeading"]
