"""The vocabularies that `vocab fetch` knows."""

from pathlib import Path
from typing import NamedTuple

from kw2rdf.support.files import cache_folder

_GITHUB = "https://raw.githubusercontent.com"


class Known(NamedTuple):
    title: str
    licence: str
    url: str
    base: str | None = None  # for one that has only relative IRIs


KNOWN = {
    "cso": Known(
        "Computer Science Ontology 3.5", "CC BY 4.0", "https://cso.kmi.open.ac.uk/download/version-3.5/CSO.3.5.csv.zip"
    ),
    "acm-ccs": Known(
        "ACM Computing Classification System",
        "free for education and research",
        "https://dl.acm.org/pb-assets/dl_ccs/acm_ccs2012-1626988337597.xml",
        base="https://dl.acm.org/ccs/",
    ),
    "agrovoc": Known("AGROVOC", "CC BY", "https://agrovoc.fao.org/latestAgrovoc/agrovoc_core.nt.zip"),
    "edam": Known("EDAM 1.25", "CC BY-SA 4.0", f"{_GITHUB}/edamontology/edamontology/HEAD/releases/EDAM_1.25.owl"),
    "physh": Known("Physics Subject Headings", "CC0 1.0", f"{_GITHUB}/physh-org/PhySH/HEAD/physh.ttl"),
    "stw": Known(
        "STW Thesaurus for Economics", "see zbw.eu/stw", "https://zbw.eu/stw/version/latest/download/stw.ttl.zip"
    ),
    "uat": Known("Unified Astronomy Thesaurus", "CC BY-SA 3.0", f"{_GITHUB}/astrothesaurus/UAT/HEAD/UAT.rdf"),
    "unesco": Known(
        "UNESCO Thesaurus",
        "CC BY-SA 3.0 IGO",
        "https://vocabularies.unesco.org/exports/thesaurus/latest/unesco-thesaurus.ttl",
    ),
}


def fetched_path(name: str) -> Path:
    return cache_folder("fetched") / (name + Path(KNOWN[name].url).suffix)
