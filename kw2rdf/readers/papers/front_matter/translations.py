"""Sorting a paper's titles and abstracts by language."""

import re
from collections.abc import Sequence
from dataclasses import replace

from kw2rdf.document import Document, Translation
from kw2rdf.readers.papers.blocks import OTHER_LABEL, Block

_WORD = re.compile(r"[^\W\d_]{2,}")
_STEM_LENGTH = 6  # letters, enough to pass over an ending in any language
_BODY_SAMPLE = 20_000  # characters


def other_title(blocks: Sequence[Block], versions: Sequence[Translation]) -> Block | None:
    """The translated title: a line that is not a sentence, and half of whose words an abstract has."""
    for block in blocks:
        is_line = block.kind != "keywords" and 3 <= len(block.text.split()) <= 40 and not block.text.endswith(".")
        is_other = block.page or block.top < 0 or OTHER_LABEL.match(block.text) or "@" in block.text
        if is_line and not is_other and max(_shared(block.text, _text(version)) for version in versions) >= 0.5:
            return block
    return None


def with_versions(document: Document, titles: Sequence[str], versions: Sequence[Translation]) -> Document:
    """The document with the version in the language of its body. The others become its translations."""
    versions = [version for version in versions if version.abstract or version.keywords]
    if len(versions) > 1:
        versions = _one_for_each_language(versions)
    if len(versions) > 1:
        body = " ".join(section.text for section in document.sections if section.role != "references")[:_BODY_SAMPLE]
        versions.sort(key=lambda version: (not version.abstract, -_shared(_text(version), body or titles[0])))
        for title in reversed(titles):
            at = max(range(len(versions)), key=lambda index: _shared(title, _text(versions[index])))
            versions[at] = replace(versions[at], title=title)
    main, *others = versions or [Translation("")]
    return replace(
        document,
        title=main.title or titles[0],
        abstract=main.abstract,
        keywords=main.keywords,
        language=main.language,
        translations=tuple(other if main.title else replace(other, title="") for other in others),
    )


def _one_for_each_language(versions: Sequence[Translation]) -> list[Translation]:
    """A second abstract in one language is a summary for lay readers, or that of a chapter."""
    from kw2rdf.language.detection import detect

    found: dict[str, Translation] = {}
    for version in versions:
        language = detect(_text(version))
        first = found.get(language, version)
        found[language] = replace(first, language=language, keywords=first.keywords or version.keywords)
    return list(found.values())


def _text(version: Translation) -> str:
    return " ".join([version.abstract, *version.keywords])


def _shared(text: str, other: str) -> float:
    """The share of the text's words that the other has. For a title this tells the language better than detection."""
    words, others = ([word[:_STEM_LENGTH] for word in _WORD.findall(each.casefold())] for each in (text, other))
    known = set(others)
    return sum(word in known for word in words) / max(len(words), 1)
