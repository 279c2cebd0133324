from kw2rdf.document import Document
from kw2rdf.language.batch import batched, evenly_batched


def test_even_batches_keep_the_order_and_leave_no_small_rest():
    documents = [Document(id=str(number), text="x" * 9_600) for number in range(125)]
    assert [*map(len, batched(documents))] == [60, 60, 5]
    assert [*evenly_batched(documents)] == [documents[:63], documents[63:]]
    assert [*evenly_batched([])] == []
