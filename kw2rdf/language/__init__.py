"""What differs from one language to the next, and texts as tokens. No other package names a language."""

from functools import lru_cache

from kw2rdf.language.analyser import Analyser
from kw2rdf.language.english import English
from kw2rdf.language.german import German
from kw2rdf.language.normalize import primary_language

__all__ = ["DEFAULT_LANGUAGE", "ENGLISH", "LANGUAGES", "Analyser", "analyser_for", "first_edition"]

ENGLISH = "en"  # the tag of data that is English, such as CSO and WordNet
DEFAULT_LANGUAGE = ENGLISH  # where nothing says otherwise

_FIRST_EDITION = "-x-format1"

# Those that Snowball has a stemmer for.
LANGUAGES = {
    analyser.language: analyser
    for analyser in (
        Analyser("ar", "arabic", head_first=True),
        Analyser("ca", "catalan", elisions=("d", "l", "m", "n", "s", "t"), head_first=True),
        Analyser("cs", "czech"),
        Analyser("da", "danish", compound_links=("", "s", "e")),
        German("de", "german", compound_links=("", "s", "es", "n", "en", "e", "er"), capitalises_nouns=True),
        Analyser("el", "greek"),
        English("en", "english"),
        Analyser("eo", "esperanto"),
        Analyser("es", "spanish", head_first=True, plural_endings=(("", "s"), ("", "es"), ("z", "ces"))),
        Analyser("et", "estonian", compound_links=("",)),
        Analyser("eu", "basque"),
        Analyser("fa", "persian", head_first=True),
        Analyser("fi", "finnish", compound_links=("", "n")),
        Analyser(
            "fr",
            "french",
            elisions=("c", "d", "j", "l", "m", "n", "qu", "s"),
            head_first=True,
            plural_endings=(("", "s"), ("", "x"), ("al", "aux"), ("ail", "aux")),
        ),
        Analyser("ga", "irish", head_first=True),
        Analyser("hi", "hindi"),
        Analyser("hu", "hungarian", compound_links=("",)),
        Analyser("hy", "armenian"),
        Analyser("id", "indonesian", head_first=True),
        Analyser("it", "italian", elisions=("all", "d", "dall", "dell", "l", "nell", "sull", "un"), head_first=True),
        Analyser("lt", "lithuanian"),
        Analyser("ne", "nepali"),
        Analyser("nl", "dutch", compound_links=("", "s", "en", "e")),
        Analyser("no", "norwegian", compound_links=("", "s", "e")),
        Analyser("pl", "polish"),
        Analyser("pt", "portuguese", head_first=True),
        Analyser("ro", "romanian", head_first=True),
        Analyser("ru", "russian"),
        Analyser("sr", "serbian"),
        Analyser("sv", "swedish", compound_links=("", "s")),
        Analyser("ta", "tamil"),
        Analyser("tr", "turkish"),
        Analyser("yi", "yiddish"),
    )
}


@lru_cache(maxsize=200)
def analyser_for(tag: str) -> Analyser:
    """The analyser for any tag. A language that is not among `LANGUAGES` keeps its words as they are."""
    language = primary_language(tag)
    analyser = LANGUAGES.get(language) or Analyser(language)
    if not tag.endswith(_FIRST_EDITION):
        return analyser
    elisions = () if language == "ca" else analyser.elisions
    return Analyser(language, analyser.name, elisions, is_first_edition=True)


def first_edition(language: str) -> str:
    """The tag of the analyser that a model of format 1 was trained with. That of English has not changed."""
    return language if language == ENGLISH else language + _FIRST_EDITION
