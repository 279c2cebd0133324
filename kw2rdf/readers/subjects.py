"""What is an author's keyword, and what only stands among them: class marks, placeholders and addresses."""

import re
from dataclasses import replace
from functools import lru_cache

from kw2rdf.document import ClassMark, Document, Heading

# What people, spreadsheets and programs write for "nothing". In lower case.
_PLACEHOLDERS = frozenset(
    "n/a|n.a|na|nan|none|null|nil|undefined|unknown|unspecified|not available|not applicable|not specified|not given|"
    "no keywords|no keyword|no keywords available|no subject|keyword|tbd|tba|todo|xxx|k.a|keine|keine angabe|aucun|"
    "ninguno|ninguna|no aplica|nenhum|n. a|k. a|sin palabras clave".split("|")
)
_SYMBOLS = frozenset({"Na"})  # sodium
# A template's "Keyword 1", a stray number, bare punctuation, and a spreadsheet's errors in any language.
_PLACEHOLDER_SHAPE = re.compile(r"(?i:key ?word ?\d+)|\d{1,2}|[\W_]+|#[¡¿]?[A-Z/0]+[!?]|(?i:#n/?[adv])|Err:\d{3}")

# The main classes and commonest subclasses of the Library of Congress, as EPrints words them.
_LCC_CAPTIONS = frozenset(
    "a general works|b philosophy (general)|b philosophy. psychology. religion|bf psychology|bl religion|"
    "cc archaeology|d history (general)|da great britain|g geography (general)|gb physical geography|gc oceanography|"
    "ge environmental sciences|gn anthropology|h social sciences|h social sciences (general)|ha statistics|"
    "hb economic theory|hc economic history and conditions|hd industries. land use. labor|hf commerce|hg finance|"
    "hj public finance|hm sociology|hq the family. marriage. woman|hv social pathology. social and public welfare|"
    "j political science|ja political science (general)|jc political theory|jz international relations|k law|"
    "k law (general)|l education|l education (general)|lb theory and practice of education|m music|n fine arts|"
    "na architecture|p philology. linguistics|pe english|pn literature (general)|pr english literature|q science|"
    "q science (general)|qa mathematics|qb astronomy|qc physics|qd chemistry|qe geology|qh natural history|qk botany|"
    "ql zoology|qm human anatomy|qp physiology|qr microbiology|r medicine|r medicine (general)|"
    "ra public aspects of medicine|rb pathology|rc internal medicine|rd surgery|re ophthalmology|"
    "rg gynecology and obstetrics|rj pediatrics|rk dentistry|rm therapeutics. pharmacology|rt nursing|s agriculture|"
    "s agriculture (general)|sb plant culture|sd forestry|sf animal culture|t technology|t technology (general)|"
    "ta engineering (general). civil engineering (general)|tj mechanical engineering and machinery|"
    "tk electrical engineering. electronics nuclear engineering|tp chemical technology|ts manufactures".split("|")
)
_SCHEME_NAMES = "ddc|sdnb|udc|udk|lcc|удк|jel|msc|pacs|ccs|rvk|bk|nlm"
# These name their scheme, so they are class marks whatever the paper says.
_LABELLED_MARK = re.compile(
    r"info:eu-repo/classification/(?P<scheme>[\w-]+)/(?P<notation>.+)"
    r"|\(classificationName=(?P<scheme_2>[^)]+)\)(?P<notation_2>.+)"
    r"|https?://(?P<scheme_3>dewey)\.info/class/(?P<notation_3>[^/]+).*"
    r"|(?P<scheme_4>dewey)[\w ]*:(?:.*:)? ?(?P<notation_4>\d{3}[\d.]*).*"
    rf"|(?P<scheme_5>{_SCHEME_NAMES})(?: ?(?:19|20)\d\d)?(?: classifications?| codes?)?"
    r"(?::(?:.*:)? ?| )(?P<notation_5>[A-Z]{0,2} ?\d[\w./-]*)(?:[\s,].*)?"
    r"|(?P<scheme_6>VDP)::.*: ?(?P<notation_6>\d{3})",
    re.IGNORECASE,
)
_CAPTION = r"(?:[ :]+(?:[-–] )?(?!Degree|Grad|Years?\b|Days?\b|[KMG]?Hz|[MG][Bb])[A-ZÄÖÜÉ\[].{2,})"
# These only look like class marks. One that the paper's own text has, such as a gene's name, is a keyword.
_BARE_MARKS = {
    "ddc": re.compile(rf"(?!802\.)(\d{{3}}(?:\.\d+)?){_CAPTION}?"),
    "lcc": re.compile(
        r"([A-HJ-NP-VZ][A-Z]?\d{1,4}(?:\.\d+)? ?\.[A-Z]\d+(?:\.?[A-Z]\d+)?|[A-HJ-NP-VZ][A-Z]\d{2,4}\.\d+"
        r"|Q[A-EHKLPR]\d{2,4}|[A-HJ-NP-VZ][A-Z]?(?:1|5|\d{3,4})(?:\.\d+)?-\d{3,4}(?:\.\d+)?"  # DOAJ's ranges
        r"|(?:B[FLRSX]|D[A-T]|G[B-V]|H[A-X]|J[A-Z]|K[A-Z]|L[A-C]|M[LT]|N[A-X]|P[A-T]|Q[A-R]|R[A-Z]|S[B-H]|T[A-X]|ZA?)"
        rf"\d{{2,4}}(?= [A-Z][a-z]+\.? [A-Za-z])){_CAPTION}?(?: \d{{4}})?"
    ),
    "msc": re.compile(r"(?i:(?:and |primary|secondary)[: ]*)*(\d\d(?:[A-Z]\d\d|[A-Z-](?:xx|XX)))(?:[ ,(].*)?"),
    "ccs": re.compile(rf"([A-K]\.\d(?:\.(?:\d\d?|m))?){_CAPTION}?"),
    "anzsrc": re.compile(rf"(\d{{6}}){_CAPTION}"),
    "pacs": re.compile(r"(\d\d\.\d\d\.[A-Z+-][a-z+-])(?:[ ,].*)?"),
    "": re.compile(r"(?!802\.)(\d{2,3}(?:[.:/+(=]+\d+\)?)+)"),  # the UDC, and the like
}
_BARE_OPENING = re.compile(r"[A-Z]{0,2}\.?\d|(?i:and |primary|secondary)")
_SYMBOL = re.compile(r"[A-Za-z]{1,4}\d+\w{0,3}")
_JEL_CODE = re.compile(r"[A-RYZ]\d\d")
_MAY_BE_NO_KEYWORD = re.compile(r"[0-9*/:\[#?]")
_NO_KEYWORDS = _LCC_CAPTIONS | {form % term for term in _PLACEHOLDERS for form in ("%s", "%s.", "(%s)")} | set("-–—.")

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
_QUALIFIED = re.compile(
    rf"(?:exp )?\*?([A-Z\d].*?)(?:/\*.*|(?:/{_QUALIFIER})+| \[{_QUALIFIER}(?:, {_QUALIFIER})*\]"
    r"|(?<=[a-z)])/(?:[a-z]{2}(?:, [a-z]{2})* \[.*)?)"
)
_MAJOR_TOPIC = re.compile(r"^\*(?=\w)|(?<=[a-z]{3})\*$")  # but not "A*" or "*-algebra"
_LONGEST_HEADING = 400


