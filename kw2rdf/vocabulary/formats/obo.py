"""Reading the OBO flat file format (https://owlcollab.github.io/oboformat/doc/obo-syntax.html)."""

import re
from collections.abc import Iterator

from kw2rdf.vocabulary.listing import FormatError, Label, LabelKind, ListedConcept, Listing

_FOUNDRY = "http://purl.obolibrary.org/obo/"
_SCOPES = {"EXACT": LabelKind.ALTERNATIVE, "NARROW": LabelKind.HIDDEN}
_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)*)"\s*([A-Z]*)')
_TRAILER = re.compile(r"\s(?:!.*|\{[^{}]*=[^{}]*\}\s*(?:!.*)?)$")  # qualifiers and a comment


def read_obo(text: str) -> Listing:
    listing = Listing()
    namespaces: dict[str, str] = {}

    def iri(identifier: str) -> str:
        prefix, _, local = identifier.partition(":")
        return identifier if local.startswith("//") else namespaces.get(prefix, f"{_FOUNDRY}{prefix}_") + local

    for stanza, tags in _stanzas(text):
        if stanza == "":
            namespaces.update(
                (words[0], words[1]) for value in tags.get("idspace", ()) if len(words := value.split()) > 1
            )
        elif stanza == "[Term]":
            term = iri(tags["id"][0])
            listing.entries[term] = ListedConcept(
                labels=_labels(tags),
                broader=[iri(parent) for parent in tags.get("is_a", ())],
                related=[iri(value.split()[-1]) for value in tags.get("relationship", ())],
                successors=tuple(map(iri, tags.get("replaced_by", ()))),
                deprecated=tags.get("is_obsolete") == ["true"],
            )
            for merged in tags.get("alt_id", ()):
                listing.entries[iri(merged)] = ListedConcept(successors=(term,), deprecated=True)
    return listing


def _stanzas(text: str) -> Iterator[tuple[str, dict[str, list[str]]]]:
    """Each stanza's type and its values by tag. The header is a stanza without a type."""
    stanza, first_line = "", 0
    tags: dict[str, list[str]] = {}
    for number, line in enumerate([*map(str.strip, text.split("\n")), "[End]"], 1):
        if line.startswith("["):
            if stanza == "[Term]" and "id" not in tags:
                raise FormatError(f"broken OBO: the term at line {first_line} has no id")
            yield stanza, tags
            stanza, first_line, tags = line, number, {}
        elif line and not line.startswith("!"):
            tag, colon, value = line.partition(":")
            if not colon:
                raise FormatError(f"broken OBO: line {number} is not of the form 'tag: value'")
            if value := (value if tag == "synonym" else _TRAILER.sub("", value)).strip():
                tags.setdefault(tag, []).append(value)


def _labels(tags: dict[str, list[str]]) -> list[Label]:
    labels = [(LabelKind.PREFERRED, name) for name in tags.get("name", ())]
    synonyms = filter(None, map(_SYNONYM.match, tags.get("synonym", ())))
    labels += [(_SCOPES.get(synonym[2], LabelKind.LOOSE), synonym[1]) for synonym in synonyms]
    return [Label(kind, re.sub(r"\\(.)", r"\1", text)) for kind, text in labels]
