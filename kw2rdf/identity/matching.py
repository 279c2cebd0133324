"""Whether a record or a file is a version of a paper that is known already."""

from collections.abc import Iterable
from enum import IntEnum
from operator import eq

from kw2rdf.identity.identifiers import ASSIGNED_SCHEMES, content_name, global_name
from kw2rdf.identity.likeness import (
    are_counterparts,
    authors_differ,
    has_title,
    is_follow_up,
    is_generic,
    like_openings,
    like_titles,
    places_differ,
)
from kw2rdf.identity.paper_version import UNTITLED, PaperVersion


class Match(IntEnum):
    """What says that two are one paper, from the weakest evidence to the strongest."""

    NONE = 0
    SAME_FILE = 1  # it stands where the paper stood in an earlier run
    LOCAL_ID = 2
    CONTENT = 3
    CONTENT_AND_ID = 4
    COPIED_ID = 5
    ASSIGNED_ID = 6
    IDENTICAL = 7


def match(new: PaperVersion, known: PaperVersion, *, side_by_side: bool = False) -> Match:
    """`side_by_side` says that one file has both at once, so that neither can be the other's correction."""
    if is_repeat(new, known):
        return Match.IDENTICAL
    agreeing = {scheme for scheme, value in new.identifiers.items() if known.identifiers.get(scheme) == value}
    differing = differing_schemes(new, known)
    deciding = next((scheme for scheme in ASSIGNED_SCHEMES if scheme in agreeing or scheme in differing), None)
    if deciding in agreeing:
        # A correction may change the title or another identifier, but a record that differs in both is another's.
        doubts = bool(differing) + (not (is_alike := may_be_alike(new, known)))
        if deciding == "handle" and not is_alike:  # a chapter may link to the book that it is in
            doubts += authors_differ(new.author, known.author)
        return Match.ASSIGNED_ID if doubts < (1 if side_by_side else 2) else Match.NONE
    if differing:
        return Match.NONE
    if agreeing:
        if may_be_alike(new, known) or is_misread(new, known):
            return Match.COPIED_ID
        is_retitled = new.source == known.source and new.source not in ("", "-") and not side_by_side
        is_another = authors_differ(new.author, known.author) or are_counterparts(new.title, known.title)
        return Match.SAME_FILE if is_retitled and not is_another else Match.NONE
    return _match_by_clues(new, known, side_by_side)


def corrects_identifier(new: PaperVersion, known: PaperVersion) -> bool:
    """Whether a record has kept its file, its local id and its description, and has another DOI or the like."""
    differing = differing_schemes(new, known)
    if not differing or not differing.isdisjoint(ASSIGNED_SCHEMES):
        return False
    if new.source != known.source or new.source in ("", "-") or not (new.is_catalogued and known.is_catalogued):
        return False
    if new.year != known.year or places_differ(new.place, known.place) or authors_differ(new.author, known.author):
        return False
    has_same_text = like_abstracts(new, known) or not (new.abstract and known.abstract)
    has_same_id = "id" in _kinds(set(new.clues).intersection(known.clues))
    return has_same_id and has_same_text and not is_generic(new.title) and are_alike(new, known)


def differing_schemes(one: PaperVersion, other: PaperVersion) -> set[str]:
    """The kinds of global identifier that both have, with different values."""
    return {scheme for scheme, value in one.identifiers.items() if other.identifiers.get(scheme, value) != value}


def is_repeat(new: PaperVersion, known: PaperVersion) -> bool:
    """Whether it is the very record or file that the paper had last, whatever a person has corrected since."""
    return (new.record_digest or new.file_digest or None) in (known.record_digest, known.file_digest)


def best_match(new: PaperVersion, known: Iterable[PaperVersion]) -> PaperVersion | None:
    best = max(known, key=lambda paper: (match(new, paper), paper.iri == new.iri, paper.iri), default=None)
    return best if best and match(new, best) else None


