from math import prod

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kw2rdf.concepts import traits
from kw2rdf.concepts.traits import BY_MODEL, NESTED, PART, Conditions, Factors, Having, have
from kw2rdf.language import tokens
from kw2rdf.vocabulary.matching import index

FLAGS = ("PUNCTUATION", "STOP", "NUMBER", "CAPITAL", "ACRONYM", "PLURAL", "JOINED", "LETTER", "SENTENCE_END", "OPENING")
BITS = [getattr(tokens, name) for name in FLAGS] + [
    value
    for module in (index, traits)
    for name, value in vars(module).items()
    if name.isupper() and name[0] != "_" and name not in (*FLAGS, "WHOLE_KEYWORD")
]
SETS = st.sets(st.sampled_from(BITS))


def test_each_trait_has_a_bit_of_its_own_above_the_flags_of_tokens():
    assert len(set(BITS)) == len(BITS) and all(bit.bit_count() == 1 for bit in BITS)
    assert min(BITS[len(FLAGS) :]) > np.iinfo(tokens.tokenize(["word"]).flags.dtype).max


@given(st.lists(SETS), st.sets(st.sampled_from(BITS), max_size=2), st.sets(st.sampled_from(BITS), max_size=2))
def test_conditions_agree_with_sets(rows, every, but_no):
    but_no -= every
    values, condition = np.array([sum(row) for row in rows], np.intp), Having(sum(every), sum(but_no))
    wanted = [every <= row and not but_no & row for row in rows]
    assert have(values, *condition).tolist() == wanted
    assert Conditions(Having(), condition)(values).tolist() == [[True] * len(rows), wanted]


@given(st.lists(SETS.map(sum)))
def test_each_factor_applies_once(rows):
    factors = {NESTED | PART: 0.5, index.LOOSE: 3, BY_MODEL: 0}
    wanted = [prod(factor for bits, factor in factors.items() if row & bits) for row in rows]
    assert Factors(factors)(np.array(rows, np.intp)).tolist() == wanted
