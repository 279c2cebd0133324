"""The concepts that a record's class marks name by their notations."""

from collections.abc import Iterator, Sequence

from kw2rdf.document import ClassMark, Document
from kw2rdf.vocabulary.thesaurus import Thesaurus


def classified(documents: Sequence[Document], thesaurus: Thesaurus) -> Iterator[tuple[int, int]]:
    """(position of the document, concept) for each class mark that is the notation of exactly one concept."""
    for position, document in enumerate(documents):
        for mark in document.class_marks:
            found = thesaurus.by_notation(mark.notation)
            if len(found) == 1 and thesaurus.is_subject[found[0]] and not _is_coincidence(mark, thesaurus):
                yield position, found[0]


def _is_coincidence(mark: ClassMark, thesaurus: Thesaurus) -> bool:
    """Dewey's 330 is not the 330th concept of a thesaurus that merely counts them, unless that names the scheme."""
    if not mark.notation.isdigit() or not thesaurus.statistics["has_running_numbers"]:
        return False
    return not mark.scheme or mark.scheme.lower() not in f"{thesaurus.scheme} {thesaurus.title}".lower()
