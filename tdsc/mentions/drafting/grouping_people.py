"""Groups the names of each person: spellings of the full name, a surname, a given name, initials.

Every list of names here is sorted with the most frequent first.
"""

from collections import defaultdict

from tdsc.mentions.drafting.counted_names import CountedName, NameGroup
from tdsc.mentions.drafting.grouping_single_words import add_single_words
from tdsc.mentions.drafting.person_names import (
    GENERATIONS,
    INSULTS,
    OFFICES,
    is_common_name,
    may_be_a_name,
)
from tdsc.mentions.drafting.spellings import is_misspelling, is_same_given_name, sound_of
from tdsc.mentions.target_names import surnames_of

MOST_USE_OF_A_MISSPELLING = 0.25
"""Its posts over those of the right spelling, in full or by the surname alone. A more frequent
spelling is another person."""
POSTS_OF_ANY_MISSPELLING = 2  # so few are never too many
# An ordinary word before a surname needs this share of the surname's posts, and this many posts.
LEAST_USE_OF_A_WORD_AS_A_NAME = 0.25
POSTS_OF_A_WORD_AS_A_NAME = 5
MOST_USE_OF_A_SHORT_FORM = 50  # its posts over those of the longer name


def group_people(names: list[CountedName], has_two_surnames: bool) -> list[NameGroup]:
    """Group the names that seem to mean one person, such as a full name and its surname.

    "Ana Okafor Jr" is a different person from "Ana Okafor", unless the posts give that name with
    its Jr at least as often as without. Sr, II and III are treated alike.
    """
    juniors_by_bare_name = {
        name._replace(written=name.written.rsplit(maxsplit=1)[0].rstrip(",")): name
        for name in reversed(names)
        if " " in name.written and len(name.words) > 1 and name.words[-1] in GENERATIONS
    }
    bare_names = [name for name in names if GENERATIONS.isdisjoint(name.words)]
    groups = _group_bare_names(bare_names, has_two_surnames)
    elders = {name.words: (name, group) for group in groups for name in group.names}
    bare_juniors = [name for name in reversed(juniors_by_bare_name) if name.words]
    for bare_group in _group_bare_names(bare_juniors, has_two_surnames):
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


def _group_bare_names(names: list[CountedName], has_two_surnames: bool) -> list[NameGroup]:
    """Group names that have no suffix such as Jr by the person whom they seem to mean.

    Full names are grouped first. A single word then joins the person whom it means, or becomes a
    person of its own, or is dropped.
    """
    single_words = {name.words[0]: name for name in reversed(names) if len(name.words) == 1}
    groups = _group_full_names(names, single_words)
    if has_two_surnames:
        groups = _join_short_forms(groups)
    add_single_words(single_words, groups, has_two_surnames)
    return groups


def _join_short_forms(groups: list[NameGroup]) -> list[NameGroup]:
    """Join each person to the only one whose longer Spanish name holds theirs.

    Ana María Ruiz Soto is also called Ana María, Ana Ruiz, Ana María Ruiz and Ruiz Soto.
    """
    holders: dict[tuple[str, ...], list[NameGroup]] = defaultdict(list)
    kept = []
    for group in sorted(groups, key=lambda group: -len(group.main_name.words)):
        words = group.main_name.words
        longer = holders[words]
        # Two people may share a name, but then the shorter is seldom far the commoner.
        if len(longer) == 1 and group.posts <= MOST_USE_OF_A_SHORT_FORM * longer[0].posts:
            _join(longer[0], group)
            continue
        kept.append(group)
        if len(words) > 2:
            for form in {words[:2], words[:-1], words[-2:], (words[0], words[-2])}:
                holders[form].append(group)
    return sorted(kept, key=lambda group: -group.posts)


def _join(longer: NameGroup, shorter: NameGroup) -> None:
    """Add a short form's names to a person. A given name and first surname may become the main."""
    full, short = longer.main_name, shorter.main_name
    is_usual_form = short.words == (full.words[0], full.words[-2])
    if is_usual_form and not is_common_name(short.words[-1]) and short.posts > full.posts:
        longer.names[:0] = shorter.names
    else:
        longer.names += shorter.names


def _group_full_names(
    names: list[CountedName], single_words: dict[str, CountedName]
) -> list[NameGroup]:
    """Group the full names among these names, with all of one person's spellings in one group.

    Two people's surnames that the recogniser took for one name, as in "Peña May" and "Peñas May",
    are left out. `single_words`, the names of one word, help to tell those.
    """
    groups: list[NameGroup] = []
    by_sound: dict[str, list[NameGroup]] = defaultdict(list)
    posts_by_surname: dict[str, int] = {}
    for name in names:
        if not _is_full_name(name, single_words):
            continue
        first, *_, last = name.words
        starts_with_surname = any(
            word in single_words and posts_by_surname.get(word, 0) > name.posts
            for word in (first, first.removesuffix("s"))
        )
        if starts_with_surname and (last in posts_by_surname or not is_common_name(first)):
            continue
        candidates = (
            one for word in (last, first, first + last) for one in by_sound[sound_of(word)]
        )
        same = (one for one in candidates if _is_same_person(one.main_name, name, single_words))
        group = next(same, None)
        if group is None:
            group = NameGroup("person")
            groups.append(group)
            posts_by_surname.setdefault(last, name.posts)
        group.names.append(name)
        # Its misspelled words lead to the group too, for a name in which both are misspelled.
        for sound in map(sound_of, (first, last)):
            if not any(one is group for one in by_sound[sound]):
                by_sound[sound].append(group)
    return groups


def _is_full_name(name: CountedName, single_words: dict[str, CountedName]) -> bool:
    """Return whether the name has a given name or an initial, a surname, and no title.

    An ordinary word is a given name if it often comes with that surname, as in Candy Crowley.
    """
    words = name.words
    if not surnames_of(" ".join(words)) or not OFFICES.isdisjoint(words) or words[0] in INSULTS:
        return False
    posts_alone = single_words[words[-1]].posts if words[-1] in single_words else 0
    is_usual = name.posts >= max(
        LEAST_USE_OF_A_WORD_AS_A_NAME * posts_alone, POSTS_OF_A_WORD_AS_A_NAME
    )
    return may_be_a_name(words[0]) or len(words[0]) == 1 or is_usual


def _is_same_person(
    known: CountedName, rarer: CountedName, single_words: dict[str, CountedName]
) -> bool:
    """Return whether a rarer full name is a variant or a misspelling of a more frequent one."""
    # A double surname may be written without its hyphen.
    if "".join(rarer.words) in (known.words[-1], "".join(known.words)):
        return True
    given_name, *_, surname = known.words
    other_given_name, *_, other_surname = rarer.words
    posts = known.posts + (single_words[surname].posts if surname in single_words else 0)
    is_rare = rarer.posts <= max(MOST_USE_OF_A_MISSPELLING * posts, POSTS_OF_ANY_MISSPELLING)
    surname_fits = other_surname in (surname, surname + "s") or (
        is_rare and is_misspelling(surname, other_surname)
    )
    return surname_fits and (
        is_same_given_name(given_name, other_given_name)
        or (is_rare and other_given_name == given_name[0])
        or (is_rare and is_misspelling(given_name, other_given_name))
    )
