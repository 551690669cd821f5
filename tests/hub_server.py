"""The two routes of the Hugging Face Hub that a download uses, over local folders."""

import hashlib
import json
import re
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

_INFO = re.compile(r"/api/models/([^/]+/[^/?]+)(?:/revision/([^?]+))?(?:\?.*)?")
_FILE = re.compile(r"/([^/]+/[^/]+)/resolve/([^/]+)/(.+)")


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.revisions, self.folders, self.asked, self.is_down = {}, {}, [], False

    def upload(self, repository, folder, *tags):
        commit = hashlib.sha1(f"{repository} {len(self.folders)}".encode()).hexdigest()
        self.folders[commit] = folder
        self.revisions.setdefault(repository, {}).update(
            dict.fromkeys([commit, "main", *tags], commit)
        )
        return commit


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        hub.asked.append(self.path)
        if hub.is_down:
            return self.answer(403)
        if "/tree/" in self.path:  # a tokenizer asks for a folder of chat templates
            return self.answer(404, {"X-Error-Code": "EntryNotFound"})
        route = _INFO.fullmatch(self.path) or _FILE.fullmatch(self.path)
        if not route or route[1] not in hub.revisions:
            return self.answer(404, {"X-Error-Code": "RepoNotFound"})
        if not (commit := hub.revisions[route[1]].get(route[2] or "main")):
            return self.answer(404, {"X-Error-Code": "RevisionNotFound"})
        if route.re is _INFO:
            return self.answer(200, {}, json.dumps({"id": route[1], "sha": commit}).encode())
        if not (file := hub.folders[commit] / route[3]).is_file():
            return self.answer(404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit})
        etag = hashlib.sha256(content := file.read_bytes()).hexdigest()
        return self.answer(200, {"X-Repo-Commit": commit, "ETag": f'"{etag}"'}, content)

    do_HEAD = do_GET

    def answer(self, status, headers=(), content=b""):
        self.send_response(status)
        for name, value in {**dict(headers), "Content-Length": len(content)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def hub_server():
    with Hub() as hub:
        Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield hub
        finally:
            hub.shutdown()
