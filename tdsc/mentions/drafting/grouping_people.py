"""Groups the names of each person: spellings of the full name, a surname, a given name, initials.

Every list of names here is sorted with the most frequent first.
"""

from collections import defaultdict

from tdsc.mentions.drafting.counted_names import CountedName, NameGroup
from tdsc.mentions.drafting.person_names import (
    GENERATIONS,
    OFFICES,
    is_misspelling,
    is_same_given_name,
    may_be_a_name,
    words_of,
)
from tdsc.mentions.target_names import surnames_of

# A single word, such as "Biden" or "Joe", goes to the most named person who bears it, if that
# person has over this share of the posts of all who bear it.
SHARE_THAT_OWNS_A_SURNAME = 0.5
SHARE_THAT_OWNS_A_GIVEN_NAME = 0.9
LEAST_USE_OF_A_GIVEN_NAME = 0.3
"""The posts with a given name alone, over those with the full name or the surname."""
# A given name that is used less still counts if it has this share and this many posts.
SHARE_OF_A_UNIQUE_NAME = 0.98
POSTS_OF_A_UNIQUE_NAME = 100
LEAST_USE_OF_A_FULL_NAME = 0.01
"""The posts with the full name, over those with the single word that it is to own."""
MOST_USE_OF_A_MISSPELLING = 0.05
"""Its posts over those of the right spelling. A more frequent spelling is another person."""


def group_people(names: list[CountedName]) -> list[NameGroup]:
    """Group the names that seem to mean one person, such as a full name and its surname.

    "Ana Okafor Jr" is a different person from "Ana Okafor", unless the posts give that name with
    its Jr at least as often as without. Sr, II and III are treated alike.
    """
    juniors_by_bare_name = {
        name._replace(written=name.written.rsplit(maxsplit=1)[0].rstrip(",")): name
        for name in reversed(names)
        if " " in name.written and len(name.words) > 1 and name.words[-1] in GENERATIONS
    }
    groups = _group_bare_names([name for name in names if GENERATIONS.isdisjoint(name.words)])
    elders = {name.words: (name, group) for group in groups for name in group.names}
    bare_juniors = [name for name in reversed(juniors_by_bare_name) if name.words]
    for bare_group in _group_bare_names(bare_juniors):
        junior = NameGroup("person", [juniors_by_bare_name[name] for name in bare_group.names])
        for name in bare_group.names:
            if name.words not in elders:
                continue
            elder_name, elder = elders[name.words]
            if elder in groups and elder_name is elder.main_name and elder_name.posts <= name.posts:
                groups.remove(elder)
                junior.names += elder.names
        groups.append(junior)
    return groups


def _group_bare_names(names: list[CountedName]) -> list[NameGroup]:
    """Group names that have no suffix such as Jr by the person whom they seem to mean.

    Full names are grouped first. A single word then joins the person whom it means, or becomes a
    person of its own, or is dropped.
    """
    single_words = {name.words[0]: name for name in reversed(names) if len(name.words) == 1}
    groups = _group_full_names(names, single_words)
    by_surname = defaultdict(list)
    by_given_name = defaultdict(list)
    for group in groups:
        by_given_name[group.main_name.words[0]].append(group)
        for surname in {name.words[-1] for name in group.names}:
            by_surname[surname].append(group)
    by_joined_words = {"".join(name.words): group for group in groups for name in group.names}
    by_initials = {_initials(group.main_name): group for group in reversed(groups)}
    surname_posts = {
        max(by_surname[word], key=lambda group: group.posts).main_name: name.posts
        for word, name in single_words.items()
        if by_surname[word]
    }
    # Words join their groups only at the end, so that none changes the counts that decide the next.
    joining: list[tuple[NameGroup, CountedName]] = []
    for word, name in single_words.items():
        bearers = [*by_surname[word], *by_given_name[word]]
        owner = (
            by_joined_words.get(word)
            or (by_initials.get(word) if name.written.isupper() else None)
            or _person_meant_by(name, bearers, surname_posts)
        )
        if owner:
            joining.append((owner, name))
        elif name.posts > _total_posts(bearers) and may_be_a_name(word):
            is_plural_of_surname = word.endswith("s") and by_surname[word[:-1]]
            is_shared_given_name = len(by_given_name[word]) > 1
            if not (is_plural_of_surname or is_shared_given_name):
                groups.append(NameGroup("person", [name]))
    for group, name in joining:
        group.names.append(name)
    return groups


