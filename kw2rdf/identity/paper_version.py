"""What a batch and its ledger know of a paper."""

from collections.abc import Sequence
from typing import NamedTuple


class PaperVersion(NamedTuple):
    """One version of one paper: enough to know it again, and to tell it from another, without reading it."""

    iri: str
    digest: str  # of its content, the model, the vocabularies and the settings
    identifiers: Sequence[str]  # its own IRI and those of its public identifiers, in order of precedence
    extent: int  # 0 for a title, 1 for an abstract, 2 for a full text
    title: str
    author: str  # the first
    source: str  # the file or URL
    file: str = ""  # the key of a one-paper file's bytes

    @property
    def names(self) -> set[str]:
        return {self.iri, *self.identifiers, self.file} - {""}