def with_true_keywords(document: Document) -> Document:
    """The document with nothing but words as its keywords. Class marks and IRIs move to their own fields.

    A list with MeSH's stars or qualifiers is an indexer's, perhaps mixed with the author's, and serves as headings too.
    """
    keywords = document.keywords
    for version in document.translations:
        keywords += version.keywords
    if not _needs_sorting(keywords):
        return document
    text = " ".join([document.title, document.abstract, *(f"{v.title} {v.abstract}" for v in document.translations)])
    marks, headings = list(document.class_marks), list(document.headings)
    jel_codes = _jel_codes(keywords, text)

    def words_among(keywords: tuple[str, ...]) -> tuple[str, ...]:
        words = []
        for keyword in keywords:
            if not _needs_sorting((keyword,)):
                words.append(keyword)
            elif is_placeholder(keyword):
                continue
            elif mark := find_class_mark(keyword, text):
                marks.append(mark)
            elif keyword in jel_codes:
                marks.append(ClassMark(keyword, "jel"))
            elif keyword.startswith(("http://", "https://", "info:", "urn:")):
                headings.append(Heading(identifier=keyword))
            else:
                words.append(without_qualifiers(keyword))
        return tuple(dict.fromkeys(words))

    keywords = words_among(document.keywords)
    translations = tuple(replace(version, keywords=words_among(version.keywords)) for version in document.translations)
    if (keywords, translations) == (document.keywords, document.translations):
        return document
    if any(without_qualifiers(keyword) != keyword for keyword in document.keywords):
        headings += map(Heading, keywords)
    return replace(
        document,
        keywords=keywords,
        translations=translations,
        class_marks=tuple(dict.fromkeys(marks)),
        headings=tuple(dict.fromkeys(headings)),
    )


