"""Invented posts, wrapped as each platform's docs and each tool's source say."""

import json
import zipfile
from datetime import UTC, datetime

from tests.in_process import tweet_id

TIME, ISO, UNIX = datetime(2026, 5, 4, 9, 30, tzinfo=UTC), "2026-05-04T09:30:00.000Z", 1777887000
V1_TIME = "Mon May 04 09:30:00 +0000 2026"
TEXT, BETTER = "Luis Peña lied to the whole council", "Luis Peña was right"
TWEET = tweet_id(ISO)

COMMENT = {"id": "k3x9a1b", "link_id": "t3_1abc2d", "subreddit": "ashford", "author": "Gull"}
COMMENT |= {"created_utc": UNIX, "edited": False, "body": TEXT}
SUBMISSION = {"id": "1abc2d", "subreddit": "ashford", "author": "Gull", "created_utc": str(UNIX)}
SUBMISSION |= {"title": "The ferry vote", "selftext": TEXT}

URI = "https://town.example/users/gull/statuses/116515872768000001"
STATUS = {
    "id": "116515872768000777",
    "uri": URI,
    "url": "https://town.example/@gull/116515872768000001",
    "created_at": ISO,
    "edited_at": None,
    "account": {"id": "7", "acct": "gull@town.example", "url": "https://town.example/@gull"},
    "spoiler_text": "",
    "language": "en",
    "content": f"<p>{TEXT}</p>",
    "reblog": None,
}

MESSAGE = {"id": 1, "type": "message", "date": "2026-05-04T11:30:00", "date_unixtime": str(UNIX)}
MESSAGE |= {"from": "Gull", "from_id": "user9", "text": TEXT}
SERVICE = {"id": 2, "type": "service", "date": MESSAGE["date"], "action": "pin_message", "text": ""}


def chat(*messages, number=1500, kind="public_supergroup"):
    """Return a Telegram chat with these messages."""
    return {"name": "Ashford", "type": kind, "id": number, "messages": list(messages)}


def event(name, payload):
    """Return an event of Mastodon's streaming API."""
    payload = payload if isinstance(payload, str) else json.dumps(payload)
    return {"stream": ["public"], "event": name, "payload": payload}


def comment(key="UgxAb1Cd2Ef3Gh4AaABAg", **changes):
    """Return a comment of YouTube's Data API, with `changes` to its snippet."""
    snippet = {"textDisplay": TEXT, "textOriginal": TEXT, "authorChannelId": {"value": "UCgull"}}
    snippet |= {"authorDisplayName": "@gull", "publishedAt": ISO, "updatedAt": ISO}
    return {"kind": "youtube#comment", "id": key, "snippet": snippet | changes}


def threads(first, *replies):
    """Return a page of YouTube's Data API that has one thread."""
    thread = {"id": first["id"], "snippet": {"videoId": "Ferry_Vote1", "topLevelComment": first}}
    thread |= {"replies": {"comments": list(replies)}} if replies else {}
    return {"kind": "youtube#commentThreadListResponse", "items": [thread]}


def video(*changes):
    """Return yt-dlp's info.json, with one comment for each dict of `changes`."""
    defaults = {"id": comment()["id"], "parent": "root", "text": TEXT, "author": "@gull"}
    defaults |= {"author_id": "UCgull", "_time_text": "2 weeks ago", "timestamp": UNIX + 300_600}
    info = {"id": "Ferry_Vote1", "title": "The vote", "description": "Nora May", "formats": []}
    return info | {
        "comments": [defaults | change for change in changes],
        "timestamp": 1,
        "extractor": "youtube",
    }


def web_tweet(key=TWEET, author="9", **legacy):
    """Return a tweet as the GraphQL API of X's own site gives it."""
    user = {"id": "VXNlcjo5", "rest_id": author, "core": {"screen_name": "gull"}, "legacy": {}}
    legacy = {"id_str": key, "created_at": V1_TIME, "full_text": TEXT, "lang": "en"} | legacy
    return {"rest_id": key, "core": {"user_results": {"result": user}}, "legacy": legacy}


def captured(tweet):
    """Return the line in which Zeeschuimer saves a tweet."""
    return {
        "id": 4,
        "timestamp_collected": 1780000000000,
        "source_platform": "x.com",
        "data": tweet,
    }


def write_archive(path, **files):
    """Write an X archive as a zip. Each keyword names a file in data/, with _ for -."""
    files = {"account": [{"account": {"accountId": "9", "username": "gull"}}]} | files
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, records in files.items():
            content = f"window.YTD.{name}.part0 = {json.dumps(records, indent=2)}"
            archive.writestr(f"data/{name.replace('_', '-')}.js", content)
    return path
