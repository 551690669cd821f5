"""Gives each one-word name, such as a surname, its possessive or a misspelling, to its person."""

from collections import Counter, defaultdict

from tdsc.mentions.drafting.counted_names import CountedName, NameGroup
from tdsc.mentions.drafting.person_names import is_common_name, may_be_a_name, words_of
from tdsc.mentions.drafting.spellings import is_one_slip_from, near_forms, sound_of
from tdsc.mentions.ordinary_words import is_ordinary
from tdsc.mentions.well_known_surnames import has_usual_bearer, is_usual_bearer

# A single word, such as "Biden" or "Joe", goes to the most named person who bears it, if that
# person has over this share of the posts of all who bear it.
SHARE_THAT_OWNS_A_SURNAME = 0.75
SHARE_THAT_OWNS_A_GIVEN_NAME = 0.9
LEAST_USE_OF_A_GIVEN_NAME = 0.3
"""The posts with a given name alone, over those with the full name or the surname."""
# A given name that is used less still counts if it has this share and this many posts.
SHARE_OF_A_UNIQUE_NAME = 0.98
POSTS_OF_A_UNIQUE_NAME = 100
# The posts with the full name, over those with the single word that it is to own.
LEAST_USE_OF_A_FULL_NAME = 0.01
LEAST_USE_OF_A_NAMESAKE = 0.3  # of someone famous
# A misspelling's posts over those of the right word, alone or in a full name. One that sounds
# different must be rarer, as it is more often another name.
MOST_USE_OF_THE_SAME_SOUND = 0.25
MOST_USE_OF_A_SLIP = 0.05
MOST_USE_OF_A_BEARER = 0.1
"""The posts of people called Bells, over those with "Bell", for "Bells" to be its possessive."""
SHORTEST_MISSPELLED = 5  # letters of the right word, as a shorter one is close to too many names


def add_single_words(
    single_words: dict[str, CountedName], groups: list[NameGroup], has_two_surnames: bool
) -> None:
    """Add each name of one word to the group of the person whom it means.

    One that means none of them becomes a group of its own, or is dropped if it may mean several.
    `single_words` has those names by their letters, and `groups` has only full names so far. With
    `has_two_surnames`, the last word but one of a long name is a surname too.
    """
    people = _People(single_words, groups, has_two_surnames)
    owners: dict[str, NameGroup | None] = {}
    right_spellings = {word: people.right_spelling(word) for word in single_words}
    # A right spelling is settled before its misspellings, which then go where it went.
    for word in sorted(
        single_words, key=lambda word: (bool(right_spellings[word]), -people.posts_with[word], word)
    ):
        name = single_words[word]
        if right := right_spellings[word]:
            owners[word] = owners[right] if right in owners else people.owner_of(right, name)
        elif owner := people.owner_of(word, name):
            owners[word] = owner
        elif people.is_somebody_else(word, name):
            owners[word] = own_group = NameGroup("person")
            groups.append(own_group)
        else:
            owners[word] = None
    # Words join their groups only at the end, so that none changes the counts that decide the next.
    for word, owner in owners.items():
        if owner:
            owner.names.append(single_words[word])