def _jel_codes(keywords: tuple[str, ...], text: str) -> set[str]:
    """One, such as "B12", may be a vitamin. Several that the paper never uses, and no other symbols, are JEL's."""
    symbols = {keyword for keyword in keywords if _SYMBOL.fullmatch(keyword) and keyword not in text}
    return symbols if len(symbols) > 1 and all(map(_JEL_CODE.fullmatch, symbols)) else set()


def _needs_sorting(keywords: tuple[str, ...]) -> bool:
    """Most lists are plain words, which one look at them all shows."""
    text = "\n".join(keywords)
    return bool(_MAY_BE_NO_KEYWORD.search(text)) or not _NO_KEYWORDS.isdisjoint(text.lower().split("\n"))


def is_placeholder(term: str) -> bool:
    if term.lower().strip(".()[]") in _PLACEHOLDERS:
        return term not in _SYMBOLS
    return bool(_PLACEHOLDER_SHAPE.fullmatch(term))


def find_class_mark(term: str, text: str = "") -> ClassMark | None:
    """The class mark that a term is, without its caption. `text` is the paper's title and abstract."""
    if labelled := _LABELLED_MARK.fullmatch(term):
        scheme, notation = filter(None, labelled.groups())
        return ClassMark(notation, scheme.lower().replace("dewey", "ddc").replace("удк", "udc"))
    if term.lower() in _LCC_CAPTIONS and (notation := term.partition(" ")[0]).isupper():
        return ClassMark(notation, "lcc")
    if not _BARE_OPENING.match(term):
        return None
    for scheme, pattern in _BARE_MARKS.items():
        if (bare := pattern.fullmatch(term)) and not re.search(rf"(?<![\w.]){re.escape(bare[1])}(?!\w)", text):
            return ClassMark(bare[1], scheme)
    return None


def without_qualifiers(term: str) -> str:
    """A heading from a medical database without the star of a major topic, and without its qualifiers."""
    if ("/" in term or "[" in term) and len(term) < _LONGEST_HEADING and (qualified := _QUALIFIED.fullmatch(term)):
        term = qualified[1]
    return _MAJOR_TOPIC.sub("", term) if "*" in term else term


@lru_cache(maxsize=1 << 14)  # a catalogue repeats its headings
def heading(label: str, identifier: str = "", scheme: str = "", language: str = "") -> Heading:
    """An indexer's heading, without its subdivisions and qualifiers."""
    return Heading(without_qualifiers(label.partition("--")[0].rstrip()), identifier, scheme, language)
