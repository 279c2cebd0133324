import pytest

from kw2rdf.document import ClassMark, Heading, Translation
from tests.readers.helpers import documents

MODS = """<mods xmlns="http://www.loc.gov/mods/v3">
<titleInfo lang="fre"><nonSort>L'</nonSort><title>abeille</title><subTitle>un essai</subTitle></titleInfo>
<titleInfo type="translated" lang="eng"><title>The bee</title></titleInfo>
<titleInfo type="abbreviated"><title>Ab.</title></titleInfo>
<name><namePart type="given">Ann</namePart><namePart type="family">Lee</namePart></name>
<name><namePart>Ray, Bo</namePart><role><roleTerm>ths</roleTerm></role></name>
<abstract lang="fre">Elle hiverne.</abstract><abstract lang="eng">It winters.</abstract>
<originInfo><dateCaptured>2024</dateCaptured><dateIssued>2019-03</dateIssued></originInfo>
<language><languageTerm type="code">fre</languageTerm></language>
<subject lang="fre"><topic>ruche</topic><topic>hiver</topic></subject>
<subject authority="lcsh" valueURI="http://example.org/bees"><topic>Bees</topic><geographic>France</geographic></subject>
<classification authority="ddc">638/.1</classification>
<identifier type="doi" invalid="yes">10.5555/old</identifier><identifier type="hdl">99999/7</identifier>
<relatedItem type="host"><titleInfo><title>Apis</title></titleInfo><identifier type="doi">10.5555/journal</identifier>
<part>
<detail type="volume"><number>4</number></detail><extent><start>5</start><end>9</end></extent></part></relatedItem>
</mods>"""


@pytest.mark.parametrize("wrapper", ["{}", "<modsCollection>{}</modsCollection>", "<mets><xmlData>{}</xmlData></mets>"])
def test_what_a_record_says(wrapper):
    [document] = documents("a.xml", wrapper.format(MODS))
    assert (document.title, document.abstract) == ("L'abeille: un essai", "Elle hiverne.")
    assert document.translations == (Translation("en", "The bee", "It winters."),)
    assert (document.authors, document.year, document.language) == (("Lee, Ann",), 2019, "fr")
    assert (document.venue, document.volume, document.pages) == ("Apis", "4", "5-9")
    assert (document.keywords, document.identifiers) == (("ruche", "hiver"), {"handle": "99999/7"})
    assert document.headings == (Heading("Bees", "http://example.org/bees", "lcsh"),)
    assert document.class_marks == (ClassMark("638.1", "ddc"),)
