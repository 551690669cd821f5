"""The text that a reader sees in a post's HTML."""

import re
from html import unescape

_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9]*)([^<>]*+)>")
_LINE_BREAKS_OF_TAG = {"br": "\n", "li": "\n"} | dict.fromkeys(
    ["p", "div", "blockquote", "pre", "h1", "h2", "h3", "h4"], "\n\n"
)


def visible_text(html: str) -> str:
    """Return the plain text of some HTML, without its quotations, which are somebody else's words.

    A link stays whole, also where a page would shorten it, so that no name in it is a mention.
    """
    parts = []
    open_quotations: list[str] = []  # the names of their tags
    end_of_last_tag = 0
    for tag in _TAG.finditer(html):
        is_closing, name, attributes = tag.groups()
        name = name.lower()
        if not open_quotations:
            parts += [html[end_of_last_tag : tag.start()], _LINE_BREAKS_OF_TAG.get(name, "")]
        end_of_last_tag = tag.end()
        is_tag_of_open_quotation = bool(open_quotations) and open_quotations[-1] == name
        if is_closing:
            if is_tag_of_open_quotation:
                open_quotations.pop()
        elif name == "blockquote" or "quote-inline" in attributes or is_tag_of_open_quotation:
            open_quotations.append(name)
    text = unescape("".join(parts) + html[end_of_last_tag:])
    return re.sub(r"\n{3,}", "\n\n", text).strip()
