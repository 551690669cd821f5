"""Says which words of a language mean nothing by themselves, and which of those negate.

The lists are spaCy's, mended for posts: they lack the short forms that people type, and some hold
words that matter in politics.
"""

import re
import runpy
from collections.abc import Collection
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from tdsc.mentions.grammar import GRAMMARS
from tdsc.mentions.target_names import fold

_NEGATIONS = {
    "de": "nicht nie niemals ohne kein keine keinen keinem keiner",
    "es": "no nunca jamás sin ni",
    "fr": "non pas jamais sans ni aucun aucune",
    "it": "no non mai senza",
    "pt": "não nunca jamais sem nem",
}
_ENGLISH_NEGATIONS = "no not never cannot without"

_EMPTY_IN_ANY_LANGUAGE = "today tonight yesterday tomorrow said says amp rt"
_ADDED = {
    "de": "mal halt eh ne nix naja eigentlich einfach sogar eher fast bzw etc usw hab sowas soviel "
    "selber wieso weshalb obwohl eure euer euren wären gestern genau nochmal zumindest dran drauf",
    "es": "q ud uds pq xq porq pa tb hay sería hubiera haga tienes veo digo cosa cosas jaja jajaja",
    "fr": "non rien été êtes avez sommes suis serez faut faire faites veut veux voulez allez "
    "aller trop vraiment bien oui ca ça qd pr ds tt bcp aujourd'hui hier demain ici fois chose "
    "pouvez avions aviez fera fut eu",
    "it": "i o sì ce è é nn xché cmq po anzi ormai davvero veramente domani sa so far vuole viene "
    "può possono cose dovrebbe dobbiamo c com dov cos anch tutt senz",
    "pt": "pra pro pras pros tá tô ta to q pq vc vcs tb tbm né aí há hoje amanhã acho vou vamos "
    "será tinha fosse seja sendo dele dela deles delas nele mim disse ia quase mesma outro coisas",
}
_KEPT = {
    "de": "recht rechte rechten rechter rechtes mittel",
    "es": "acuerdo estado estados poder verdad paìs",
    "fr": "",
    "it": "governo lavoro ministro paese nazionale consiglio città citta casa vita futuro mondo "
    "gruppo forza generale miliardi milioni persone uomo marche",
    "pt": "direita estado povo poder sistema apoio conselho maioria grupo valor",
}
"""The words of spaCy's lists that may well be what posts are about."""
_JOINT = re.compile("[-']")


def is_negation(word: str, language: str) -> bool:
    """Return whether a word in lower case negates what follows it.

    Such a function word may start a phrase, which would say the opposite without it.
    """
    return word in _negations(language) or word.endswith("n't")


def is_function_word(word: str, language: str) -> bool:
    """Return whether a word in lower case says nothing by itself, such as "the" or "l'"."""
    listed = _function_words(language)
    if word in listed or word.endswith(("'", "n't")) or word[0] in "'&":
        return True
    return language in GRAMMARS and listed.issuperset(_JOINT.split(word))  # est-ce, com'è


@cache
def _negations(language: str) -> frozenset[str]:
    return _as_typed(_NEGATIONS.get(language, _ENGLISH_NEGATIONS).split())


@cache
def _function_words(language: str) -> frozenset[str]:
    """Return a language's function words, in lower case."""
    words = {*_spacy_stop_words(language), *_EMPTY_IN_ANY_LANGUAGE.split()}
    if language not in GRAMMARS:
        return frozenset(words)
    words |= {*_ADDED[language].split(), *_NEGATIONS[language].split()}
    return _as_typed(words.difference(_KEPT[language].split())) | GRAMMARS[language].little_words


def _as_typed(words: Collection[str]) -> frozenset[str]:
    """Return the words with their accents and without, as people leave those off."""
    return frozenset([*words, *map(fold, words)])


def _spacy_stop_words(language: str) -> frozenset[str]:
    """Return spaCy's stop words for a language, or none if it has no list.

    The list's file is run on its own, as importing spaCy would load torch and take seconds.
    """
    spacy = find_spec("spacy")
    code = {"no": "nb", "iw": "he", "in": "id"}.get(language, language)
    if not (spacy and spacy.origin and code.isalpha()):
        return frozenset()
    file = Path(spacy.origin).parent / "lang" / code / "stop_words.py"
    return frozenset(runpy.run_path(str(file))["STOP_WORDS"] if file.is_file() else ())
