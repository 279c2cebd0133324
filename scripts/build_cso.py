"""Rebuild the built-in CSO: kw2rdf/data/cso.csv.xz, and cso.compiled from it.

    pip download --no-deps cso-classifier==2.3.2
    python scripts/build_cso.py cso_classifier-2.3.2-py3-none-any.whl

Without the wheel only cso.compiled is rebuilt, which is needed after a change to tokens or to compiling.

The Computer Science Ontology is by the Knowledge Media Institute of The Open University, under CC BY 4.0.
The table keeps its labels and relations, in its makers' dialect, and drops the rows that repeat what others say.
"""

import lzma
import sys
import zipfile

from kw2rdf.language import ENGLISH
from kw2rdf.support.archive import State, save_archive
from kw2rdf.vocabulary.loading import CSO_COMPILED, KIND, compile_file
from kw2rdf.vocabulary.matching.index import index_version
from kw2rdf.vocabulary.thesaurus import FORMAT, Thesaurus

CSO_TABLE = CSO_COMPILED.with_name("cso.csv.xz")
KEPT_RELATIONS = (";rdfs:label;", ";klink:broaderGeneric;", ";klink:contributesTo;", ";klink:primaryLabel;")


def derive_table(wheel: str) -> None:
    with zipfile.ZipFile(wheel) as archive:
        rows = archive.read("classifier/models/cso.csv").decode().splitlines()
    kept = sorted({row for row in rows if any(relation in row for relation in KEPT_RELATIONS)})
    CSO_TABLE.write_bytes(lzma.compress("".join(f"{row}\n" for row in kept).encode()))


def compiled() -> dict[str, State]:
    tables = compile_file(CSO_TABLE, None, ENGLISH)
    return {"tables": tables, index_version(ENGLISH): Thesaurus("cso", tables).build_index(ENGLISH)}


if __name__ == "__main__":
    if len(sys.argv) > 1:
        derive_table(sys.argv[1])
    save_archive(CSO_COMPILED, KIND, FORMAT, compiled(), compress=False)  # unpacking would slow every start
