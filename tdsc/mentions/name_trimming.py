"""Trims a recognised name in Spanish, French, German, Italian or Portuguese to the name itself.

It loses an article, an elided word, a title, the slogan around it in a hashtag, and the role that
German joins to a party with a hyphen. Names in English texts are left as they are.
"""

import re
from functools import cache, lru_cache

from tdsc.features.spelling import Speller, word_lists
from tdsc.mentions.grammar import GRAMMARS
from tdsc.mentions.names_in_hashtags import LONGEST_HASHTAG, Hashtag, is_slogan
from tdsc.mentions.ordinary_words import starts_a_sentence
from tdsc.mentions.target_names import fold, foreign_slogan_words
from tdsc.mentions.text_language import ENGLISH, UNCLEAR, language_of_text
from tdsc.records import Span, TargetSpan

LONGEST_ACRONYM = 5  # letters

_FIRST_WORD = re.compile(r"(\w+?)(?:(['’ʼ´`])|\. ?| )(?=[#\w])")
_NAME_WITH_AN_ARTICLE = re.compile(
    r"le (?:pen|maire|drian|foll|monde|figaro|parisien|point|havre)|la (?:russa|repubblica|stampa"
    r"|vanguardia|presse|rioja|paz)|el (?:pais|mundo|salvador)|los angeles|las vegas"
    r"|die (?:welt|zeit|partei)|l.(?:oreal|aquila)"
)
_GERMAN_COMPOUND = re.compile(
    r"(?:(?:Anti|Pro|Ex)-)?(?P<name>.+?)(?:-(?i:chef|vorsitz|politiker|fraktion|abgeordnet|mitglied"
    r"|w(?:ä|ae)hler|anh(?:ä|ae)nger|kandidat|kanzler|minister|sprecher|parteitag|spitze|demo\b"
    r"|f(?:ü|ue)hrung|generalsekret|regierung)[\w-]*)?(?P<person>(?: \S+)*)"
)


def trimmed_name(text: str, span: Span, entity_type: str) -> Span:
    """Return the part of a recognised name that is the name, by the rules of its text's language.

    `entity_type` is person, organization, place or other.
    """
    start, end = span
    name = text[start:end]
    whole = 0, len(name)
    if start > 0 and text[start - 1] == "#":
        may_hold_name = entity_type in ("person", "organization") and len(name) <= LONGEST_HASHTAG
        language = language_of_text(text) if may_hold_name else ENGLISH
        first, past = _name_in_slogan(name, entity_type, language) or whole
    elif _names_in_phrase(name, entity_type, opens_sentence=True):
        by_language = _names_in_phrase(name, entity_type, starts_a_sentence(text, start))
        first, past = by_language.get(language_of_text(text), whole)
    else:
        return span
    return start + first, start + past


@lru_cache(maxsize=50_000)
def _names_in_phrase(phrase: str, entity_type: str, opens_sentence: bool) -> dict[str, Span]:
    """Return the span of the name in a phrase, for each language in which that is not all of it."""
    if phrase.isalpha():
        return {}
    spans = {}
    for language in GRAMMARS:
        first, past = _in_compound(phrase, entity_type) if language == "de" else (0, len(phrase))
        while length := _lead_in(phrase[first:past], entity_type, opens_sentence, language):
            first += length
        if past - first < len(phrase):
            spans[language] = first + (phrase[first] == "#"), past
    # An elided word in lower case is sure enough in a text that is too short to tell.
    lead = _FIRST_WORD.match(phrase)
    if spans and lead and lead[2] and lead[1].islower():
        spans[UNCLEAR] = max(spans.values())
    return spans


def _lead_in(phrase: str, entity_type: str, opens_sentence: bool, language: str) -> int:
    """Return the length of the article, elision, title or slogan word that opens a phrase, or 0.

    An article with a capital belongs to the name, as in Le Creusot and D'Alema. At the start of a
    sentence that is so only for a person.
    """
    lead = _FIRST_WORD.match(phrase)
    if not lead or _NAME_WITH_AN_ARTICLE.match(fold(phrase)):
        return 0
    grammar = GRAMMARS[language]
    word, rest = fold(lead[1]), phrase[lead.end() :]
    is_title = word in grammar.titles or word in foreign_slogan_words(language)
    if entity_type == "person" and is_title and not lead[2]:
        # "Presidente de México" has no name in it.
        has_name = rest.split()[0] not in grammar.little_words or _NAME_WITH_AN_ARTICLE.match(rest)
        return lead.end() if has_name else 0
    is_listed = word in (grammar.elisions if lead[2] else grammar.articles) and "." not in lead[0]
    starts_no_surname = language in ("de", "pt") and word not in ("da", "dos", "do")
    is_apart = lead[1].islower() or (
        opens_sentence and (entity_type != "person" or starts_no_surname)
    )
    return lead.end() if is_listed and is_apart and len(rest) > 1 else 0


def _in_compound(phrase: str, entity_type: str) -> Span:
    """Return the span of the name in a German compound such as "Anti-AfD-Demo" or "SPD-Chef Roth".

    That is the person who is named after a role, or else the name between the hyphens.
    """
    parts = _GERMAN_COMPOUND.fullmatch(phrase)
    if not parts or "-" not in phrase.split()[0]:
        return 0, len(phrase)
    has_role = parts.end("name") < parts.start("person")
    if not parts["person"]:
        return parts.span("name")
    if has_role and entity_type == "person":
        return parts.start("person") + 1, len(phrase)
    return 0, len(phrase)


@lru_cache(maxsize=50_000)
def _name_in_slogan(letters: str, entity_type: str, language: str) -> Span | None:
    """Return the span of the name in a hashtag such as #ForaTemer or #Temer2018, or None.

    `letters` are the hashtag without its #. Where the language is unclear, the slogan may be in any
    but English.
    """
    if language == ENGLISH:
        return None
    for code in GRAMMARS if language == UNCLEAR else [language]:
        whole = TargetSpan(1, len(letters) + 1, "actor")
        respelled, [name] = _speller(code).respell(f"#{letters}", [whole])
        around = Hashtag(f"{respelled[: name.start]}_{respelled[name.end :]}").words()
        if language == UNCLEAR:
            has_slogan = is_slogan(around, code) and not is_slogan(around, ENGLISH)
        else:
            is_numbered = entity_type == "person" and around[-1].isdigit()
            has_slogan = is_slogan(around, code) or is_numbered
        span = name.start - 1, name.end - 1
        if has_slogan and _is_a_name(letters[slice(*span)], entity_type, code):
            return span
    return None


def _is_a_name(letters: str, entity_type: str, language: str) -> bool:
    """Return whether what a slogan's words leave of a hashtag may be a name of this type.

    An organisation must be an acronym or a camp, as many have such words in their own names.
    """
    words = Hashtag(letters).words()
    if entity_type == "person":
        has_little_word = not GRAMMARS[language].little_words.isdisjoint(words)
        return len(letters) > 2 and len(words) <= 2 and not has_little_word
    is_acronym = 1 < len(letters) <= LONGEST_ACRONYM and not letters.istitle()
    return is_acronym or letters.lower() in word_lists(language)["camps"]


@cache
def _speller(language: str) -> Speller:
    """Return a speller that knows a language's slogans, and so finds the name in a hashtag."""
    lists = word_lists(language)
    return Speller(lists["slogan_words"], lists["epithets"], emoji=[], words=[])
