"""What a reviewer asks for, and what comes of it."""

from dataclasses import dataclass

from kw2rdf.errors import Kw2rdfError
from kw2rdf.stores.history import Change
from kw2rdf.stores.index import AnnotatedPaper, Verdict


class NotInStoreError(Kw2rdfError):
    """A paper or a decision that was asked for does not exist."""


class StaleError(Kw2rdfError):
    """Someone has changed a subject since the reviewer saw it."""


@dataclass(frozen=True, slots=True)
class DecisionRequest:
    """What a reviewer says of a concept, given by IRI or label, or of a keyword."""

    paper: str
    subject: str
    verdict: Verdict | None  # None withdraws the decision
    reviewer: str = ""
    seen: str | None = None  # the time of the decision that the reviewer saw, or "" for none; None checks nothing
    as_keyword: bool = False  # even if it is a concept's label


@dataclass(frozen=True, slots=True)
class DecisionResult:
    paper: AnnotatedPaper | None  # as it now stands
    change: Change | None = None
    error: Kw2rdfError | None = None

    def checked(self) -> AnnotatedPaper:
        if self.error:
            raise self.error
        assert self.paper
        return self.paper
