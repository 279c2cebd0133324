"""Reading MeSH's descriptors in XML (https://www.nlm.nih.gov/mesh/xml_data_elements.html)."""

from kw2rdf.readers.fields import language_tag
from kw2rdf.readers.source import Limits, Source
from kw2rdf.readers.xml import iterparse
from kw2rdf.vocabulary.listing import Label, LabelKind, ListedConcept, Listing

MESH = "http://id.nlm.nih.gov/mesh/"  # as in MeSH's RDF, so that both give the same concepts
_PUBLICATION_TYPE = "2"  # a descriptor of this class, such as Review, says what a paper is, not what it is about


def read_mesh(source: Source) -> Listing:
    listing = Listing(scheme=MESH, title="Medical Subject Headings")
    with source.open() as file:
        for record in iterparse(file, source.name, ["DescriptorRecord"], Limits()):
            language = language_tag(record.xpath("string(../@LanguageCode)") or "eng")
            labels = [Label(LabelKind.PREFERRED, record.findtext("DescriptorName/String", ""), language)]
            for term in record.iterfind("ConceptList/Concept/TermList/Term"):
                kind = LabelKind.HIDDEN if term.get("IsPermutedTermYN") == "Y" else LabelKind.ALTERNATIVE
                labels.append(Label(kind, term.findtext("String", ""), language))
            related = record.iterfind("SeeRelatedList/SeeRelatedDescriptor/DescriptorReferredTo/DescriptorUI")
            entry = ListedConcept(
                labels=labels,
                related=[f"{MESH}{number.text}" for number in related],
                grouping=record.get("DescriptorClass") == _PUBLICATION_TYPE,
            )
            entry.notations += tuple(number.text or "" for number in record.iterfind("TreeNumberList/TreeNumber"))
            listing.entries[MESH + record.findtext("DescriptorUI", "").strip()] = entry
    by_tree_number = {number: iri for iri, entry in listing.entries.items() for number in entry.notations}
    for entry in listing.entries.values():
        parents = (number.rpartition(".")[0] for number in entry.notations)
        entry.broader = [by_tree_number[parent] for parent in parents if parent in by_tree_number]
    return listing
