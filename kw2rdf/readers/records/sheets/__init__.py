"""Tables of records: the exports of databases and of DSpace, and sheets that people keep."""
