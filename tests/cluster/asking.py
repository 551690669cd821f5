"""What a test cluster's own HTTP server says of it."""

import json
import time
from urllib.request import ProxyHandler, Request, build_opener


def ask(variables, path):
    """Return the JSON at a path of the API of the cluster that these variables name."""
    token = {"Authorization": f"Bearer {variables['RAY_AUTH_TOKEN']}"}
    request = Request(f"{variables['RAY_API_SERVER_ADDRESS']}/api/{path}", headers=token)
    with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
        return json.load(response)


def alive(variables, kind):
    """Return the cluster's live "nodes" or "actors"."""
    rows = ask(variables, f"v0/{kind}?detail=1&limit=1000")["data"]["result"]["result"]
    return [row for row in rows if row["state"] == "ALIVE"]


def wait_for(look, pause=0.5):
    """Call `look` until it returns something true, and return that. Fail after five minutes."""
    deadline = time.monotonic() + 300
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(pause)
    return found
