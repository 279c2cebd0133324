"""The search index: what the triples say about each paper and concept, in SQLite. It can always be made again."""

from kw2rdf.stores.index.browsing import Index as Index
from kw2rdf.stores.index.browsing import PaperFilter as PaperFilter
from kw2rdf.stores.index.entries import PaperSummary as PaperSummary
from kw2rdf.stores.index.papers import AnnotatedPaper as AnnotatedPaper
from kw2rdf.stores.index.papers import Phrase as Phrase
from kw2rdf.stores.index.papers import SubjectHeading as SubjectHeading
from kw2rdf.stores.index.papers import Verdict as Verdict
