"""Adds each @handle to the person or organisation that it seems to belong to."""

import re
from collections.abc import Iterator

from tdsc.mentions.drafting.counted_names import CountedName, NameGroup
from tdsc.mentions.drafting.person_names import GENERATIONS, OFFICES, words_of

# A handle's posts, over those of its owner's main name. A rarer handle is a fan's, or a parody.
LEAST_USE_OF_A_HANDLE = 0.01
LEAST_USE_OF_A_CAMPAIGN_HANDLE = 0.05
LEAST_USE_OF_A_NAME_IN_A_HANDLE = 0.2
"""A group's posts over the handle's. It decides where a handle holds the names of several."""
SHORTEST_NAME_IN_A_HANDLE = 3  # letters

_AFFIX = "|".join([*sorted(OFFICES), "real|the|team|official|office|of|hq|press|iam|its|uk|us"])
_BEFORE_THE_NAME = re.compile(f"(?:{_AFFIX}|house|senate|vote)*")
_AFTER_THE_NAME = re.compile(rf"(?:{_AFFIX}|party)*(?:(?:19|20)\d\d|(?:for|4)[a-z]+)?")
_COMMON_TITLES = ("mr", "mrs", "ms", "dr", "lord", "dame", "sir")
"""With only a surname after it, such a title could be anyone's who shares that surname."""
_CAMPAIGN = re.compile(r"(?:for|4)_?[a-z]+$", re.IGNORECASE)
_SERVER_OR_DOMAIN = re.compile(r"@|\.bsky\.|\.(?:com|org|gov|net)$")


def add_handles(
    handles: list[CountedName], groups: list[NameGroup], handles_of: dict[str, str]
) -> None:
    """Add each handle to the group of names of the person or organisation whose name it spells.

    A handle that is far rarer than that name is left out. `groups` have the most named first. A
    handle that spells no name goes to the name that `handles_of` gives it, if there is one.
    """
    by_letters = {
        letters: group for group in reversed(groups) for letters in _spellings_in_handles(group)
    }
    by_name = {name.written: group for group in groups for name in group.names}
    for handle in handles:
        owner = _owner_of(handle, by_letters) or by_name.get(handles_of.get(handle.written, ""))
        if owner:
            is_campaign = _CAMPAIGN.search(handle.written)
            least_use = LEAST_USE_OF_A_CAMPAIGN_HANDLE if is_campaign else LEAST_USE_OF_A_HANDLE
            if handle.posts >= least_use * owner.main_name.posts:
                owner.names.append(handle)


def _spellings_in_handles(group: NameGroup) -> Iterator[str]:
    """Yield the ways in which a handle may spell one target's names, as anaokafor or aokafor."""
    for name in group.names:
        words = name.words
        yield "".join(words)
        if group.type == "person" and len(words) > 1:
            has_suffix = len(words) > 2 and words[-1] in GENERATIONS
            surname = "".join(words[-2:]) if has_suffix else words[-1]
            yield words[0] + surname
            yield words[0][0] + surname


def _owner_of(handle: CountedName, by_letters: dict[str, NameGroup]) -> NameGroup | None:
    """Return the person or organisation with the longest name that the handle spells, or None.

    `by_letters` maps each spelling that a handle may use to its group of names. A group that is far
    rarer than the handle is passed over for one that is not.
    """
    groups = list(_groups_spelled_in(handle.written, by_letters))
    least_posts = LEAST_USE_OF_A_NAME_IN_A_HANDLE * handle.posts
    frequent = [group for group in groups if group.posts >= least_posts]
    return next(iter(frequent or groups), None)


def _groups_spelled_in(handle: str, by_letters: dict[str, NameGroup]) -> Iterator[NameGroup]:
    """Yield each person or organisation whose name the handle spells, the longest name first.

    Only words such as "real" and "MP" may stand around the name.
    """
    account = _SERVER_OR_DOMAIN.split(handle[1:])[0]
    letters = "".join(words_of(account))
    for size in range(len(letters), SHORTEST_NAME_IN_A_HANDLE - 1, -1):
        for start in range(len(letters) - size + 1):
            end = start + size
            group = by_letters.get(letters[start:end])
            if group and _fits_group(group, letters[:start], letters[start:end], letters[end:]):
                yield group


def _fits_group(group: NameGroup, before: str, name: str, after: str) -> bool:
    """Return whether a handle that contains a person's or organisation's name is likely theirs.

    The handle is given as the name and the letters before and after it. A bare given name is not
    likely, nor is @DrOkafor. An office, as in @SenWhitehouse, rules out an organisation.
    """
    words = group.main_name.words
    if group.type == "person" and len(words) > 1:
        is_bare_given_name = name == words[0] and not before and not after
        is_full_name = name.startswith(words[0]) and name.endswith(words[-1])
        if is_bare_given_name or (before in _COMMON_TITLES and not is_full_name):
            return False
    elif group.type != "person" and before in OFFICES:
        return False
    return bool(_BEFORE_THE_NAME.fullmatch(before) and _AFTER_THE_NAME.fullmatch(after))
