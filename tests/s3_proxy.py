"""A proxy on loopback before the tests' S3 server, which fails as a network or a bucket can."""

import socket
import struct
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from re import findall, search
from threading import Thread
from urllib.parse import parse_qs, unquote, urlsplit


@dataclass
class Rule:
    pattern: str
    fault: object
    times: float
    hits: int = 0


class Exchange(BaseHTTPRequestHandler):
    """One request. A fault is a function that takes it, and answers in its own way, if at all."""

    protocol_version = "HTTP/1.1"

    def handle_any(self):
        self.close_connection = True
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        words = " ".join([self.command, self.path, *self.headers]).lower()
        self.server.seen.append((self.command, self.path, len(self.body)))
        for rule in self.server.rules:
            if rule.hits < rule.times and search(rule.pattern.lower(), words):
                rule.hits += 1
                return rule.fault(self)
        return self.answer(*self.forward())

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = handle_any

    def forward(self):
        """The Host header stays, as the signature covers it."""
        with closing(HTTPConnection(self.server.upstream)) as connection:
            connection.request(self.command, self.path, self.body, dict(self.headers))
            response = connection.getresponse()
            return response.status, dict(response.headers), response.read()

    def answer(self, status, headers, body, share=1):
        self.send_response_only(status)
        headers = {"Content-Length": len(body)} | headers | {"Connection": "close"}
        headers.pop("Transfer-Encoding", None)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body[: int(len(body) * share)])


def cut(exchange):
    exchange.answer(*exchange.forward(), share=0.5)


def reset(exchange):
    cut(exchange)
    exchange.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    exchange.connection.close()


def lose_answer(exchange):
    exchange.forward()


def refuse(status, code):
    body = f"<Error><Code>{code}</Code><Message>Refused</Message></Error>".encode()
    return lambda exchange: exchange.answer(status, {}, body)


def rights_to_folders(folders, denied, hides_missing_keys):
    """Return a fault that enforces an IAM policy on `FOLDER/*`, noting refusals in `denied`.

    As in AWS's example for home folders, that limits both the objects' keys and a listing's prefix.
    With `hides_missing_keys`, a missing object is forbidden, as it is without s3:ListBucket.
    """

    def enforce(exchange):
        address = urlsplit(exchange.path)
        query = parse_qs(address.query, keep_blank_values=True)
        key = unquote(address.path).removeprefix("/").partition("/")[2]
        if "delete" in query:
            names = findall("<Key>(.*?)</Key>", exchange.body.decode())
        else:
            names = [key] if key else query.get("prefix", [""])
        outside = [name for name in names if not name.startswith(tuple(f"{x}/" for x in folders))]
        denied.extend(outside)
        if not outside:
            status, *answer = exchange.forward()
            if not (status == 404 and hides_missing_keys):
                return exchange.answer(status, *answer)
        return refuse(403, "AccessDenied")(exchange)

    return enforce


class Proxy(ThreadingHTTPServer):
    """`seen` has the method, path and size of each request."""

    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), Exchange)
        self.upstream, self.rules, self.seen = urlsplit(upstream).netloc, [], []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def on(self, pattern, fault, times=float("inf")):
        """`pattern` is sought in the method, the path and the headers' names, joined by spaces."""
        self.rules.append(rule := Rule(pattern, fault, times))
        return rule

    def handle_error(self, request, address):
        """A client may hang up on a body that it does not need."""


@contextmanager
def serving(server):
    with server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
