"""The words that stand around names in Spanish, French, German, Italian and Portuguese.

All are in lower case and without accents, as `fold` gives them.
"""

import re
from typing import NamedTuple


class Grammar(NamedTuple):
    """One language's words that are no part of a name.

    - `articles` include those that are joined to a preposition, such as "du".
    - `elisions` are the words that lose their vowel before a name, without their apostrophe.
    - `little_words` are the articles, and the commonest prepositions, pronouns and conjunctions.
    - `titles` stand before a person's name.
    - `relatives` are people who may share a surname.
    - `ordinary_use` matches where a party's name, between < and >, is a verb or an adverb.
    """

    articles: frozenset[str]
    elisions: frozenset[str]
    little_words: frozenset[str]
    titles: frozenset[str]
    relatives: frozenset[str]
    ordinary_use: re.Pattern[str]


def _grammar(
    articles: str, elisions: str, little_words: str, titles: str, relatives: str, ordinary_use: str
) -> Grammar:
    """Build a language's entry from lists of words with spaces between them, and a pattern."""
    return Grammar(
        frozenset(articles.split()),
        frozenset(elisions.split()),
        frozenset(f"{articles} {elisions} {little_words}".split()),
        frozenset(titles.split()),
        frozenset(relatives.split()),
        re.compile(ordinary_use),
    )


GERMAN_PARTY_ADJECTIVE = "gr(?:ü|ue?)n|link|liberal|konservativ|frei"
"""A pattern of the stems of adjectives that name a party when they stand alone, as Grüne does."""
ENDS_IN_ITS_OWN_S = re.compile(
    r"\b(?:hans|jens|lars|mats|clemens|klemens|andreas|lukas|peters|ahrens|behrens|martens|mertens"
    r"|evers|albers|ehlers|wilders|anders|adams|roberts|edwards|evans|collins|timmermans|siemens)$"
)
"""Names, in lower case, that look like the German genitive of another name."""

GRAMMARS = {
    "es": _grammar(
        articles="el la los las del al",
        elisions="",
        little_words="a con de en es esta ha le lo mas me mi ni no nos o para pero por que se si "
        "sin son su te tu un una y ya yo",
        titles="presidente presidenta expresidente vicepresidente vicepresidenta ministro ministra "
        "senador senadora diputado diputada alcalde alcaldesa gobernador gobernadora candidato "
        "candidata senor senora sr sra don dona doctor doctora dra",
        relatives="esposa esposo mujer marido hijo hija hijos padre madre hermano hermana tio tia "
        "sobrino sobrina primo",
        ordinary_use=r"\b(?:no|si|lo|nos|junt[oa]s|todos),? <\w{2,}[aei]mos>"
        r"|<\w{2,}[aei]mos> (?!ayer|mujer|lider|popular)"
        r"(?:ser|ver|ir|dar|\w{2,}[aei]r)(?:[sl][eoa]s?|nos)?\b"
        r"|<vox> populi",
    ),
    "fr": _grammar(
        articles="le la les du des au aux",
        elisions="l d qu jusqu lorsqu puisqu",
        little_words="a avec c ce contre dans de elle en est et il ils j je mais mon ne non nous "
        "on ou par pas plus pour que qui sans se son sur tous tout tu un une vous",
        titles="president presidente premier premiere ministre senateur senatrice depute deputee "
        "maire candidat candidate monsieur madame m mme mlle",
        relatives="femme epouse epoux mari fils fille pere mere frere soeur oncle tante neveu "
        "niece cousin cousine",
        ordinary_use=r"\b(?:tous|toutes|vivre|\w+ons) <ensemble>"
        r"|<ensemble>,? (?:nous|on|tout|\w+ons)\b",
    ),
    "de": _grammar(
        articles="der die das den dem des vom zum zur beim",
        elisions="",
        little_words="aber als am an auf aus bei du ein eine er es fuer fur gegen hat ich ihr im "
        "in ist ja mehr mit nicht oder sie sind so und uns von war was weil wer wie will wir zu",
        titles="prasident prasidentin bundesprasident kanzler kanzlerin bundeskanzler "
        "bundeskanzlerin kanzlerkandidat kanzlerkandidatin minister ministerin ministerprasident "
        "ministerprasidentin burgermeister burgermeisterin herr herrn hr frau fr",
        relatives="ehefrau ehemann gattin sohn tochter vater mutter bruder schwester onkel tante "
        "neffe nichte",
        ordinary_use=r"<will> (?:ich|er|sie|es|man|jemand|nicht|d(?:er|ie|as))\b",
    ),
    "it": _grammar(
        articles="il lo la i gli le del dello della dei degli delle al allo alla ai agli alle dal "
        "dalla dai nel nella sul sulla",
        elisions="l d un dell all dall nell sull quell quest",
        little_words="a che chi ci con da di e ha ho in io ma mi no noi non o per piu se si su "
        "ti tu una uno voi",
        titles="presidente premier ministro ministra senatore senatrice onorevole sindaco sindaca "
        "signor signora sig dottor dottoressa dott professor",
        relatives="moglie marito figlio figlia figli padre madre fratello sorella zio zia nipote "
        "cugino cugina cognato",
        ordinary_use=r"\b(?:si|ci|mi|ti|vi) <lega>|<vox> populi",
    ),
    "pt": _grammar(
        articles="o a os as do da dos das ao aos no na nos nas pelo pela",
        elisions="",
        little_words="com de e ela ele em esta eu ja mais mas me meu nao ou para por pra que se "
        "sem seu so te tem um uma",
        titles="presidente presidenta ministro ministra senador senadora deputado deputada "
        "prefeito prefeita governador governadora candidato candidata senhor senhora sr sra dona "
        "doutor doutora dra",
        relatives="esposa esposo mulher marido filho filha filhos pai mae irmao irma tio tia "
        "sobrinho sobrinha primo",
        ordinary_use=r"\b(?:nao|ja|agora|quando),? <chega>"
        r"|(?<!\bo )(?<!\b[adn]o )<chega> d(?:e|ess[ea]|isso|est[ea])\b"
        r"|\b(?:nao|nos|junt[oa]s|todos),? <\w{2,}[aei]mos>"
        r"|<\w{2,}[aei]mos> (?:ser|ver|ter|ir|dar|\w{2,}[aei]r)\b",
    ),
}
