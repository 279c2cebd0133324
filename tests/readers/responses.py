"""Made-up answers of a repository."""

DELETED = '<record><header status="deleted"><identifier>oai:x:gone</identifier></header></record>'
DIM = """<dim xmlns="http://www.dspace.org/xmlns/dspace/dim">
<field mdschema="dc" element="title" lang="en">Maps</field>
<field mdschema="dc" element="identifier" qualifier="uri">http://hdl.handle.net/12/3</field></dim>"""


def record(key, *fields, metadata=""):
    elements = metadata or "".join(f"<dc:{name}>{value}</dc:{name}>" for name, value in (("title", key), *fields))
    return f"<record><header><identifier>{key}</identifier></header><metadata>{elements}</metadata></record>"


def response(content):
    namespaces = 'xmlns="http://www.openarchives.org/OAI/2.0/" xmlns:dc="http://purl.org/dc/elements/1.1/"'
    return f"<OAI-PMH {namespaces}><responseDate>2026-03-04T10:00:00Z</responseDate>{content}</OAI-PMH>"


def page(records, token=""):
    return response(f"<ListRecords>{records}<resumptionToken>{token}</resumptionToken></ListRecords>")


def formats(*prefixes):
    entries = (f"<metadataFormat><metadataPrefix>{prefix}</metadataPrefix></metadataFormat>" for prefix in prefixes)
    return response(f"<ListMetadataFormats>{''.join(entries)}</ListMetadataFormats>")
