"""Reading the two CSV dialects of the Computer Science Ontology."""

import csv
import re
from collections.abc import Iterator
from functools import cache
from urllib.parse import quote

from kw2rdf.vocabulary.formats.schemas import CSO, CSO_TOPICS, RDF, RDFS
from kw2rdf.vocabulary.formats.statements import Statement, list_concepts
from kw2rdf.vocabulary.listing import FormatError, Listing

# The CSO Classifier's dialect has labels in place of IRIs: "computer science";klink:broaderGeneric;"internet"
_CLASSIFIER_ROW = re.compile(r'.*;"?(?:klink:\w+|rdf:type|rdfs:label)"?;')
_CLASSIFIER_LINKS = {
    "klink:broaderGeneric": CSO + "superTopicOf",
    "klink:contributesTo": CSO + "contributesTo",
    "klink:primaryLabel": CSO + "preferentialEquivalent",
}
# The official one is N-Triples between quotes and commas. Its rows with a literal are not valid CSV.
_OFFICIAL_ROW = re.compile(r'"?<([^>]+)>"?,"?<([^>]+)>"?,(?:"?<([^>]+)>"?|"*(.*?)"*(?:@([\w-]+))?(?: \.)?"?)\s*$')


def is_cso_table(text: str) -> bool:
    first_line = text[:2000].lstrip().partition("\n")[0]
    return bool(_CLASSIFIER_ROW.match(first_line) or _OFFICIAL_ROW.match(first_line))


def read_cso_table(text: str) -> Listing:
    lines = text.split("\n")
    official = _OFFICIAL_ROW.match(next(filter(str.strip, lines)))
    return list_concepts(_official_statements(lines) if official else _classifier_statements(lines))


def _official_statements(lines: list[str]) -> Iterator[Statement]:
    for number, line in enumerate(lines, 1):
        if row := _OFFICIAL_ROW.match(line):
            subject, predicate, resource, text, language = row.groups("")
            yield (subject, predicate, resource, None) if resource else (subject, predicate, text, language)
        elif line.strip():
            raise FormatError(f"line {number} is not a subject, a predicate and an object, as CSO's rows are")


def _classifier_statements(lines: list[str]) -> Iterator[Statement]:
    topic = cache(lambda label: CSO_TOPICS + quote(label.replace(" ", "_"), safe=""))
    rows = csv.reader(lines, delimiter=";")
    for row in filter(any, rows):
        if len(row) != 3:
            raise FormatError(f"line {rows.line_num} is not a topic, a relation and a topic, as CSO's rows are")
        subject, relation, target = row
        yield topic(subject), RDF + "type", CSO + "Topic", None
        if relation == "rdfs:label":
            yield topic(subject), RDFS + "label", target, "en"
        elif relation in _CLASSIFIER_LINKS:
            yield topic(target), RDF + "type", CSO + "Topic", None
            yield topic(subject), _CLASSIFIER_LINKS[relation], topic(target), None
