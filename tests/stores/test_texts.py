from dataclasses import replace

from kw2rdf.annotation import SimilarRecord, Subject
from kw2rdf.document import ClassMark, Heading, Section, Translation
from kw2rdf.stores.texts import pack, unpack
from tests.annotations import MENTION, RICE, annotation


def test_every_field_of_a_document_is_kept():
    whole = annotation(
        sections=(Section("1 Method", "body", "We count."),),
        translations=(Translation("de", "Titel", "Kurzfassung", ("Reis",)),),
        headings=(Heading("Rice", "(DE-588)1", "gnd"),),
        class_marks=(ClassMark("633.18", "ddc"),),
        subject_fields={"dc.subject[en]": ("Rice", "-omics")},
        identifiers={"doi": "10.5555/1"},
    )
    whole = replace(whole, concepts=(Subject(RICE, 0.5, MENTION, similar=(SimilarRecord("urn:other", 0.25),)),))
    assert unpack(pack(whole)) == whole
