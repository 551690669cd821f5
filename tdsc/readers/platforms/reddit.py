"""Reddit: comments and submissions, as in dumps, the API's listings and PRAW's tables."""

import re
from collections.abc import Mapping
from typing import Any, ClassVar

from tdsc.readers.comment_columns import COMMENT_NAMES, is_comment
from tdsc.readers.formats.column_lookup import first_text, has_column
from tdsc.readers.platforms.base import Field, Known, Platform

GONE = re.compile(r"\[ ?(deleted|removed)(?: by \w+)? ?\]", re.IGNORECASE)
"""Matches what stands in place of a text that was taken down, such as [removed]."""

_SUBMISSION_PREFIX = "t3_"
_COLUMNS_OF_REDDIT = ("subreddit", "selftext", "link_id", "created_utc")
_COLUMNS_OF_A_BODY = ("comment", "body", "text")
_QUOTATION = re.compile(
    r"""^[ ]{0,3} (?:>|&gt;) (?!!)  # >! opens a spoiler
    (?: [ \t\r]*+$
      | .*  # a paragraph runs on up to a blank line or another block
        (?: \n (?! [ \t\r]*+$ | [ ]{0,3} (?:>|&gt;|[-*+][ ]|1[.)][ ]|\#+[ ]|```|---) ) .* )*+
    )""",
    re.MULTILINE | re.VERBOSE,
)
_ID_WITH_ADDRESS = re.compile(r"t3_([a-z0-9]+)(?:/([a-z0-9]+))?")
_LINK = re.compile(
    r"(?:reddit\.com|\A)/(?:\w+/[\w-]+/)?comments/(?P<thread>[a-z0-9]+)"
    r"(?:/[^/\s]*/(?P<comment>[a-z0-9]+))?"
    r"|//redd\.it/(?P<short_link>[a-z0-9]+)|\At1_(?P<full_name>[a-z0-9]+)\Z"
)


class Reddit(Platform):
    """The platform Reddit.

    Comments and submissions are numbered apart, so a submission's id starts with t3_, as in the
    API.
    """

    name = "reddit"
    page_keys = "kind json"
    columns: ClassVar[Mapping[Field, str]] = {"time": "created_utc"}
    marks = " ".join([*_COLUMNS_OF_REDDIT, "num_comments", "comms_num"])
    id_shape = r"(?:t3_)?(?![0-9]+\Z)[a-z0-9]{6,10}"
    id_prefix = _SUBMISSION_PREFIX

    def posts_in(self, record: dict[str, Any]) -> list[Any] | None:
        """Return the posts and replies inside an API listing or one of its items, or else None.

        A "more" item, which only stands for comments that were not fetched, gives [].
        """
        match record:
            case {"kind": "Listing", "data": {"children": list(things)}}:
                return things
            case {"json": {"data": {"things": list(things)}}}:  # what /api/morechildren gives
                return things
            case {"kind": "t1", "data": {"replies": dict(replies)} as comment}:
                return [comment, replies]
            case {"kind": "t1" | "t3", "data": dict(post)}:
                return [post]
            case {"kind": "more", "data": dict()}:
                return []
        return None

    def known(self, fields: dict[str, Any]) -> Known | None:
        """Work out the text and ids of a comment or a submission, and if it was edited or deleted.

        Return None for any other record. A submission's text is its title and its body. Quotations
        are blanked out.
        """
        if not _is_of_reddit(fields):
            return None
        body = first_text(fields, *_COLUMNS_OF_A_BODY)
        title = first_text(fields, "title", "subject")
        if is_comment(fields):
            body = _body_beside_a_thread(fields)
        if is_comment(fields) or _is_comment(fields, title, body):
            bare_id = _bare(first_text(fields, "comment_id", "id_comment", "id"))
            known = _known_of_comment(fields, bare_id, body)
        elif has_column(fields, ("title", "subject", "selftext")):
            bare_id = _bare(first_text(fields, "id", "post_id", "submission_id"))
            known = _known_of_submission(fields, bare_id, title)
        else:
            return None
        edited = re.match(r"\d{10}", first_text(fields, "edited"))
        original = first_text(fields, "crosspost_parent")
        return known._replace(
            platform=self.name,
            edited=edited and edited[0],
            is_id_confirmed=_is_id_confirmed(bare_id, fields),
            original_ids=(original,) if original else (),
            is_deleted=known.is_deleted or _was_deleted_later(fields),
        )

    def from_parts(self, title: str, body: str, post_id: str, thread: str | None) -> Known:
        """Work out the text and ids of a comment or a submission from the columns of a tool."""
        link = _LINK.search(thread or "")
        is_comment = post_id.startswith("t1_") or bool(link and link["comment"]) or not title
        if post_id.startswith(_SUBMISSION_PREFIX) or not is_comment:
            return _known_of_submission({"body": body}, _bare(post_id), title)
        thread_id = link["thread"] if link else thread
        known = _known_of_comment({"link_id": thread_id}, _bare(post_id), body)
        return known._replace(id=_bare(post_id))

    def why_no_author(self, name: str, fields: dict[str, Any]) -> str | None:
        """Return the message that the accounts are deleted if the author is [deleted], or None."""
        if GONE.fullmatch(first_text(fields, "author")):
            return "the authors have deleted their accounts"
        return None

    def link_to(self, post_id: str) -> str | None:
        """Return the address of a submission, or of a comment whose id has its thread, or None."""
        match = _ID_WITH_ADDRESS.fullmatch(post_id)
        if not match:
            return None
        thread, comment = match.groups()
        path_of_comment = f"comment/{comment}/" if comment else ""
        return f"https://www.reddit.com/comments/{thread}/{path_of_comment}"

    def id_in_link(self, text: str) -> str | None:
        """Return the id in the text's first link to Reddit, or in a name like t1_k3x9, or None."""
        link = _LINK.search(text)
        if not link:
            return None
        comment = link["comment"] or link["full_name"]
        return comment or _SUBMISSION_PREFIX + (link["thread"] or link["short_link"])