def may_be_alike(one: PaperVersion, other: PaperVersion) -> bool:
    """Whether they are alike, or have nothing to compare."""
    is_blank = UNTITLED in (one.title, other.title)
    return is_blank or one.title.startswith(UNTITLED) != other.title.startswith(UNTITLED) or are_alike(one, other)


def is_misread(one: PaperVersion, other: PaperVersion) -> bool:
    """Whether they are a record and its paper's file, from which a wrong title was guessed."""
    record, file = (one, other) if one.is_catalogued else (other, one)
    if not record.is_catalogued or file.is_catalogued:
        return False
    if is_follow_up(record.title, file.title) or are_counterparts(record.title, file.title):
        return False
    return has_title(file.title, record.title) or like_abstracts(record, file)


def are_alike(one: PaperVersion, other: PaperVersion) -> bool:
    """By title and first author."""
    if one.title == other.title and one.author == other.author:
        return True  # as for every paper when a store is filled again
    are_typed_without_titles = all(paper.title.startswith(UNTITLED) and not paper.source for paper in (one, other))
    if are_typed_without_titles and like_abstracts(one, other) and like_openings(one.title, other.title):
        return True
    if not like_titles(one.title, other.title, same_abstract=_equal_ends(one, other) == 2):
        return False
    return (not is_generic(one.title) and not is_generic(other.title)) or not authors_differ(one.author, other.author)


def _match_by_clues(new: PaperVersion, known: PaperVersion, side_by_side: bool) -> Match:
    clues = {known.iri, *known.clues}
    shared = _kinds(clues.intersection(new.clues))
    is_telling = not is_generic(new.title)
    if side_by_side and not (is_telling or new.abstract) and "id" in (_kinds(new.clues) & _kinds(clues)) - shared:
        return Match.NONE  # two editions of "Poems", which their file lists under two numbers
    by_content = Match.CONTENT_AND_ID if "id" in shared else Match.CONTENT
    if content_name(new.iri) in clues and (not side_by_side or may_be_alike(new, known)):
        return by_content
    if places_differ(new.place, known.place):
        return Match.NONE
    says_enough = is_telling or new.author or new.abstract or not (new.identifiers and known.identifiers)
    if "content" in shared and says_enough:
        return by_content
    if not are_alike(new, known):
        return Match.NONE
    same_year = new.year == known.year or not (new.year and known.year)
    same_author = not authors_differ(new.author, known.author)
    if "path" in shared and same_author and not side_by_side:
        return Match.LOCAL_ID
    if "work" in shared and (is_telling or not new.source) and like_abstracts(new, known) and not side_by_side:
        return Match.LOCAL_ID
    if "id" in shared and _id_counts(new, known, is_telling, same_year):
        return Match.LOCAL_ID
    if not clues.isdisjoint(global_name(*identifier) for identifier in new.identifiers.items()):
        return Match.LOCAL_ID  # the paper has had this identifier, and lost it to another
    in_file = new.is_catalogued and "file" in _kinds(clues.intersection(new.clues_after_edit))
    in_place = in_file or known.title_clue in clues
    if in_place and same_author and not side_by_side and (like_abstracts(new, known) or (is_telling and same_year)):
        return Match.SAME_FILE
    return Match.NONE


def _kinds(clues: Iterable[str]) -> set[str]:
    """A clue begins with its kind, unless it is an IRI that was minted from content."""
    return {clue.partition(" ")[0] if " " in clue else "content" for clue in clues}


def _id_counts(new: PaperVersion, known: PaperVersion, is_telling: bool, same_year: bool) -> bool:
    """A file's id is its name, which says nothing of a file in another folder, but may be a record's key."""
    if new.is_catalogued and known.is_catalogued:
        other_text = bool(new.abstract and known.abstract) and not like_abstracts(new, known)
        return same_year or (is_telling and not other_text)  # else it is next year's "Annual report"
    return is_telling and (new.is_catalogued or known.is_catalogued)


def like_abstracts(one: PaperVersion, other: PaperVersion) -> bool:
    return _equal_ends(one, other) > 0


def _equal_ends(one: PaperVersion, other: PaperVersion) -> int:
    return sum(map(eq, one.abstract, other.abstract))
