"""An indexer's headings, without their subdivisions and MeSH's stars and qualifiers."""

import re
from functools import lru_cache

from kw2rdf.document import Heading

_MESH_QUALIFIERS = (
    "abnormalities|administration (?:&|and) dosage|adverse effects|agonists|analogs (?:&|and) derivatives|analysis|"
    "anatomy (?:&|and) histology|antagonists (?:&|and) inhibitors|biosynthesis|blood|blood supply|cerebrospinal fluid|"
    "chemical synthesis|chemically induced|chemistry|classification|complications|congenital|cytology|deficiency|"
    "diagnosis|diagnostic imaging|diet therapy|drug effects|drug therapy|economics|education|embryology|enzymology|"
    "epidemiology|ethics|ethnology|etiology|genetics|growth (?:&|and) development|history|immunology|injuries|"
    "innervation|instrumentation|isolation (?:&|and) purification|legislation (?:&|and) jurisprudence|metabolism|"
    "methods|microbiology|mortality|nursing|organization (?:&|and) administration|parasitology|pathogenicity|"
    "pathology|pharmacokinetics|pharmacology|physiology|physiopathology|poisoning|prevention (?:&|and) control|"
    "psychology|radiation effects|radiography|radiotherapy|rehabilitation|secondary|secretion|standards|"
    "statistics (?:&|and) numerical data|supply (?:&|and) distribution|surgery|therapeutic use|therapy|toxicity|"
    "transmission|transplantation|trends|ultrasonography|ultrastructure|urine|veterinary|virology"
)
_QUALIFIER = rf"\*?(?:{_MESH_QUALIFIERS})\*?"
# PubMed writes "Acne/*therapy", Cochrane "Acne [*therapy]", and Ovid "exp *Acne/th [Therapy]".
_QUALIFIED = (  # compiled at first use, which takes milliseconds
    rf"(?:exp )?\*?([A-Z\d].*?)(?:/\*.*|(?:/{_QUALIFIER})+| \[{_QUALIFIER}(?:, {_QUALIFIER})*\]"
    r"|(?<=[a-z)])/(?:[a-z]{2}(?:, [a-z]{2})* \[.*)?)"
)
_MAJOR_TOPIC = re.compile(r"^\*(?=\w)|(?<=[a-z]{3})\*$")  # but not "A*" or "*-algebra"
_LONGEST_HEADING = 400
# How records write the numbers of public authorities, each with the start of its IRI.
_AUTHORITIES = {
    r"\(DE-588\)([\dX-]+)": "https://d-nb.info/gnd/",
    r"\(DLC\)(s[hp]\d+)": "http://id.loc.gov/authorities/subjects/",
    r"\(DLC\)(n[a-z]?\d+)": "http://id.loc.gov/authorities/names/",
    r"(?:\(DNLM\)|https?://id\.nlm\.nih\.gov/mesh/(?:\d{4}/)?)(D\d+)(?:Q\d+)?": "http://id.nlm.nih.gov/mesh/",
    r"(?:\(OCoLC\))?fst0*(\d+)": "http://id.worldcat.org/fast/",
}


def without_qualifiers(term: str) -> str:
    """A heading from a medical database without the star of a major topic, and without its qualifiers."""
    if ("/" in term or "[" in term) and len(term) < _LONGEST_HEADING and (qualified := re.fullmatch(_QUALIFIED, term)):
        term = qualified[1]
    return _MAJOR_TOPIC.sub("", term) if "*" in term else term


@lru_cache(maxsize=1 << 14)  # a catalogue repeats its headings
def heading(label: str, identifier: str = "", scheme: str = "", language: str = "") -> Heading:
    """An indexer's heading, without its subdivisions and qualifiers."""
    return Heading(without_qualifiers(label.partition("--")[0].rstrip()), identifier, scheme, language)


def authority_iri(number: str) -> str:
    """The IRI for a number such as "(OCoLC)fst00829687", or "". A MeSH qualifier is left out."""
    number = number.replace(" ", "")
    matches = ((re.fullmatch(pattern, number), start) for pattern, start in _AUTHORITIES.items())
    return next((start + match[1] for match, start in matches if match), "")


def are_headings(terms: tuple[str, ...]) -> bool:
    """Whether stars or qualifiers show a list to be an indexer's. One "Efficacy/toxicity" may be an author's."""
    marked = [term for term in terms if without_qualifiers(term) != term]
    return len(marked) > 1 or any("*" in term for term in marked)