def _bare(given_id: str) -> str:
    """Return an id without the prefix that says whether it is a comment's or a submission's."""
    return re.sub(r"\At[13]_", "", given_id.strip())


def _body_beside_a_thread(fields: dict[str, Any]) -> str:
    """Return the text of a row's comment from the first column for one that the row has."""
    names = (*COMMENT_NAMES["text"], "body", "text", "selftext")
    texts = (first_text(fields, name) for name in names if has_column(fields, (name,)))
    return next((text for text in texts if not text.isdigit()), "")  # `comments` may count them


def _known_of_comment(fields: dict[str, Any], bare_id: str, body: str) -> Known:
    """Work out a comment's text and ids, and whether its author deleted it.

    `bare_id` is its id without the prefix t1_. It gets a second id, t3_THREAD/COMMENT, because a
    link to it needs the thread too.
    """
    thread = _bare(first_text(fields, "link_id", "thread_id", "submission_id", "post_id"))
    return Known(
        text=_without_quotations(body),
        id=bare_id or ("" if thread else None),  # or the thread's would be taken
        other_ids=(f"{_SUBMISSION_PREFIX}{thread}/{bare_id}",) if thread and bare_id else (),
        is_deleted=_says_deleted(body),
    )


def _known_of_submission(fields: dict[str, Any], bare_id: str, title: str) -> Known:
    """Work out a submission's id and text, and whether its author deleted it.

    The text is its title and its body. `bare_id` is its id without the prefix t3_.
    """
    body = first_text(fields, "selftext", "body", "text")
    visible_body = "" if GONE.fullmatch(body.strip()) else _without_quotations(body)
    is_removed_by_author = first_text(fields, "removed_by_category") in ("deleted", "author")
    return Known(
        text=f"{title}\n\n{visible_body}".strip(),
        id=_SUBMISSION_PREFIX + bare_id if bare_id else "",
        is_deleted=_says_deleted(title) or _says_deleted(body) or is_removed_by_author,
    )


def _is_of_reddit(fields: dict[str, Any]) -> bool:
    """Return whether a record has Reddit's columns, and its text is to be worked out from them.

    A table that was made from a dump may have that done in a `text` column. So beside one, the
    record must have a `subreddit`, and a `title` that the text lacks.
    """
    if has_column(fields, ("text",)):
        title = first_text(fields, "title").strip()
        lacks_title = bool(title) and not first_text(fields, "text").lstrip().startswith(title)
        has_body = has_column(fields, ("body", "selftext"))
        return lacks_title and not has_body and has_column(fields, ("subreddit",))
    has_title_and_body = has_column(fields, ("title",)) and has_column(fields, ("body",))
    return has_title_and_body or has_column(fields, _COLUMNS_OF_REDDIT)


def _is_comment(fields: dict[str, Any], title: str, body: str) -> bool:
    """Return whether a Reddit record is a comment, and not a submission.

    Tables may have a submission's text under `body`, or its title beside each comment.
    """
    if not body:
        return has_column(fields, _COLUMNS_OF_A_BODY) and not (
            title or first_text(fields, "selftext")
        )
    of_a_comment = ("link_id", "parent_id", "parent", "comment", "selftext")
    has_two_ids = bool(first_text(fields, "id") and first_text(fields, "submission_id", "post_id"))
    return title in ("", "Comment") or has_two_ids or bool(first_text(fields, *of_a_comment))


def _is_id_confirmed(bare_id: str, fields: dict[str, Any]) -> bool:
    """Return whether an id that could be a row number is shown to be Reddit's own.

    An id that is short or all digits could be one. It is Reddit's if the record's `name` or
    `permalink` repeats it. Any other id needs no such proof, and gives false.
    """
    if not bare_id or (len(bare_id) > 5 and not bare_id.isdigit()):  # its shape says enough
        return False
    name = first_text(fields, "name")
    link = first_text(fields, "permalink")
    return name in (f"t1_{bare_id}", f"t3_{bare_id}") or f"/{bare_id}/" in f"{link}/"


def _says_deleted(text: str) -> bool:
    """Return whether the text is [deleted], which means that its author took it down.

    A text that is [removed] gives false, because a moderator may restore it.
    """
    placeholder = GONE.fullmatch(text.strip())
    return bool(placeholder and placeholder[1].lower() == "deleted")


def _was_deleted_later(fields: dict[str, Any]) -> bool:
    """Return whether the Arctic Shift archive says that the author has since deleted the post.

    The archive sets the same flag where a moderator removed the post, which does not count.
    """
    by_author = first_text(fields, "_meta.removal_type") in ("", "deleted", "author")
    return by_author and first_text(fields, "_meta.was_deleted_later").lower() == "true"


def _without_quotations(markdown: str) -> str:
    """Return a post's Markdown with its quotations blanked out and its underscores unescaped.

    Spaces fill the gaps, so that offsets still count in the text as the file has it.
    """
    text = _QUOTATION.sub(lambda quotation: re.sub(".", " ", quotation[0]), markdown)
    if "\\_" in text:  # as in @luis\_pena
        text = re.sub(r"\S+", lambda word: word[0].replace("\\_", "_").ljust(len(word[0])), text)
    return text.rstrip()
