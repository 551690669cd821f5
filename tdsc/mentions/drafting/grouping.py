"""Groups the names that look like one target: a full name, its surname, its handles."""

from collections.abc import Iterable

from tdsc.mentions.drafting.counted_names import CountedName, NameGroup
from tdsc.mentions.drafting.grouping_handles import add_handles
from tdsc.mentions.drafting.grouping_organisations import group_organisations
from tdsc.mentions.drafting.grouping_people import group_people
from tdsc.mentions.drafting.person_names import is_common_name


def group_names(
    names: Iterable[CountedName],
    handles_of: dict[str, str] | None = None,
    has_two_surnames: bool = False,
) -> list[NameGroup]:
    """Group the names by the person or organisation that they seem to mean, the most named first.

    A name is in one group at most. `handles_of` maps some handles to the name of the person whose
    account each is. With `has_two_surnames`, full names may be Spanish ones.
    """
    names = [name for name in names if name.words]
    names.sort(key=lambda name: (-name.posts, name.written))
    # A recogniser may join a place or a party to the name after it, as in "Ohio Okafor".
    posts_of_things = {name.words: name.posts for name in reversed(names) if name.is_a_thing}
    people = [
        name
        for name in names
        if name.type == "person"
        and (is_common_name(name.words[0]) or posts_of_things.get(name.words[:1], 0) <= name.posts)
    ]
    groups = [
        *group_people(people, has_two_surnames),
        *group_organisations([name for name in names if name.type == "organization"]),
    ]
    groups.sort(key=lambda group: -group.posts)
    add_handles([name for name in names if name.type == "handle"], groups, handles_of or {})
    return sorted(groups, key=lambda group: -group.posts)
