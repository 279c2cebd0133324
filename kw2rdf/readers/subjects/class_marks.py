"""Recognising the notations of classifications, by their label or their shape."""

import re

from kw2rdf.document import ClassMark

# The main classes and commonest subclasses of the Library of Congress, as EPrints words them.
LCC_CAPTIONS = frozenset(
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
# The long patterns are compiled at first use, which most runs never reach.
# These name their scheme, so they are class marks whatever the paper says. Each gives the scheme and the notation.
_LABELLED_MARKS = (
    r"info:eu-repo/classification/([\w-]+)/(.+)",
    r"\(classificationName=([^)]+)\)(.+)",
    r"https?://(dewey)\.info/class/([^/]+).*",
    r"(dewey)[\w ]*:(?:.*:)? ?(\d{3}[\d.]*).*",
    r"(VDP)::.*: ?(\d{3})",
    r"(ddc|sdnb|udc|udk|удк|lcc|jel|msc|pacs|ccs|rvk|bk|nlm)(?: ?(?:19|20)\d\d)?(?: classifications?| codes?)?"
    r"(?::(?:.*:)? ?| )([A-Z]{0,2} ?\d[\w./-]*)(?:[\s,].*)?",  # "JEL codes: E24"
)
_LABELLED_MARK = "(?i)" + "|".join(_LABELLED_MARKS)
_SCHEME_ALIASES = {"dewey": "ddc", "удк": "udc"}
# The words after a notation, unless they make it a quantity, as in "360 Degree feedback".
_CAPTION = r"(?:[ :]+(?:[-–] )?(?!Degree|Grad|Years?\b|Days?\b|[KMG]?Hz|[MG][Bb])[A-ZÄÖÜÉ\[].{2,})"
# These only look like class marks. One that the paper's own text has, such as a gene's name, is a keyword.
_BARE_MARKS = {
    "ddc": (rf"(?!802\.)(\d{{3}}(?:\.\d+)?){_CAPTION}?"),
    "lcc": (
        r"([A-HJ-NP-VZ][A-Z]?\d{1,4}(?:\.\d+)? ?\.[A-Z]\d+(?:\.?[A-Z]\d+)?"  # with a Cutter number: Z699.5.B6
        r"|[A-HJ-NP-VZ][A-Z]\d{2,4}\.\d+|Q[A-EHKLPR]\d{2,4}"  # TK5105.888, QA76
        r"|[A-HJ-NP-VZ][A-Z]?(?:1|5|\d{3,4})(?:\.\d+)?-\d{3,4}(?:\.\d+)?"  # a range, as DOAJ gives it: Q1-390
        # Any other needs a caption of two words, since genes look the same.
        r"|(?:B[FLRSX]|D[A-T]|G[B-V]|H[A-X]|J[A-Z]|K[A-Z]|L[A-C]|M[LT]|N[A-X]|P[A-T]|Q[A-R]|R[A-Z]|S[B-H]|T[A-X]|ZA?)"
        rf"\d{{2,4}}(?= [A-Z][a-z]+\.? [A-Za-z])){_CAPTION}?(?: \d{{4}})?"
    ),
    "msc": (r"(?i:(?:and |primary|secondary)[: ]*)*(\d\d(?:[A-Z]\d\d|[A-Z-](?:xx|XX)))(?:[ ,(].*)?"),
    "ccs": (rf"([A-K]\.\d(?:\.(?:\d\d?|m))?){_CAPTION}?"),
    "anzsrc": (rf"(\d{{6}}){_CAPTION}"),
    "pacs": (r"(\d\d\.\d\d\.[A-Z+-][a-z+-])(?:[ ,].*)?"),
    "": (r"(?!802\.)(\d{2,3}(?:[.:/+(=]+\d+\)?)+)"),  # the UDC, and the like
}
_BARE_OPENING = re.compile(r"[A-Z]{0,2}\.?\d|(?i:and |primary|secondary)")  # how any of those begins
_SYMBOL = re.compile(r"[A-Za-z]{1,4}\d+\w{0,3}")
_JEL_CODE = re.compile(r"[A-RYZ]\d\d")


def find_class_mark(term: str, text: str = "") -> ClassMark | None:
    """The class mark that a term is, without its caption. `text` is the paper's title and abstract."""
    if labelled := re.fullmatch(_LABELLED_MARK, term):
        scheme, notation = filter(None, labelled.groups())
        return ClassMark(notation, _SCHEME_ALIASES.get(scheme.lower(), scheme.lower()))
    if term.lower() in LCC_CAPTIONS and (notation := term.partition(" ")[0]).isupper():
        return ClassMark(notation, "lcc")
    if not _BARE_OPENING.match(term):
        return None
    for scheme, pattern in _BARE_MARKS.items():
        if (bare := re.fullmatch(pattern, term)) and not re.search(rf"(?<![\w.]){re.escape(bare[1])}(?!\w)", text):
            return ClassMark(bare[1], scheme)
    return None


def bare_jel_codes(keywords: tuple[str, ...], text: str) -> set[str]:
    """One, such as "B12", may be a vitamin. Several that the paper never uses, and no other symbols, are JEL's."""
    symbols = {keyword for keyword in keywords if _SYMBOL.fullmatch(keyword) and keyword not in text}
    return symbols if len(symbols) > 1 and all(map(_JEL_CODE.fullmatch, symbols)) else set()
