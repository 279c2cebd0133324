"""Writing a store's content, or what may be published of it, in any format."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count, islice, takewhile
from pathlib import Path
from typing import BinaryIO

from kw2rdf.errors import StoreError, UsageError
from kw2rdf.export.dspace.items import DSpace, field_of
from kw2rdf.export.dspace.rows import BatchEdit
from kw2rdf.export.marc.catalogue import Marc, marc_export
from kw2rdf.export.marc.syntaxes import write_records
from kw2rdf.export.policy import Exported, Policy, Publisher
from kw2rdf.export.sheet import sheet_rows
from kw2rdf.export.triples import names_a_reviewer, published_triples
from kw2rdf.rdf.formats import RDF_FORMATS, check_format, format_of
from kw2rdf.rdf.results import CSV_HEADER
from kw2rdf.rdf.syntax import write_triples
from kw2rdf.rdf.terms import Triple
from kw2rdf.readers.source import Source, explaining, plain_name
from kw2rdf.stores import Store
from kw2rdf.support.files import compressing, replacing

logger = logging.getLogger(__name__)

CATALOGUE_FORMATS = {
    "dspace": (".csv", "text/csv"),
    "marc": (".mrc", "application/marc"),
    "marcxml": (".marcxml", "application/marcxml+xml"),
    "mrk": (".mrk", "text/plain"),
    "marcjson": (".marcjson", "application/json"),
}
FORMATS = (*RDF_FORMATS, *CATALOGUE_FORMATS, "csv")
_MARC_FORMATS = ("marc", "marcxml", "mrk", "marcjson")
_BY_EXTENSION = {extension: format for format, (extension, _) in CATALOGUE_FORMATS.items()} | {".marc": "marc"}
_WITH_MARC_RECORDS = {".xml": "marcxml", ".json": "marcjson"}  # otherwise these are RDF


def export(
    store: Store,
    file: BinaryIO,
    format: str | None = None,
    policy: Policy | None = None,
    dspace: DSpace = DSpace(),  # noqa: B008 (it is frozen)
    marc: Marc = Marc(),  # noqa: B008
) -> Exported:
    """Without a policy, RDF holds all that the store does. Only N-Quads, a dump, has the reviewers' names."""
    format = _checked(format or _format_for(None, marc), dspace, marc)
    publisher, result = Publisher(store, policy or Policy()), Exported()
    if format == "dspace":
        edit = BatchEdit(store, publisher.publications(), dspace)
        file.writelines(edit.files(len(edit) or 1))
        edit.remember()
        result.is_empty, result.without_row = not edit, edit.without_row
        if len(edit) > dspace.rows:
            logger.warning("DSpace may refuse over %d rows; with `to_file` they are split into files", dspace.rows)
    elif format in _MARC_FORMATS:
        write_records(marc_export(store, publisher, marc, format, result), file, format)
    elif format == "csv":
        file.write(CSV_HEADER)
        for publication in publisher.publications():
            result.is_empty = False
            file.write(sheet_rows(publication))
    else:

        def is_kept(triple: Triple) -> bool:
            result.is_empty = False
            return format == "nquads" or not names_a_reviewer(triple)

        if policy:
            papers = (one.paper for one in publisher.publications() if one.paper.headings)
            write_triples(filter(is_kept, published_triples(store, papers, policy.language)), file, format)
        else:
            store.export(file, format, keep=is_kept)
    return result


def export_file(
    store: Store,
    path: Path,
    format: str | None = None,
    policy: Policy | None = None,
    dspace: DSpace = DSpace(),  # noqa: B008
    marc: Marc = Marc(),  # noqa: B008
    *,
    force: bool = False,
) -> Exported:
    """Write a file, or for DSpace as many as it needs. The format is by default that of its name.

    Without `force`, an earlier file is not replaced by one that is empty or lacks records.
    """
    format = _checked(format or _format_for(path, marc), dspace, marc)
    if any(own and path.exists() and own.exists() and path.samefile(own) for own in (dspace.items, marc.records)):
        raise UsageError(f"{path} is an input, and would be written over; choose another name for the output")
    if Path(store.location).is_dir() and path.resolve().is_relative_to(Path(store.location).resolve()):
        raise UsageError(f"{path} is inside the store; choose another place for the output")
    is_guarded = not force and path.is_file() and path.stat().st_size > 0

    def check(result: Exported) -> Exported:
        if is_guarded and (result.is_empty or result.failures):
            cause = result.failures[0].message.partition(";")[0] if result.failures else "the store has nothing for it"
            raise StoreError(f"{path} stays as it was, since {cause}; give `force` to replace it")
        return result

    if format != "dspace" or (path.exists() and not path.is_file()):
        with _written(path) as file:
            return check(export(store, file, format, policy, dspace, marc))
    edit = BatchEdit(store, Publisher(store, policy or Policy()).publications(), dspace)
    result = check(Exported(is_empty=not edit, without_row=edit.without_row))
    _write_parts(list(edit.files(dspace.rows)), path, dspace)
    edit.remember()
    return result


def _write_parts(parts: list[bytes], path: Path, dspace: DSpace) -> None:
    """subjects.csv, subjects.part2.csv and so on. Later parts of an earlier export go, or they would undo this one."""
    stem = plain_name(path.name).stem
    names = (path.with_name(f"{stem}.part{number}{path.name.removeprefix(stem)}") for number in count(2))
    paths = [path, *islice(names, len(parts) - 1)]
    for other in paths[1:]:
        if other.exists() and not _is_part(other, dspace):
            raise UsageError(f"{other} is needed for a part, and is some other file; choose another name for {path}")
    with ExitStack() as files:
        for name, part in zip(paths, parts, strict=True):
            files.enter_context(_written(name)).write(part)
    for outdated in takewhile(lambda name: name.is_file() and _is_part(name, dspace), names):
        outdated.unlink()
    if paths[1:]:
        logger.warning("DSpace takes %d rows at a time, so import each of %s", dspace.rows, ", ".join(map(str, paths)))


def _is_part(path: Path, dspace: DSpace) -> bool:
    with explaining(str(path)):
        header = Source(str(path), path).head(4096).decode(errors="replace").partition("\r\n")[0]
    first, *columns = header.split(",")
    is_input = dspace.items and path.samefile(dspace.items)
    return not is_input and first == "id" and set(map(field_of, columns)) == {dspace.field}


@contextmanager
def _written(path: Path) -> Iterator[BinaryIO]:
    with replacing(path) as file, compressing(file, path) as compressed:
        yield compressed


def _format_for(path: Path | None, marc: Marc) -> str:
    extension = plain_name(path.name).suffix.lower() if path else ""
    if marc.records:
        return (_BY_EXTENSION | _WITH_MARC_RECORDS).get(extension) or marc.syntax()
    if not extension:
        return "turtle"
    if (format := _BY_EXTENSION.get(extension) or format_of(str(path))) and format in FORMATS:
        return format
    raise UsageError(f"the name {path} does not tell a format; give `format`, one of {', '.join(FORMATS)}")


def _checked(format: str, dspace: DSpace, marc: Marc) -> str:
    check_format(format, FORMATS)
    if format != "dspace" and dspace != DSpace():
        raise UsageError("`DSpace.field`, `DSpace.items` and `DSpace.rows` need `format` dspace")
    if format not in _MARC_FORMATS and marc != Marc():
        raise UsageError(f"`Marc.records` and `Marc.source` need one of {', '.join(_MARC_FORMATS)} as `format`")
    return format
