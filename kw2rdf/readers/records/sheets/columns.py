"""What each column of a sheet holds, told by its heading."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from kw2rdf.errors import UsageError
from kw2rdf.readers.fields import language_named, language_tag
from kw2rdf.readers.records.repositories.dublin_core import field_of

# Each field's headings, best first, as `_plain` gives them. Those of two letters are Web of Science's.
_HEADINGS = {
    "title": "thesistitle dissertationtitle documenttitle articletitle itemtitle papertitle manuscripttitle "
    "titleofthesis titleofthethesis titleofdissertation titleofpaper titleofthepaper titleofarticle "
    "title titleprimary primarytitle ti dctitle titles displayname titel titre titulo titolo",
    "subtitle": "subtitle untertitel soustitre subtitulo",
    "other_title": "originaltitle translatedtitle alternativetitle originalforeigntitle",
    "abstract": "abstract abstractnote ab dcdescriptionabstract abstracttext abstracts summary zusammenfassung "
    "kurzfassung resume resumen resumo originalabstract description",
    "text": "text fulltext",
    "keywords": "authorkeywords de manualtags keywords keyword keyphrases authorsuppliedkeywords dcsubject "
    "identifierkeyword identifierkeywords schlagworter schlagworte stichworter schlusselworter motscles "
    "palabrasclave palavraschave",
    "concepts": "concepts subjecturis",
    "headings": "headings subjectheadings subjects subject subjectterms descriptors indexkeywords indexterms "
    "controlledterms ieeeterms inspeccontrolledterms meshterms meshheadings mesh lcsh emtreedrugindexterms "
    "emtreedrugindextermsmajorfocus emtreemedicalindexterms emtreemedicalindextermsmajorfocus",
    "machine_subjects": "machinesubjects",
    "class_marks": "classmarks classification ddc dewey deweyclassification deweynumber lcc udc jel",
    "authors": "af authorfullnames authors author au authornames authorname authorsprimary creator creators "
    "authorshipsauthordisplayname authorshipsrawauthorname autor autoren autores auteur auteurs verfasser",
    "date": "year publicationyear yearofpublication pubyear publishedyear py publicationdate pubdate "
    "dateofpublication datepublished dateissued issuedate date copyrightdate jahr erscheinungsjahr annee ano",
    "venue": "sourcetitle publicationtitle so venue journal journaltitle journalname journalbook periodicalfull "
    "primarylocationsourcedisplayname booktitle pubtitle",
    "volume": "volume vl journalvolume bibliovolume",
    "issue": "issue issuenumber is journalissue biblioissue",
    "pages": "pages pagination",
    "first_page": "pagestart startpage firstpage bp bibliofirstpage",
    "last_page": "pageend endpage lastpage ep otherpages bibliolastpage",
    "language": "language languageoforiginaldocument articlelanguage languagecode la sprache langue idioma",
    "doi": "doi itemdoi di doilink digitalobjectidentifier",
    "url": "url link uri",
    "handle": "handle",
    "uuid": "uuid",
    "pmid": "pmid pubmedid medlinepmid pm idspmid",
    "eid": "eid",
    "iri": "iri",
    "id": "ut utuniquewosid eid id key documentid publicationid centralid embaseaccessionid mmsid eprintid",
}
FIELDS = (*_HEADINGS, "ignore")
_KNOWN: dict[str, list[tuple[str, int]]] = {}  # each heading's fields, and its rank there
for _field, _names in _HEADINGS.items():
    for _rank, _name in enumerate(_names.split()):
        _KNOWN.setdefault(_name, []).append((_field, _rank))
_PLAIN_TITLE_RANK = _KNOWN["title"][0][1]
_TEXT_FIELDS = ("title", "other_title", "abstract", "description", "text")
_SCHEMES = ("mesh", "lcsh", "emtree", "inspec", "ieee", "ddc", "lcc", "udc", "jel")
_LANGUAGE_OF_HEADING = {"zusammenfassung": "de", "kurzfassung": "de", "resumen": "es", "resumo": "pt"}

# Where these headings stand together, some others mean something of their own: Web of Science's ID holds a program's
# index terms, Cochrane's Source is the journal, and kw2rdf's own results are nobody's indexing.
_OWN_MEANINGS = (
    ({"ti"}, {"id": "ignore"}),
    ({"centralid"}, {"source": "venue"}),
    ({"kind", "subject", "score", "extent"}, {"subject": "machine_subjects"}),
)
_LONGEST_HEADING = 100
_DSPACE_COLUMN = re.compile(r"(?:\w+:)?(\w+(?:\.[\w-]+){1,2})(?:\[([\w*-]*)\])?")
_NOT_IN_HEADING = re.compile(r"\[[\w-]*\]|\(s\)$|[^a-z0-9]")
_NUMBERED = re.compile(r"([a-z]{4,})\d{1,2}")
_WITH_LANGUAGE = (
    re.compile(r"(?P<name>.+?)(?: in |[\s_.@(\[-]+)(?P<language>\w+(?:-[A-Z]{2})?)[)\]]?"),
    re.compile(r"(?P<language>\w+)[ _](?P<name>.+)"),
)
_TAKE_A_REMARK = ("abstract", "keywords", "authorkeywords", "authors")  # as in a form's "Abstract (300 words)"
_MULTILINGUAL = ("title", "abstract", "keywords", "headings")
# Such as "Title of talk", where no usual heading is present.
_OTHER_TITLE = re.compile(r"(?!.*(?:source|journal|book|series|short|conference))\w{0,20}title\w{0,20}")
_LOOKS_USEFUL = re.compile(
    r"title|abstract|summar|descri|synops|keyword|subject|topic|term|tags|author(?!it)|creator|year|heading|theme|"
    r"discipline|content|tit[eur]|inhalt|schlagw|stichw|thema|resum|clave|chave|motscle|sujet|materia|otherscript"
)
# Whatever else a heading says, as in "Short abstract". OpenAlex's "keywords.score" and the like are a program's.
_SURELY_USEFUL = re.compile(
    r"(?!.*(?:\.\w|url|link|count|inverted|plus|automatic|language)).*(?:abstract|summary|key ?words)", re.I
)
_PERHAPS_THE_YEAR = re.compile(r"(?<![a-z])date(?![a-z])", re.I)
_REMARK = re.compile(r"\s*\([^()]*\)\W*$")
# What databases say about a paper besides its content, and the terms that their programs assign.
_CLERICAL = re.compile(
    r"^$|^..$|ids?$|url|link|count|cite|referenc|addres|affiliat|institut|countr|email|orcid|isbn|issn|coden|type$|"
    r"publish|editor|confer|meeting|sponsor|fund|grant|series|short|abbrev|access|right|licen|note|(?<!candi)date|month|page|"
    r"number|rank|score|status|location|database|archiv|file|collection|secondary|tertiary|quaternary|quinary|"
    r"language|^authorships|topics?[a-z]*(?:name|field)|^(?:keywords|concepts)[a-z]|automatic|noncontrolled|"
    r"(?:book|group|reviewed|corporate|first)author|percentile|^source$|supplement|provenance|advisor"
)


@dataclass(frozen=True, slots=True)
class Column:
    position: int
    field: str
    rank: int = 0  # a field's better column has the lower one, and repeated columns the same
    language: str = ""
    scheme: str = ""
    is_dspace: bool = False  # its cells are lists between "||", with authorities after "::"


def check_field(field: str) -> str:
    """A field that the user named for a column, perhaps with a language, as in "abstract@en"."""
    field = {"year": "date"}.get(field, field)
    if field.partition("@")[0] not in FIELDS:
        raise UsageError(f"a column cannot be {field!r}; choose from {', '.join(FIELDS)}")
    return field


def find_columns(cells: Sequence[str], chosen: Mapping[str, str]) -> list[Column]:
    """The columns of a header, best first, or none if it has no title or text. `chosen` is the user's, by heading."""
    plain = [_plain(cell) for cell in cells]
    by_user = {heading.strip().casefold(): check_field(field) for heading, field in chosen.items()}
    for telltales, fields in _OWN_MEANINGS:
        if telltales.issubset(plain):
            by_user = fields | by_user
    columns = []
    for position, cell in enumerate(cells):
        if field := by_user.get(cell.strip().casefold()):
            name, _, language = field.partition("@")
            columns.append(Column(position, name, -1, language_tag(language)))
        else:
            columns += _columns_for(position, cell.strip())
    titles = [column for column in columns if column.field == "title"]
    if any(column.rank < _PLAIN_TITLE_RANK and not column.is_dspace and not column.language for column in titles):
        # Beside "Thesis title", a plain "Title" is "Dr" or "Ms".
        columns = [
            column for column in columns if column not in titles or column.rank != _PLAIN_TITLE_RANK or column.language
        ]
    if columns and not titles:
        taken = {column.position for column in columns}
        columns += [
            Column(at, "title") for at, name in enumerate(plain) if at not in taken and _OTHER_TITLE.fullmatch(name)
        ][:1]
    has_text = any(column.field in _TEXT_FIELDS for column in columns)
    return sorted(columns, key=lambda column: column.rank) if has_text else []


