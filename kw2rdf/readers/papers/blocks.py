"""A paper as blocks of text, whether they come from a PDF, a Word file or plain text."""

import re
from typing import Literal, NamedTuple

from kw2rdf.structure.roles import Name, parse_heading

# Labels in the front matter whose text is neither abstract nor body.
OTHER_LABEL = re.compile(
    r"ccs concepts|categories and subject|general terms|acm (?:reference|classification)|subjects? (?-i:[A-Z])"
    r"|a ?r ?t ?i ?c ?l ?e\s+(?:i ?n ?f ?o|history)|(?:highlights|contents)$"
    r"|(?:\d{4} )?(?:mathematics subject|(?:ams|msc|jel|pacs)\b)"
    r"|citation:|(?:how )?to cite|received\b|corresponding author|(?:p?vldb )?reference format|word count",
    re.IGNORECASE,
)
_SIZE_TOLERANCE = 0.07


class Block(NamedTuple):
    """A paragraph or a heading, with its line breaks."""

    text: str
    kind: Literal["text", "heading", "subheading", "keywords", "abstract"] = "text"  # the last is only its label
    size: float = 1  # of its type, relative to that of the running text
    page: int = 0
    top: float = 0  # on a PDF's first page, in points below the title
    left: float = 0

    @property
    def is_heading(self) -> bool:
        return self.kind in ("heading", "subheading", "abstract")

    @property
    def is_prose(self) -> bool:
        """Whether it is made of sentences, unlike names and addresses."""
        words = self.text[:1000].split()
        return len(words) >= 15 and sum(word.islower() for word in words) > 0.5 * len(words) and "." in self.text

    @property
    def opens_section(self) -> bool:
        """Whether it is surely a section's heading, and not a name or a label in large type."""
        heading = parse_heading(self.text) if self.is_heading else None
        return bool(heading and (heading.number in ("1", "I") or heading.name not in (None, "abstract", "statement")))

    def is_named(self, name: Name) -> bool:
        return self.is_heading and parse_heading(self.text).name == name

    def has_size(self, size: float) -> bool:
        return abs(self.size - size) < _SIZE_TOLERANCE

    def is_smaller(self, size: float) -> bool:
        return self.size <= size - _SIZE_TOLERANCE
