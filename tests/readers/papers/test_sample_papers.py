"""Real papers. The expected values were read off their pages."""

import re

import pytest

from kw2rdf.readers import read
from kw2rdf.structure.passages import passages
from tests.helpers import SHARED, needs_shared

pytestmark = needs_shared
SAMPLES = SHARED / "samples"

# The title's words, the abstract's first and last word, the number of keywords, and the conclusion's number.
PDFS = {
    "acl-literature-graph": (8, "We", "www.semanticscholar.org.", 0, "6"),
    "acl-specter": (7, "Representation", "benchmark.", 0, "8"),
    "acm-imitation-learning": (8, "Imitation", "world.", 3, "5"),
    "acm-trace-links": (8, "Introduction", "approaches.", 6, "7"),
    "arxiv-bacterial-selection": (14, "Antimicrobial", "protocols.", 4, "4"),
    "iclr-test-time-adaptation": (9, "Test-time", "harmful.", 0, "5"),
    "ieee-conf-regal": (13, "Enterprise", "systems.", 8, "IX."),
    "ieee-journal-stock-prediction": (12, "Stock", "2%.", 8, "VII."),
    "journal-bmc-stimulation": (15, "Background:", "neurorehabilitation.", 6, "Conclusions"),
    "journal-peerj-service-patterns": (15, "Background:", "developers.", 8, "CONCLUSION"),
    "journal-sage-ai-reviews": (8, "Artificial", "research.", 7, "Concluding"),
    "lncs-answer-validation": (5, "This", "effectiveness.", 3, "5"),
    "lncs-fine-tuning": (9, "Adapting", "https://github.com/tsly123/SEA_PEFT", 5, "5"),
}


def read_alone(path):
    return next(read(data=path.read_bytes(), name=path.name))


def words(document):
    return set(re.findall(r"[a-z]{4,}", " ".join(part.text for part in passages(document)).lower()))


@pytest.mark.parametrize("name", PDFS)
def test_pdf(name):
    document = read_alone(SAMPLES / "pdf" / f"{name}.pdf")
    abstract = document.abstract.split()
    conclusion = next(section.heading for section in document.sections if section.role == "conclusion")
    found = (len(document.title.split()), abstract[0], abstract[-1], len(document.keywords), conclusion.split()[0])
    assert found == PDFS[name]
    assert document.authors
    assert document.sections[0].role == "introduction"
    assert "references" in {section.role for section in document.sections}
    if (tei := SAMPLES / "pdf" / f"{name}.tei.xml").exists():
        grobids = read_alone(tei)
        assert document.keywords == grobids.keywords
        assert len(words(document) & words(grobids)) > 0.8 * len(words(document) | words(grobids))


@pytest.mark.parametrize("folder", ["tei", "jats"])
def test_markup(folder):
    paths = [path for path in (SAMPLES / folder).iterdir() if "withdrawn" not in path.name]
    assert paths
    for path in paths:
        document = read_alone(path)
        assert document.authors or not document.title, path
        assert {"conclusion", "references"} <= {section.role for section in document.sections}, path
