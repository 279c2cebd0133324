"""The lines around a title that are not the title: a journal's masthead, and the wording of a thesis's title page."""

import re
from collections.abc import Iterable

MASTHEAD = re.compile(
    r"(?:the )?(?:international |european )?(?:journal|proceedings|transactions) o[fn] |(?:ieee|acm) trans|arxiv:"
    r"|(?:(?:original|research|review|regular|short|full|technical|open)\s+)*(?:article|paper|report|access|research)$"
    r"|(?:artigo|art[ií]culo|article)s?(?:\s+(?:original(?:es)?|de\s+\w+))?$|original(?:arbeit|beitrag|ia|ien)$"
    r"|contents lists|sciencedirect|www\.|https?:|doi\b|published (?:as|in) |running (?:head|title)"
    r"|(?:\w+ ){0,4}(?:working|discussion) papers?(?: series)?(?: (?:no\.? ?)?[\d/-]+)?$",
    re.IGNORECASE,
)
UNFINISHED_TITLE = re.compile(
    r"(?:[-:,]|\b(?:an?|and|between|by|for|from|in|into|of|on|over|the|through|to|towards?|under|using|via|with))$",
    re.IGNORECASE,
)

# A line that says what kind of academic work this is. More words may follow only if they lead on to the degree.
_THESIS = re.compile(
    r"^(?:(?:an?|this|final|senior|honou?rs|doctoral|academic|inaugural|licentiate|(?:under)?graduate|ph\.? ?d\.?"
    r"|[bm]\.? ?(?:sc|a|eng|phil)\.?|(?:master|bachelor)(?:['’]?s)?(?: of \w+)?)[-\s]+)*"
    r"(?:thesis|dissertation|th[eè]se|m[ée]moire|tesi(?:s|na)?|tese|disserta[cç][aã]o|monograf[ií]a|proefschrift"
    r"|(?:diplom|master|bachelor|magister|doktor|studien|abschluss|haus|seminar)-?arbeit|habilitationsschrift"
    r"|trabajo (?:de )?(?:fin(?:al)?|grado)|trabalho de (?:conclusão|formatura))"
    r"(?:\W*$|\s+/\s|\s+(?:is |was )?(?:submitted|presented|for the|zur|zum|im |vorgelegt|pr[ée]sent|pour"
    r"|en vue|presentad|apresentad|submetid|para |que para|de |di |doctoral|final|ter |voorgelegd))"
    r"|\bin (?:partial )?fulfil+ment of\b|^(?:submitted )?for the degree of\b|\bzur erlangung de[rs]\b|^zur erlangung$"
    r"|^degree project\b",
    re.IGNORECASE | re.MULTILINE,
)
_INSTITUTION = re.compile(
    r"(?:[\w.'’-]+\s+){0,4}(?:[\w-]*(?:universit[a-zäéà]+|universidade?|hochschule|fakult[aä]t|facult(?:y|é|ad|à)"
    r"|faculdade|d[eé]parte?a?mento?|institut[eo]?|lehrstuhl|fachbereich|college|school|[ée]cole|escuela|escola"
    r"|politecnico|campus)|programa de p[oó]s-gradua\w+|graduate program\w*)"
    r"(?:\s+(?:of|for|at|in|für|der|zu|d[aeiou]s?|d['’]\w+|\w+ d[aeo])\b.{0,60}|(?:\s+[\w–-]+){0,4})$",
    re.IGNORECASE | re.MULTILINE,
)
_DEGREE = re.compile(
    r"(?:doctor|master|bachelor|doktor|doctorat|docteur|licenciad[oa]|mestre|doutora?)s?\s+(?:of|de[rs]?|en|em|in)\b",
    re.IGNORECASE,
)
_SPACED_CAPITALS = re.compile(r"\b(?:[A-ZÈ][ \t]){4,}[A-Z]\b")
_LONGEST_STATEMENT = 500  # characters; a longer paragraph only speaks of a thesis


def is_thesis(title_page: Iterable[str]) -> bool:
    """Whether the paragraphs of a first page are those of a thesis."""
    return any(len(text) < _LONGEST_STATEMENT and _THESIS.search(unspaced(text)) for text in title_page)


def is_thesis_formula(text: str) -> bool:
    """Whether a paragraph names the institution, the degree or the kind of work, which may be set above the title."""
    return bool(_THESIS.search(unspaced(text)) or _INSTITUTION.match(text) or _DEGREE.match(text))


def unspaced(text: str) -> str:
    """With "T H E S I S" as one word."""
    return _SPACED_CAPITALS.sub(lambda word: "".join(word[0].split()), text)
