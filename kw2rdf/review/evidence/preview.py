"""A paper that is not in a store, in the form in which pages show those that are."""

from dataclasses import replace

from kw2rdf.annotation import Annotation
from kw2rdf.stores.index import AnnotatedPaper, Phrase, SubjectHeading
from kw2rdf.stores.index.papers import best_first


def paper_of(annotation: Annotation) -> AnnotatedPaper:
    headings = {subject.iri: SubjectHeading(subject.concept, score=subject.score) for subject in annotation.concepts}
    for keyword in annotation.keywords:
        phrase = Phrase(
            keyword.text,
            keyword.language or annotation.language,
            keyword.score,
            keyword.source == "author",
            keyword.variants,
        )
        if named := headings.get(keyword.concept):
            headings[keyword.concept] = replace(named, phrases=(*named.phrases, phrase))
        else:
            headings[keyword.text] = SubjectHeading(None, (phrase,), keyword.score)
    record = annotation.document
    return AnnotatedPaper(
        annotation.iri,
        record.title,
        best_first(headings.values()),
        record.authors,
        record.year,
        record.venue,
        language=annotation.language,
    )
