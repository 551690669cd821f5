# The other names of the targets in the public stance sets, for `data.targets` and
# `tdsc evaluate --targets`. A row whose text has none of them is left out.
targets:
  - name: Donald Trump
    type: person
    aliases: [Trump, Donald J. Trump, The Donald, "@realDonaldTrump", "#Trump2016", "#Trump2020",
              "#TrumpTrain", "#NeverTrump", "#DumpTrump", "#VoteTrump", "#PresidentTrump"]
    exclude: [Melania Trump, Ivanka Trump, Eric Trump, Trump Jr.]
  - name: Joe Biden
    type: person
    aliases: [Biden, Sleepy Joe, Creepy Joe, "@JoeBiden", "#Biden2020", "#JoeBiden2020",
              "#TeamJoe", "#NeverBiden", "#TeamBiden"]
    exclude: [Hunter Biden, Jill Biden]
  - name: Bernie Sanders
    type: person
    aliases: [Bernie, Sanders, "@BernieSanders", "@SenSanders", "#Bernie2016", "#Bernie2020",
              "#BernieSanders2020", "#FeelTheBern", "#NeverBernie"]
    exclude: [Sarah Sanders]
  - name: Hillary Clinton
    type: person
    aliases: [Hillary, Clinton, Hilary, HRC, Crooked Hillary, "@HillaryClinton", "#Hillary2016",
              "#NeverHillary", "#StopHillary2016", "#ReadyForHillary"]
    exclude: [Bill Clinton, Chelsea Clinton]
  - name: Ted Cruz
    type: person
    aliases: [Cruz, "@tedcruz", "#Cruz2016", "#TedCruz2016", "#CruzCrew"]
  - name: Barack Obama
    type: person
    aliases: [Obama, "@BarackObama", "#Obama2012"]
    exclude: [Michelle Obama]
  - name: Mitt Romney
    type: person
    aliases: [Romney, Mitt, "@MittRomney", "#Romney2012"]
    exclude: [Ann Romney]
  - name: Anthony Fauci
    type: person
    aliases: [Fauci, "#DrFauci", "#FireFauci"]
  - name: Brexit
    type: topic
