"""A package that adds a method and a reader to kw2rdf."""

from dataclasses import dataclass

from kw2rdf.annotation import Keyword
from kw2rdf.document import Document
from kw2rdf.support.archive import State


def read_cards(source, options):
    """One card a line: an id, a title and keywords, divided by bars."""
    for line in source.text(options.encoding).splitlines():
        name, title, *keywords = line.split("|")
        yield Document(id=name, title=title, keywords=tuple(keywords))


@dataclass
class LongestWords:
    """A title's words, if they are as long as the shortest keyword that it was trained on."""

    name = "longest"
    threshold = 0.5

    shortest: int

    @classmethod
    def train(cls, documents, settings, progress):
        return cls(min(len(keyword) for document in documents for keyword in document.keywords))

    def select(self, batch, *, limit, threshold, evidence):
        ranked = (sorted(document.title.split(), key=len, reverse=True) for document in batch.documents)
        found = ([Keyword(word, 0.9) for word in words if len(word) >= self.shortest] for words in ranked)
        return [[keyword for keyword in keywords if keyword.score >= threshold][:limit] for keywords in found]

    def state(self):
        return State({"shortest": self.shortest})

    @classmethod
    def from_state(cls, state):
        return cls(state.settings["shortest"])
