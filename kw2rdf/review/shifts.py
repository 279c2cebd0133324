"""The subjects whose scores the reviewers have raised or lowered the most."""

from typing import NamedTuple

from kw2rdf.language import analyser_for
from kw2rdf.review.desk import Desk
from kw2rdf.stores.index import PaperFilter

_PAPERS_READ = 500


class Shift(NamedTuple):
    label: str
    accepted: int
    decided: int

    @property
    def margin(self) -> int:
        """How many more times it was accepted than rejected."""
        return 2 * self.accepted - self.decided


def shifts(desk: Desk, limit: int) -> tuple[list[Shift], list[Shift]]:
    """Those that rose and those that fell. A score is drawn towards the share of times that it was accepted."""
    corrector = desk.learner and desk.learner.corrector
    if not corrector:
        return [], []
    concepts = [(iri, desk.concept(iri)) for iri in corrector.concepts.counts]
    found = [Shift(concept.label, *corrector.concepts.counts[iri]) for iri, concept in concepts if concept]
    counts = corrector.keywords.counts
    found += [Shift(text, *counts[key]) for key, text in _keywords_by_stem(desk).items() if key in counts]
    found.sort(key=lambda shift: (-abs(shift.margin), shift.label))
    return [one for one in found if one.margin > 0][:limit], [one for one in found if one.margin < 0][:limit]


def _keywords_by_stem(desk: Desk) -> dict[str, str]:
    """Keywords are counted by their stems, which the latest reviewed papers turn back into words."""
    _, latest = desk.papers.papers(PaperFilter(state="begun"), "decided", 0, _PAPERS_READ)
    return {
        analyser_for(phrase.language).stem_key(phrase.text): phrase.text
        for paper in desk.papers.get([summary.iri for summary in latest])
        for heading in paper.headings
        if heading.decision and not heading.is_controlled
        for phrase in heading.phrases
    }
