"""Rebuild the shipped concept models in kw2rdf/data/ from the train parts of the corpora.

    python -m scripts.build_concept_ranker --tables      # first word-usage.kw2rdf, and CSO's field, then the next
    python -m scripts.build_concept_ranker               # concepts.kw2rdf
    python -m scripts.build_concept_ranker --semantic    # concepts-semantic.kw2rdf; needs that extra

The tables depend on the analysers. The rankers see the built-in models' keyword scores too.
"""

import sys
from dataclasses import replace

from benchmarks.concept_sets import SEMANTIC, VOCABULARIES, documents, general_model, vocabulary
from kw2rdf.concepts.candidates import usage
from kw2rdf.concepts.ranking.ranker import FORMAT, KIND, shipped, shipped_path
from kw2rdf.support.archive import save_archive
from scripts.concept_models.profiles import train_concepts
from scripts.concept_models.tables import USAGE_CORPORA, cso_scope, word_usage

if __name__ == "__main__":
    if "--tables" in sys.argv:
        tables = {language: word_usage(language).state() for language in USAGE_CORPORA}
        save_archive(usage.PATH, usage.KIND, usage.FORMAT, tables, compress=False)
    scope = None if SEMANTIC else cso_scope() if "--tables" in sys.argv else shipped(semantic=False)[0].scope
    cso = replace(train_concepts(documents("cso-gold", "train"), vocabulary("cso-gold")), scope=scope)
    parts = {"general": general_model(VOCABULARIES).state(), "cso": cso.state()}
    save_archive(shipped_path(semantic=SEMANTIC), KIND, FORMAT, parts)
