import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests


class Forward(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.seen.append((self.path, dict(self.headers), body))
        status, headers, reply = self.server.rule(self, body) or self.forward(body)
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(reply)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply)

    def forward(self, body):
        headers = {name: self.headers[name] for name in ("Accept", "Content-Type")}
        response = requests.post(self.server.target + self.path, body, headers=headers, timeout=60)
        return response.status_code, {}, response.content

    def log_message(self, *arguments):
        pass


@pytest.fixture
def proxy(oxigraph_server):
    """`rule(handler, body)` may answer in the server's place."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Forward) as proxy:
        proxy.target, proxy.seen, proxy.rule = oxigraph_server.root, [], lambda handler, body: None
        proxy.url = f"http://127.0.0.1:{proxy.server_port}/query"
        threading.Thread(target=proxy.serve_forever, args=[0.01]).start()
        yield proxy
        proxy.shutdown()
