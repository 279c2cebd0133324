"""How the shipped concept models are learnt. `build_concept_ranker.py` runs it."""
