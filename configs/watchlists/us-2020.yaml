# The United States' general election of 2020. docs/analyst/watchlists.md explains the keys.
# Handles that change hands with an office, such as @POTUS, are left out.
targets:
  - name: Joe Biden
    type: person
    aliases: [Biden, Joseph Biden, Joseph R. Biden, Sleepy Joe, "@JoeBiden", "#Biden2020",
              "#JoeBiden2020", "#TeamJoe"]
    exclude: [Hunter Biden, Jill Biden, Beau Biden, Dr. Biden, Ashley Biden]
  - name: Donald Trump
    type: person
    aliases: [Trump, Donald J. Trump, "@realDonaldTrump", "#Trump2020", "#PresidentTrump"]
    exclude: [Melania Trump, Ivanka Trump, Eric Trump, Lara Trump, Barron Trump, Mary Trump,
              Trump Jr., "Trump, Jr.", Trump Tower, Trump Hotel, trump card]
  - name: Kamala Harris
    type: person
    aliases: [Harris, Kamala, "@KamalaHarris", "@SenKamalaHarris"]
    exclude: [Harris County, Andy Harris, Harris Poll, Harris Faulkner, Maya Harris]
  - name: Mike Pence
    type: person
    aliases: [Pence, Michael Pence, "@Mike_Pence"]
    exclude: [Karen Pence, Greg Pence]
  - name: Bernie Sanders
    type: person
    aliases: [Sanders, Bernie, "@BernieSanders", "@SenSanders", "#Bernie2020", "#FeelTheBern"]
    exclude: [Sarah Sanders, Sarah Huckabee Sanders, Symone Sanders, Jane Sanders, Colonel Sanders]
  - name: Elizabeth Warren
    type: person
    aliases: [Senator Warren, Sen. Warren, Liz Warren, "@ewarren", "@SenWarren", "#Warren2020"]
  - name: Pete Buttigieg
    type: person
    aliases: [Buttigieg, Mayor Pete, "@PeteButtigieg"]
    exclude: [Chasten Buttigieg]
  - name: Jo Jorgensen
    type: person
    aliases: ["@Jorgensen4POTUS"]
  - name: Nancy Pelosi
    type: person
    aliases: [Pelosi, "@SpeakerPelosi", "@TeamPelosi"]
    exclude: [Paul Pelosi, Christine Pelosi]
  - name: Mitch McConnell
    type: person
    aliases: [McConnell, Moscow Mitch, "@senatemajldr", "@Team_Mitch"]
  - name: Chuck Schumer
    type: person
    aliases: [Schumer, Charles Schumer, "@SenSchumer", "@chuckschumer"]
    exclude: [Amy Schumer]

  - name: Democratic Party
    type: organization
    aliases: [Democrats, Dems, Democrat Party, DNC, "@TheDemocrats", "@DNC", "@HouseDemocrats",
              "@SenateDems"]
  - name: Republican Party
    type: organization
    aliases: [Republicans, GOP, RNC, "@GOP", "@HouseGOP", "@SenateGOP"]

  - name: COVID-19
    type: topic
    aliases: [COVID, coronavirus, corona virus, pandemic]
  - name: economy
    type: topic
  - name: health care
    type: topic
    aliases: [health insurance, Affordable Care Act, ACA, Obamacare, Medicare for All]
  - name: immigration
    type: topic
    aliases: [immigrants, DACA, border wall]
  - name: climate change
    type: topic
    aliases: [climate crisis, global warming]
  - name: voting by mail
    type: topic
    aliases: [vote by mail, mail-in voting, mail-in ballot, mail-in ballots, absentee ballots]
  - name: Supreme Court
    type: topic
    aliases: [SCOTUS]
