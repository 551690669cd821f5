"""Reddit: comments and submissions, as in dumps, the API's listings and PRAW's tables."""

import re
from typing import Any

from tdsc.readers.formats.rows import first_text, has_column
from tdsc.readers.platforms.base import Known, Platform

GONE = re.compile(r"\[ ?(deleted|removed)(?: by \w+)? ?\]", re.IGNORECASE)
"""What stands in place of a text that was taken down."""

_SUBMISSION = "t3_"
_OWN_COLUMNS = ("subreddit", "selftext", "link_id", "created_utc")
_QUOTATION = re.compile(
    r"""^[ ]{0,3} (?:>|&gt;) (?!!)  # >! opens a spoiler
    (?: [ \t\r]*+$
      | .*  # a paragraph runs on up to a blank line or another block
        (?: \n (?! [ \t\r]*+$ | [ ]{0,3} (?:>|&gt;|[-*+][ ]|1[.)][ ]|\#+[ ]|```|---) ) .* )*+
    )""",
    re.MULTILINE | re.VERBOSE,
)
_ID = re.compile(r"t3_([a-z0-9]+)(?:/([a-z0-9]+))?")
_LINK = re.compile(
    r"reddit\.com/(?:\w+/[\w-]+/)?comments/([a-z0-9]+)(?:/[^/\s]*/([a-z0-9]+))?"
    r"|//redd\.it/([a-z0-9]+)|\At1_([a-z0-9]+)\Z"
)


class Reddit(Platform):
    """The two kinds are numbered apart, so a submission's id starts with t3_, as in the API."""

    name = "reddit"
    marks = " ".join([*_OWN_COLUMNS, "num_comments", "comms_num"])
    id_shape = r"(?:t3_)?(?![0-9]+\Z)[a-z0-9]{6,10}"
    id_prefix = _SUBMISSION

    def posts_in(self, record: dict[str, Any]) -> list[Any] | None:
        match record:
            case {"kind": "Listing", "data": {"children": list(things)}}:
                return things
            case {"kind": "t1", "data": {"replies": dict(replies)} as comment}:
                return [comment, replies]
            case {"kind": "t1" | "t3", "data": dict(post)}:
                return [post]
            case {"kind": "more", "data": dict()}:
                return []
        return None

    def known(self, fields: dict[str, Any]) -> Known | None:
        if not _is_of_reddit(fields):
            return None
        key = re.sub(r"\At[13]_", "", first_text(fields, "id").strip())
        body, title = first_text(fields, "body"), first_text(fields, "title", "subject")
        other_ids: tuple[str, ...] = ()
        if _is_comment(fields, title, body):
            thread = first_text(fields, "link_id", "thread_id").strip().removeprefix(_SUBMISSION)
            post_id, text, is_deleted = key or None, _own_words(body), _says_deleted(body)
            if thread and key:
                other_ids = (f"{_SUBMISSION}{thread}/{key}",)
        elif has_column(fields, ("title", "subject", "selftext")):
            rest = first_text(fields, "selftext", "body")
            by_author = first_text(fields, "removed_by_category") in ("deleted", "author")
            is_deleted = _says_deleted(title) or _says_deleted(rest) or by_author
            rest = "" if GONE.fullmatch(rest.strip()) else _own_words(rest)
            post_id, text = key and _SUBMISSION + key, f"{title}\n\n{rest}".strip()
        else:
            return None
        edited = re.match(r"\d{10}", first_text(fields, "edited"))
        original = first_text(fields, "crosspost_parent")
        return Known(
            self.name,
            text=text,
            id=post_id,
            other_ids=other_ids,
            edited=edited and edited[0],
            is_id_confirmed=_is_confirmed(key, fields),
            original_ids=(original,) if original else (),
            is_deleted=is_deleted or _was_deleted_later(fields),
        )

    def why_no_author(self, name: str, fields: dict[str, Any]) -> str | None:
        if GONE.fullmatch(first_text(fields, "author")):
            return "the authors have deleted their accounts"
        return None

    def link_to(self, post_id: str) -> str | None:
        if not (match := _ID.fullmatch(post_id)):
            return None
        comment = f"comment/{match[2]}/" if match[2] else ""
        return f"https://www.reddit.com/comments/{match[1]}/{comment}"

    def id_in_link(self, text: str) -> str | None:
        if not (link := _LINK.search(text)):
            return None
        return link[2] or link[4] or _SUBMISSION + (link[1] or link[3])


def _is_of_reddit(fields: dict[str, Any]) -> bool:
    if has_column(fields, ("text",)):  # a table that was made from a dump
        return False
    has_title_and_body = has_column(fields, ("title",)) and has_column(fields, ("body",))
    return has_title_and_body or has_column(fields, _OWN_COLUMNS)


def _is_comment(fields: dict[str, Any], title: str, body: str) -> bool:
    """Tables may have a submission's text under `body`, or its title beside each comment."""
    if not body:
        return has_column(fields, ("body",)) and not (title or first_text(fields, "selftext"))
    of_a_comment = ("link_id", "parent_id", "parent", "comment_id", "submission_id", "selftext")
    return title in ("", "Comment") or bool(first_text(fields, *of_a_comment))


def _is_confirmed(key: str, fields: dict[str, Any]) -> bool:
    """Return whether the record's full name or link repeats an id that is short or all digits."""
    if not key or (len(key) > 5 and not key.isdigit()):  # its shape says enough
        return False
    name, link = first_text(fields, "name"), first_text(fields, "permalink")
    return name in (f"t1_{key}", f"t3_{key}") or f"/{key}/" in f"{link}/"


def _says_deleted(text: str) -> bool:
    """Return whether the author took the text down. A moderator may restore what is [removed]."""
    gone = GONE.fullmatch(text.strip())
    return bool(gone and gone[1].lower() == "deleted")


def _was_deleted_later(fields: dict[str, Any]) -> bool:
    """By its author. Arctic Shift sets the same mark where a moderator removed the post."""
    by_author = first_text(fields, "_meta.removal_type") in ("", "deleted", "author")
    return by_author and first_text(fields, "_meta.was_deleted_later").lower() == "true"


def _own_words(markdown: str) -> str:
    """Quotations become spaces, so that offsets still count in the text as the file has it."""
    text = _QUOTATION.sub(lambda quotation: re.sub(".", " ", quotation[0]), markdown)
    if "\\_" in text:  # as in @luis\_pena
        text = re.sub(r"\S+", lambda word: word[0].replace("\\_", "_").ljust(len(word[0])), text)
    return text.rstrip()
