import pytest

from kw2rdf.identity.matching import may_be_alike
from kw2rdf.identity.paper_version import PaperVersion


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        (("Über graph mining", "J. Roß"), ("UBER GRAPH-MINING.", "Ross, Jörg"), True),
        (("SPECTER", ""), ("SPECTER: document-level representations", "A. Cohan"), True),
        (("…We mine graphs", ""), ("Graph mining", ""), True),
        (("Mining very large graphs, part I", ""), ("Mining very large graphs, part II", ""), False),
        (("Preface", "Ada Byron"), ("Preface", "Kurt Gödel"), False),
        (("A survey of graph mining", "A. Byron"), ("A survey of text mining", "A. Byron"), False),
        (("Deep learning for image classification", ""), ("Deep learning for text classification", ""), False),
        (("…We mine graphs", ""), ("…Proteins fold", ""), False),
        (("Mining very large graphs", ""), ("Mining very large graphs: part II", ""), False),
        (("Mining very large graphs", ""), ("Mining very large graphs in linear time", ""), True),
        (("Graphs", ""), ("Graphs of protein folding", ""), False),
        (("Symmetric graph mining", ""), ("Asymmetric graph mining", ""), False),
        (("Teaching microeconomics online", ""), ("Teaching macroeconomics online", ""), False),
        (("Public libraries in Iran", ""), ("Public libraries in Iraq", ""), False),
        (("Vitamin A in children", ""), ("Vitamin D in children", ""), False),
        (("Programming in C", ""), ("Programming in C#", ""), False),
        (("Mining very large graphs", ""), ("Erratum: Mining very large graphs", ""), False),
        (("Mining very large graphs", ""), ("Mining very large graphs (correction)", ""), False),
        (("Graphs are trees", ""), ("Graphs are not trees", ""), False),
        (("A survey of data mining", ""), ("Survey of datamining", ""), True),
        (("Wages in Germnay", "A. Byron"), ("Wages in Germany", "A. Byorn"), True),
        (("图书馆分类法研究上", ""), ("图书馆分类法研究下", ""), False),
        (("???", ""), ("Protein folding", ""), False),
    ],
)
def test_what_counts_as_one_paper(one, other, same):
    one, other = (PaperVersion("", title=title, author=author) for title, author in (one, other))
    assert may_be_alike(one, other) == may_be_alike(other, one) == same
