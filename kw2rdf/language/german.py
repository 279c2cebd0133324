"""German: the capitals of its nouns, and the endings of its cases."""

import re
from collections.abc import Callable

from kw2rdf.language.analyser import Analyser

_ADJECTIVE = re.compile(r"(?:isch|lich|ig|al|ell|iv|är|ar|os|ös|ent|ant|end|iert|sam|haft)e[mnrs]?$")
_FEMININE_OR_PLURAL = ("e", "en", "ung", "ion", "eit", "enz", "anz", "ik", "schaft", "tät", "ur")
_SHORTEST_PART = 4
_NOUN_ENDINGS = ("s", "es", "ses", "n")  # of the genitive, and of the dative plural


class German(Analyser):
    declines = True

    def cased(self, phrase: str) -> str:
        *before, last = phrase.split(" ")
        cased = [word if word in self.stop_words or _ADJECTIVE.search(word) else word.capitalize() for word in before]
        return " ".join([*cased, last.capitalize()])

    def uninflected(self, phrase: str, frequency: Callable[[str], float]) -> str:
        """Gives "neuronale Netze" for "neuronalen Netzen", and "Mindestlohn" for "Mindestlohns"."""
        words = phrase.split(" ")
        if any(word in self.stop_words for word in words):  # "Theorie des Romans" needs its endings
            return phrase
        if all(word.islower() or _ADJECTIVE.search(word) for word in words[:-1]):
            endings = ("em", "en", "er") if words[-1].endswith(_FEMININE_OR_PLURAL) else ("em", "en")
            words[:-1] = [word[:-1] if word.endswith(endings) and len(word) > 4 else word for word in words[:-1]]
            first, hyphen, noun = words[-1].rpartition("-")
            forms = [noun, *(noun.removesuffix(ending) for ending in _NOUN_ENDINGS)]
            # In "-en" after an adjective, the singular would need another ending on the adjective too.
            kept = [form for form in forms if len(words) == 1 or form == noun or noun.endswith(("s", "ern", "eln"))]
            stem = self.stem(noun.casefold())
            kept = [form for form in dict.fromkeys(kept) if self.stem(form.casefold()) == stem]
            # An unknown compound declines like its last part.
            for cut in range(len(noun) - _SHORTEST_PART if len(kept) > 1 else 0):
                counts = [frequency(form[cut:].capitalize()) for form in kept]
                if any(counts):
                    words[-1] = first + hyphen + kept[counts.index(max(counts))]
                    break
        return " ".join(words)
