"""A receiver of webhooks on loopback. Import the `webhooks` fixture into a test module."""

import json
import socket
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

HOST = "127.0.0.1"


class Webhooks(ThreadingHTTPServer):
    def __init__(self, tls=None):
        super().__init__((HOST, 0), _Handler)
        self.posts = []
        """The path and the JSON of each post that was accepted."""
        self.statuses = {}
        """What to answer in place of 200, by path."""
        self.authorization = None
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://{HOST}:{self.server_port}"


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        payload = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status = self.server.statuses.get(self.path, 200)
        if status == 200:
            self.server.posts.append((self.path, payload))
            self.server.authorization = self.headers["Authorization"]
        self._answer(status)

    def do_GET(self):
        self._answer(200)

    def _answer(self, status):
        self.send_response(status)
        self.send_header("Location", "/sign-in")
        self.send_header("Content-Length", "2")
        self.end_headers()
        self.wfile.write(b"ok")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def webhooks(tmp_path_factory, monkeypatch):
    """Starts a server when called. No name but loopback's resolves meanwhile, so that nothing can reach a vendor."""
    servers, resolve = [], socket.getaddrinfo

    def only_loopback(host, *arguments, **options):
        if host != HOST:
            pytest.fail(f"{host} is not loopback")
        return resolve(host, *arguments, **options)

    def start(is_secure=False):
        tls = None
        if is_secure:
            authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            authority.issue_cert(HOST).configure_cert(tls)
            authority.cert_pem.write_to_path(bundle := tmp_path_factory.mktemp("authority") / "ca.pem")
            monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(bundle))
        servers.append(server := Webhooks(tls))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    monkeypatch.setenv("no_proxy", "*")
    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