def unused_headings(cells: Sequence[str], columns: Sequence[Column]) -> list[str]:
    """Those that look useful. Where the title, abstract, authors or year were not found, any might be."""
    used, fields = {column.position for column in columns}, {column.field for column in columns}
    return [
        cell.strip()
        for position, cell in enumerate(cells)
        if position not in used and cell.strip() and _may_be_useful(cell, fields)
    ]


def _may_be_useful(cell: str, found: set[str]) -> bool:
    name = _plain(cell) or ("otherscript" if any(map(str.isalpha, cell)) else "")
    if _CLERICAL.search(name):
        return bool(_SURELY_USEFUL.match(cell)) or ("date" not in found and bool(_PERHAPS_THE_YEAR.search(cell)))
    return not found >= {"title", "abstract", "authors", "date"} or bool(_LOOKS_USEFUL.search(name))


def dspace_name(cell: str) -> str:
    """The field of a heading such as "dc.subject.other[en]", or ""."""
    match = _DSPACE_COLUMN.fullmatch(cell.strip())
    return match[1].lower() if match else ""


def _columns_for(position: int, cell: str) -> list[Column]:
    if len(cell) > _LONGEST_HEADING:
        return []
    if (match := _DSPACE_COLUMN.fullmatch(cell)) and (field := field_of(match[1])).name:
        return [Column(position, field.name, 0, match[2] or "", field.scheme, is_dspace=True)]
    name, language = _name_and_language(normalize("NFKC", cell))
    scheme = next((scheme for scheme in _SCHEMES if name.startswith(scheme)), "ddc" if name.startswith("dewey") else "")
    return [Column(position, field, rank, language, scheme) for field, rank in _KNOWN.get(name, ())]


def _name_and_language(cell: str) -> tuple[str, str]:
    """Also for "Keyword 2", "Abstract (English)", "title_de" and "French title"."""
    name = _plain(cell)
    if name in _KNOWN and "[" not in cell:
        return name, _LANGUAGE_OF_HEADING.get(name, "")
    for pattern in _WITH_LANGUAGE:
        if (match := pattern.fullmatch(cell)) and (language := language_named(match["language"])):
            fields = _KNOWN.get(_plain(match["name"]), ())
            if any(field in _MULTILINGUAL for field, _ in fields):
                return _plain(match["name"]), language
    if (bare := _plain(_REMARK.sub("", cell))) in _TAKE_A_REMARK:
        return bare, ""
    return (numbered[1] if (numbered := _NUMBERED.fullmatch(name)) else name), ""


def _plain(cell: str) -> str:
    return _NOT_IN_HEADING.sub("", normalize("NFD", cell.strip().lower()))
