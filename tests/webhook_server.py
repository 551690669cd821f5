"""A webhook on loopback, whose address holds a secret. It can refuse what a chat service does."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer

SECRET = "invented-secret"


def slack(body):
    """Slack answers no_text to a message with nothing to show."""
    return body["text"] if body.get("text") and "attachments" not in body else None


def discord(body):
    """Discord needs content of up to 2,000 characters, and an id in each attachment."""
    content = body.get("content", "")
    fits = 0 < len(content.encode("utf-16-le")) // 2 <= 2_000
    return content if fits and all("id" in file for file in body.get("attachments", ())) else None


def mattermost(body):
    """Mattermost needs a text, and takes only a type of post that starts with custom_."""
    return body.get("text") if body.get("type", "custom_").startswith("custom_") else None


def teams(body):
    """A Teams workflow posts each attachment, which must be an Adaptive Card."""
    if body.get("type") != "message" or not body.get("attachments"):
        return None
    [attachment] = body["attachments"]
    card = attachment["content"]
    kinds = attachment["contentType"], card["type"], card["version"]
    if kinds != ("application/vnd.microsoft.card.adaptive", "AdaptiveCard", "1.2"):
        return None
    [[run]] = (block["inlines"] for block in card["body"])
    return run["text"] if run["type"] == "TextRun" else None  # a TextBlock would show Markdown


PATHS = {
    slack: f"services/T000/B000/{SECRET}",
    discord: f"api/webhooks/1000/{SECRET}",
    mattermost: f"hooks/{SECRET}",
    teams: f"workflows/0a0a/triggers/manual/paths/invoke?api-version=1&sig={SECRET}",
}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.received.append((self.path, self.headers["Content-Type"], body))
        self.send_response_only(self.server.answer_to(body))
        self.send_header("Location", "/elsewhere")
        self.end_headers()


class Webhook(HTTPServer):
    """Answers with each of `statuses` in turn, and then with 204.

    As one of the chat services above, it answers 400 unless that has a line to add to `shown`.
    """

    def __init__(self, service=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.service, self.received, self.statuses, self.shown = service, [], [], []
        self.address = f"http://127.0.0.1:{self.server_port}/{PATHS.get(service, SECRET)}"

    def answer_to(self, body):
        if self.statuses:
            return self.statuses.pop(0)
        if self.service:
            line = self.service(body)
            if not line:
                return 400
            self.shown.append(line)
        return 204
