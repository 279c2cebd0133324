"""The documents of a run's earlier pieces, for the few papers that come again and have to be merged."""

import pickle
from collections.abc import Collection

from isal import isal_zlib

from kw2rdf.batch.executors.local import Executor
from kw2rdf.batch.pieces import Piece
from kw2rdf.batch.task import Task
from kw2rdf.document import Document
from kw2rdf.identity.known_papers import Position
from kw2rdf.support.database import Database

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE pieces (number INTEGER PRIMARY KEY, piece);
    CREATE TABLE documents (number, position, document, UNIQUE (number, position));
"""


class EarlierPieces:
    """Pieces wait in a temporary file, most as no more than a range of bytes. Each is read again at most once."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._database = Database(None, _SCHEMA)

    def add(self, number: int, piece: Piece) -> None:
        packed = isal_zlib.compress(pickle.dumps(piece, pickle.HIGHEST_PROTOCOL), level=0)
        with self._database.transaction() as database:
            database.execute("INSERT INTO pieces VALUES (?, ?)", (number, packed))

    def documents(self, positions: Collection[Position]) -> dict[Position, Document]:
        for number in sorted({number for number, _ in positions}):
            self._read_again(number)
        query = "SELECT document FROM documents WHERE number = ? AND position = ?"
        return {at: pickle.loads(data) for at in positions for (data,) in self._database.rows(query, at)}

    def close(self) -> None:
        self._database.close()

    def _read_again(self, number: int) -> None:
        for (packed,) in self._database.rows("SELECT piece FROM pieces WHERE number = ?", [number]):
            task = Task(pickle.loads(isal_zlib.decompress(packed)), {}, returns_documents=True)
            documents = self._executor.submit(task).result().documents
            with self._database.transaction() as database:
                database.execute("DELETE FROM pieces WHERE number = ?", [number])
                rows = ((number, position, pickle.dumps(document)) for position, document in enumerate(documents))
                database.executemany("INSERT INTO documents VALUES (?, ?, ?)", rows)