class _People:
    """The people whom posts name in full, looked up by a word of their names.

    `posts_with` counts the posts that have each word, alone or in a person's main name.
    """

    def __init__(
        self, single_words: dict[str, CountedName], groups: list[NameGroup], has_two_surnames: bool
    ) -> None:
        self.posts_with = Counter({word: name.posts for word, name in single_words.items()})
        self._by_surname: dict[str, list[NameGroup]] = defaultdict(list)
        self._by_given_name: dict[str, list[NameGroup]] = defaultdict(list)
        self._as_in_main_name: dict[str, str] = {}
        for group in groups:
            given_name, *middle, surname = group.main_name.words
            if has_two_surnames and middle and not is_common_name(middle[-1]):
                self._by_surname[middle[-1]].append(group)
            self._by_given_name[given_name].append(group)
            self._by_surname[surname].append(group)
            self.posts_with.update(dict.fromkeys((given_name, surname), group.posts))
            for name in group.names:
                self._as_in_main_name.setdefault(name.words[0], given_name)
                self._as_in_main_name.setdefault(name.words[-1], surname)
        self._by_letters = {"".join(name.words): group for group in groups for name in group.names}
        self._by_initials = {_initials(group.main_name): group for group in reversed(groups)}
        self._surname_posts = {
            max(self._by_surname[word], key=lambda group: group.posts).main_name: name.posts
            for word, name in single_words.items()
            if self._by_surname[word]
        }
        self._by_near_form = defaultdict(list)
        for word in self.posts_with:
            if len(word) >= SHORTEST_MISSPELLED:
                for form in near_forms(word):
                    self._by_near_form[form].append(word)

    def right_spelling(self, word: str) -> str | None:
        """Return the more used word of which this is a possessive or a misspelling, or None.

        A common name is neither, and somebody's own name or an ordinary word is no misspelling.
        """
        if is_common_name(word) or word in self._by_letters:
            return None
        posts_of_bearers = _total_posts(self._bearers(word))
        stem = word.removesuffix("s")
        is_stem_used_more = self.posts_with[stem] > self.posts_with[word]
        if is_stem_used_more and posts_of_bearers <= MOST_USE_OF_A_BEARER * self.posts_with[stem]:
            return stem
        if posts_of_bearers or is_ordinary(word) or not word.isalpha():
            return None
        if word in self._as_in_main_name:
            return self._as_in_main_name[word]
        close = {right for form in near_forms(word) for right in self._by_near_form.get(form, ())}
        possible = [right for right in sorted(close) if self._is_misspelled(right, word)]
        return max(possible, key=self.posts_with.__getitem__, default=None)

    def owner_of(self, word: str, name: CountedName) -> NameGroup | None:
        """Return the person whom this word means on its own, or None if that is unclear.

        `name` is the word as posts write it, with their number.
        """
        if word in self._by_letters:
            return self._by_letters[word]
        if name.written.isupper() and word in self._by_initials:
            return self._by_initials[word]
        bearers = self._bearers(word)
        likeliest = max(bearers, key=lambda group: group.posts, default=None)
        least_use = LEAST_USE_OF_A_NAMESAKE if has_usual_bearer(word) else LEAST_USE_OF_A_FULL_NAME
        if likeliest and likeliest.posts >= least_use * name.posts:
            share = likeliest.posts / _total_posts(bearers)
            if word == likeliest.main_name.words[0]:
                return likeliest if self._owns_given_name(likeliest, share, name) else None
            if share > SHARE_THAT_OWNS_A_SURNAME:
                return likeliest
        famous = (
            group
            for group in self._by_surname[word]
            if any(is_usual_bearer(full_name.words[0], word) for full_name in group.names)
        )
        return next(famous, None)

    def is_somebody_else(self, word: str, name: CountedName) -> bool:
        """Return whether a word that is nobody's seems to mean one person, who has no full name."""
        is_used_alone = name.posts > _total_posts(self._bearers(word))
        return is_used_alone and may_be_a_name(word) and len(self._by_given_name[word]) < 2

    def _is_misspelled(self, right: str, word: str) -> bool:
        """Return whether the word is close enough to the right one, and rare enough beside it."""
        use = self.posts_with[word] / self.posts_with[right]
        if sound_of(right) == sound_of(word):
            return use <= MOST_USE_OF_THE_SAME_SOUND
        return use <= MOST_USE_OF_A_SLIP and is_one_slip_from(right, word)

    def _bearers(self, word: str) -> list[NameGroup]:
        """Return the people whose main name starts or ends with this word."""
        return [*self._by_surname[word], *self._by_given_name[word]]

    def _owns_given_name(self, person: NameGroup, share: float, name: CountedName) -> bool:
        """Return whether a given name alone means a person who has this share of its bearers."""
        formal_posts = person.posts + self._surname_posts.get(person.main_name, 0)
        is_usual = name.posts >= LEAST_USE_OF_A_GIVEN_NAME * formal_posts
        is_unique = share > SHARE_OF_A_UNIQUE_NAME and name.posts >= POSTS_OF_A_UNIQUE_NAME
        return is_unique or (is_usual and share > SHARE_THAT_OWNS_A_GIVEN_NAME)


def _initials(name: CountedName) -> str:
    """Return a name's initials, or "" if it has fewer than three, as two fit too many people."""
    letters = "".join(word[0] for word in words_of(name.written.replace("-", " ")))
    return letters if len(letters) > 2 else ""


def _total_posts(groups: list[NameGroup]) -> int:
    return sum(group.posts for group in groups)
