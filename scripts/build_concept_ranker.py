"""Rebuild kw2rdf/data/concepts.kw2rdf from the train parts of the concept corpora.

    python -m scripts.build_concept_ranker
    python -m scripts.build_concept_ranker --semantic    # concepts-semantic.kw2rdf; needs that extra

The rankers see the default model's keyword scores, so run this after that model has changed.
"""

from dataclasses import replace

from benchmarks.concept_sets import SEMANTIC, VOCABULARIES, documents, general_model, vocabulary
from kw2rdf.concepts.ranking.ranker import FORMAT, KIND, PART, ConceptModel, Scope, shipped_path
from kw2rdf.concepts.training import train_concepts
from kw2rdf.keywords.model import Model
from kw2rdf.namespaces import PREFIXES
from kw2rdf.support.archive import save_archive

if __name__ == "__main__":
    trained = train_concepts(documents("cso-gold", "train"), vocabulary("cso-gold"), Model.default())
    cso = replace(ConceptModel.from_state(trained.parts[PART]), scope=Scope(PREFIXES["cso"], has_everyday_words=True))
    parts = {"general": general_model(VOCABULARIES).state(), "cso": cso.state()}
    save_archive(shipped_path(semantic=SEMANTIC), KIND, FORMAT, parts)