def _initials(name: CountedName) -> str:
    """Return a name's initials, or "" if it has fewer than three, as two fit too many people."""
    letters = "".join(word[0] for word in words_of(name.written.replace("-", " ")))
    return letters if len(letters) > 2 else ""


def _person_meant_by(
    name: CountedName, bearers: list[NameGroup], surname_posts: dict[CountedName, int]
) -> NameGroup | None:
    """Return the person whom a surname or a given name means on its own, or None if unclear.

    `bearers` are the people who have that word in their name. `surname_posts` has the number of
    posts that give a surname alone, by the full name of the most named person with that surname.
    """
    likeliest = max(bearers, key=lambda group: group.posts, default=None)
    if not likeliest or likeliest.posts < LEAST_USE_OF_A_FULL_NAME * name.posts:
        return None
    share = likeliest.posts / _total_posts(bearers)
    is_surname = name.words[0] != likeliest.main_name.words[0]
    if is_surname:
        return likeliest if share > SHARE_THAT_OWNS_A_SURNAME else None
    formal_posts = likeliest.posts + surname_posts.get(likeliest.main_name, 0)
    is_usual = name.posts >= LEAST_USE_OF_A_GIVEN_NAME * formal_posts
    is_unique = share > SHARE_OF_A_UNIQUE_NAME and name.posts >= POSTS_OF_A_UNIQUE_NAME
    return likeliest if is_unique or (is_usual and share > SHARE_THAT_OWNS_A_GIVEN_NAME) else None


def _group_full_names(
    names: list[CountedName], single_words: dict[str, CountedName]
) -> list[NameGroup]:
    """Group the full names among these names, with all of one person's spellings in one group.

    Two people's surnames that the recogniser took for one name, as in "Peña May", are left out.
    `single_words`, the names of one word, help to tell those.
    """
    groups: list[NameGroup] = []
    by_word: dict[str, list[NameGroup]] = defaultdict(list)
    posts_by_surname: dict[str, int] = {}
    for name in filter(_is_full_name, names):
        first, *_, last = name.words
        starts_with_surname = first in single_words and posts_by_surname.get(first, 0) > name.posts
        if starts_with_surname and last in posts_by_surname:
            continue
        candidates = (*by_word[last], *by_word[first], *by_word[first + last])
        group = next((one for one in candidates if _is_same_person(one.main_name, name)), None)
        if group is None:
            group = NameGroup("person")
            groups.append(group)
            by_word[first].append(group)
            by_word[last].append(group)
            posts_by_surname.setdefault(last, name.posts)
        group.names.append(name)
    return groups


def _is_full_name(name: CountedName) -> bool:
    """Return whether the name has a given name or an initial, a surname, and no title."""
    words = name.words
    if not surnames_of(" ".join(words)):
        return False
    return (may_be_a_name(words[0]) or len(words[0]) == 1) and OFFICES.isdisjoint(words)


def _is_same_person(known: CountedName, rarer: CountedName) -> bool:
    """Return whether a rarer full name is a variant or a misspelling of a more frequent one."""
    known_words, rarer_words = known.words, rarer.words
    # A double surname may be written without its hyphen.
    if "".join(rarer_words) in (known_words[-1], "".join(known_words)):
        return True
    if known_words[-1] == rarer_words[-1]:
        return is_same_given_name(known_words[0], rarer_words[0])
    return (
        known_words[0] == rarer_words[0]
        and rarer.posts <= max(MOST_USE_OF_A_MISSPELLING * known.posts, 1)
        and is_misspelling(known_words[-1], rarer_words[-1])
    )


def _total_posts(groups: list[NameGroup]) -> int:
    return sum(group.posts for group in groups)
