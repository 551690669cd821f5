"""Names in invented posts in Spanish, French, German, Italian and Portuguese."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tdsc.config.watchlist import Watchlist
from tdsc.mentions import text_language
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.watchlist_matcher import WatchlistMatcher
from tdsc.records import Entity

LISTED = """targets:
  - {name: François Hollande, type: person, aliases: [Hollande]}
  - {name: Union européenne, aliases: [UE]}
  - {name: Italia, type: place}
  - {name: Angela Merkel, type: person, aliases: [Merkel], exclude: [Max Merkel]}
  - {name: Olaf Scholz, type: person, aliases: [Scholz]}
  - {name: Markus Söder, type: person, aliases: [Söder]}
  - {name: Andrea Lindt, type: person, aliases: [Andrea]}
  - {name: Jean-Luc Mélenchon, type: person, aliases: [Mélenchon]}
  - {name: Michel Temer, type: person, aliases: [Temer]}
  - {name: Pedro Sánchez, type: person, aliases: [Sánchez]}
  - {name: Giorgia Meloni, type: person, aliases: [Meloni]}
  - {name: António Costa, type: person, aliases: [Costa]}
  - {name: Nora Bell, type: person, aliases: [Bell, Pour]}
  - {name: Die Grünen, type: party}
  - {name: Die Linke, type: party}
  - {name: Freie Wähler, type: party}
  - {name: Les Républicains, type: party}
  - {name: El Partido Popular, type: party}
  - {name: La Lega, type: party, aliases: [leghista]}
  - {name: Le Monde, type: media}
  - {name: Ensemble, type: party, aliases: [En Marche]}
  - {name: PT, type: party, aliases: [petista]}
  - {name: SPD}
  - {name: AfD}
  - {name: Vox}
  - {name: Podemos}
  - {name: Chega}
