"""Finding the subject heading that a reviewer's words stand for."""

from kw2rdf.annotator import Annotator
from kw2rdf.errors import UsageError
from kw2rdf.rdf.local import base_of, local_concept
from kw2rdf.readers.fields import one_line
from kw2rdf.stores.index import AnnotatedPaper, Phrase, SubjectHeading


class Headings:
    def __init__(self, annotator: Annotator) -> None:
        self._annotator = annotator

    def find(self, paper: AnnotatedPaper, subject: str, *, as_keyword: bool = False) -> SubjectHeading:
        """The paper's heading with this IRI or label, else the vocabulary's concept, else a keyword."""
        if not as_keyword and (exact := paper.heading(subject)):
            return exact
        subject = one_line(subject)
        if as_keyword:
            return self.keyword(paper, subject)
        if found := paper.heading(subject) or paper.labelled(subject):
            return found
        match self._annotator.vocabulary.find(subject):
            case [concept]:
                return paper.heading(concept.iri) or SubjectHeading(concept)
            case [_, *_] as concepts:
                if len(own := [heading for one in concepts if (heading := paper.heading(one.iri))]) == 1:
                    return own[0]
                senses = ", ".join(concept.iri for concept in concepts)
                raise UsageError(f"{subject!r} is a label of several concepts; choose one of {senses}")
        if "://" in subject or subject.startswith("urn:"):
            raise UsageError(f"{subject} is not in the vocabulary; give the right one with `vocabulary`")
        return self.keyword(paper, subject)

    def keyword(self, paper: AnnotatedPaper, text: str, language: str = "") -> SubjectHeading:
        """The paper's keyword in any spelling, or a new one, which is by default in the paper's language."""
        if not any(map(str.isalnum, text)):
            raise UsageError(f"{text!r} has no letter or digit; give a concept or a keyword")
        if (found := paper.labelled(text)) and not found.is_controlled:
            return found
        language = language or paper.language or self._annotator.model.language
        bases = (base for heading in paper.headings if (base := base_of(heading.key)))
        concept = local_concept(text, language, next(bases, self._annotator.settings.base))
        return paper.heading(concept.iri) or SubjectHeading(concept, (Phrase(text, language),))
