"""The text that a reader sees in a post's HTML."""

import re
from html import unescape

_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9]*)([^<>]*+)>")
_BREAKS = {"br": "\n", "li": "\n"} | dict.fromkeys(
    ["p", "div", "blockquote", "pre", "h1", "h2", "h3", "h4"], "\n\n"
)


def visible_text(html: str) -> str:
    """Without quotations, which are somebody else's words.

    A link stays whole, also where a page would shorten it, so that no name in it is a mention.
    """
    parts, quotes, end = [], list[str](), 0
    for tag in _TAG.finditer(html):
        is_closing, name, attributes = tag[1], tag[2].lower(), tag[3]
        if not quotes:
            parts += [html[end : tag.start()], _BREAKS.get(name, "")]
        end = tag.end()
        if is_closing and quotes[-1:] == [name]:
            quotes.pop()
        elif not is_closing and (
            name == "blockquote" or "quote-inline" in attributes or name in quotes[-1:]
        ):
            quotes.append(name)
    return re.sub(r"\n{3,}", "\n\n", unescape("".join(parts) + html[end:])).strip()