"""
MATCHER = WatchlistMatcher(Watchlist.parse(LISTED.encode(), ""))


def marked_spans(marked):
    """The text without its marks, and the spans that stood between < and >."""
    found = enumerate(re.finditer("<.*?>", marked))
    spans = [(mark.start() - 2 * n, mark.end() - 2 * n - 2) for n, mark in found]
    return re.sub("[<>]", "", marked), spans


@pytest.mark.parametrize(
    "marked",
    [
        "Le bilan d'<Hollande> et d’<Hollande>, ce quʼ<Hollande> a dit de l'<UE> et de l’<#UE>",
        "Il futuro dell'<Italia> dipende dall’<Italia> e non da altri",
        "<Merkels> Politik, <Angela Merkels> Plan und <Scholz>' Rede sind nicht Max Merkels Sache",
        "Das ist <Söders> Schuld, sagt <Soeder>, aber nicht die von Andreas und nicht <Soeders>",
        "I have never met the Merkels, or anyone called Soeder",
        "Wir streiten mit den <Grünen>, weil <Grüne> und <Gruene> nicht mit der <Linken> können",
        "Die <Freien Wähler> reden nicht mit den <Freien Wählern>",
        "Der <SPD>-Chef und <Grünen>-Chefin Lang waren auf der Anti-<AfD>-Demo",
        "Wir wollen das nicht mehr #<SPD>erneuern #No<AfD> #fck<afd> #<Grüne>Verhindern",
        "Grüne Energie ist gut, aber die linke Hand und die grünen Wiesen sind es auch",
        "<Die Linke> hat verloren. <Linke> wählen ist schwer",
        "Le candidat des <Républicains> a perdu la Coupe du Monde, selon <Le Monde>",
        "Los votantes del <Partido Popular> no quieren a <Sanchez>",
        "Il voto della <Lega> e dei <leghisti> non lega nessuno",
        "Os <petistas> não gostam disso #Fora<PT> #fora<pt> #forapto",
        "#Fora<Temer> #fora<temer> #FORA<TEMER> não há nada a temer #semtemer",
        "#<Mélenchon>Démission #<melenchon>demission #<MELENCHON>DÉMISSION #<mélenchon>dégage",
        "#<Merkel>Raus #<merkel>mussweg #<MERKEL>RÜCKTRITT #<merkel>ruecktritt #merkelbach",
        "#Fuera<Sánchez> #fuera<sanchez> #<sanchez>dimision #<SÁNCHEZ>DIMISIÓN #sanchezismo",
        "Nobody here knows what that means #fuerasanchez #ForaPT",
        "No podemos dejar que <Podemos> y <Vox> ganen, es vox populi",
        "Podemos hacerlo mejor. <Podemos> pide la dimisión. NO PODEMOS MÁS #JuntosPodemos",
        "Chega de mentiras, o <Chega> nunca chega ao governo. <Chega> sobe nas sondagens",
        "O <CHEGA> de sempre está contra o <Costa>, que vive na costa #ChegaDeCorrupção",
        "Ho comprato due meloni mentre parlava la <Meloni> #<Meloni>Bugiarda",
        "Ensemble, nous gagnerons contre <Ensemble>, dit l'ensemble des élus #TousEnsemble",
        "Il faut mettre en marche la machine d'<En Marche>",
        "Pour nous, c'est <Pour> qui a raison, pour une fois",
        "Je pense que <bell> a encore menti aux électeurs",
        "I think that the bell rang, and <meloni> met <podemos>",
    ],
)
def test_only_the_marked_spans_are_on_the_watchlist(marked):
    text, spans = marked_spans(marked)
    matches, _ = MATCHER.find(text, ())
    assert [text[a:b] for a, b, _ in sorted(matches)] == [text[a:b] for a, b in spans]
    assert sorted(match[:2] for match in matches) == spans


def test_the_recogniser_decides_for_an_ordinary_word_in_lower_case():
    text, spans = marked_spans("eu nunca votaria no <chega> nem noutro partido assim")
    assert [match[:2] for match in MATCHER.find(text, spans)[0]] == spans
    assert MATCHER.find(text, ())[0] == []


def test_a_form_never_takes_the_name_of_another_target():
    listed = b"targets: [{name: Ahren}, {name: Ahrens}, {name: Linke}, {name: Linken}]"
    matches, _ = WatchlistMatcher(Watchlist.parse(listed, "")).find(
        "Das ist nicht Ahrens Plan, und auch nicht der von einem Linker oder den Linken", ()
    )
    assert sorted(match.target.name for match in matches) == ["Ahrens", "Linken"]


def test_no_language_is_detected_where_it_decides_nothing(monkeypatch):
    monkeypatch.setattr(text_language, "detect_language", pytest.fail)
    text = "We saw Nora Bell, Scholz and the SPD with Costa #VoteMerkel"
    assert len(MATCHER.find(text, ())[0]) == 5


def targets(marked, label):
    text, spans = marked_spans(marked)
    [found] = find_mentions([text], lambda _: [[Entity(*span, label) for span in spans]])
    return [(text[mention.start : mention.end], mention.target) for mention in found]


@pytest.mark.parametrize(
    ("marked", "label", "names"),
    [
        ("Le bilan <d'Hollande> est pire que celui <du président Macron>", "PER",
            "Hollande|Macron"),
        ("Je ne crois ni <M. Macron>, ni <Madame Le Pen>, ni <le Pen>", "PER",
            "Macron|Le Pen|le Pen"),
        ("<L'UE> et <le PS> sont dans <Le Monde> de ce matin", "ORG", "UE|PS|Le Monde"),
        ("Il futuro <dell’Italia> non è a <La Spezia>", "LOC", "Italia|La Spezia"),
        ("<D'Alema> non vuole parlare con <la Meloni> e <La Russa>", "PER",
            "D'Alema|Meloni|La Russa"),
        ("<O Bolsonaro> não é o <presidente do Brasil>", "PER", "Bolsonaro|presidente do Brasil"),
        ("Eles gritam <Fora Temer> todos os dias", "PER", "Temer"),
        ("<El PSOE> no quiere hablar con <El País>", "ORG", "PSOE|El País"),
        ("<Die SPD> und die <Anti-AfD-Demo> sind dem <CDU-Chef> egal", "ORG", "SPD|AfD|CDU"),
        ("<SPD-Chef Klingbeil> trifft heute <Frau Kramp-Karrenbauer>", "PER",
            "Klingbeil|Kramp-Karrenbauer"),
        ("Não aguento mais <#ForaTemer> <#foratemer> <#Ciro12> <#EleNão>", "PER",
            "Temer|temer|Ciro|EleNão"),
        ("<#MacronDémission> <#JamaisLePen> <#MacronOut>", "PER", "Macron|LePen|MacronOut"),
        ("No se puede votar así <#FueraPP> <#FuerzaPopular>", "ORG", "PP|FuerzaPopular"),
        ("We drove from <El Paso> to see <la Brea> and <Los Gatos>", "LOC",
            "El Paso|la Brea|Los Gatos"),
        ("I think that <Don Young> will win this <#Young2028>", "PER", "Don Young|Young2028"),
    ],
)  # fmt: skip
def test_a_recognised_name_loses_what_is_no_part_of_it(marked, label, names):
    assert [name for name, _ in targets(marked, label)] == names.split("|")


@pytest.mark.parametrize(
    ("marked", "label", "expected"),
    [
        ("Das ist <Merkels> Schuld, und nicht die <Obamas>", "PER", "merkel|obama"),
        ("Wir haben <Laschets> peinlichen Auftritt nicht vergessen", "PER", "laschet"),
        ("Ich finde, dass <Nahles> Recht und <Maas> Unrecht hat, wie <Sanders>", "PER",
            "nahles|maas|sanders"),
        ("Die Zukunft <Deutschlands> liegt nicht in <Paris>", "LOC", "deutschland|paris"),
        ("<Die Grünen> reden nicht mit den <Linken>", "ORG", "grüne|linke"),
        ("I have never met the <Obamas>", "PER", "obamas"),
    ],
)  # fmt: skip
def test_a_german_case_counts_for_the_plain_name(marked, label, expected):
    assert [target for _, target in targets(marked, label)] == expected.split("|")


PIECES = [
    "l'",
    "La ",
    "die ",
    "M. ",
    "Anti-",
    "-Chef",
    "#",
    "Fora",
    "Raus",
    "É",
    "ß",
    "1",
    " ",
    "_",
]


@given(st.lists(st.sampled_from([*PIECES, "Temer"]), max_size=6), st.sampled_from(["PER", "ORG"]))
def test_a_trimmed_name_is_a_part_of_the_recognised_one(pieces, label):
    phrase = "".join(pieces)
    for frame in "Ich weiß nicht, was <{}> da macht", "Eu não sei o que <{}> está a fazer":
        assert all(
            name.strip() and name in phrase for name, _ in targets(frame.format(phrase), label)
        )
