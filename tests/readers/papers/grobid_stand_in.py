"""A local HTTP server that answers as GROBID does, where no real one can run."""

import threading
from contextlib import contextmanager
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.helpers import EXAMPLES

TEI = (EXAMPLES / "papers" / "lexical-chains.tei.xml").read_bytes()


@contextmanager
def stand_in(answer=lambda pdf: (200, TEI), alive=200):
    """Yield a server with `url`, `requests` (each one's form fields) and `closing` (an event to hang on).

    `answer` turns a PDF's bytes into a status and a body, or into None to hang up.
    A body of None trickles in for ever.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.reply(alive, b"true")

        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            form = BytesParser().parsebytes(f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + body)
            fields = {
                part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
                for part in form.get_payload()
            }
            server.requests.append({**fields, "path": self.path, "accept": self.headers["Accept"]})
            if reply := answer(fields["input"]):
                self.reply(*reply)

        def reply(self, status, body):
            self.send_response(status)
            self.send_header("Content-Length", str(10**6 if body is None else len(body)))
            self.end_headers()
            self.wfile.write(body or b"")
            while body is None and not server.closing.wait(0.05):
                self.wfile.write(b" ")

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.requests = []
    server.closing = threading.Event()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.closing.set()
        server.shutdown()
        server.server_close()
