# What a blind model may read of a name's surroundings. A bundle keeps its own copy of these lists.
# None of them holds a party's colour, slogan or nickname, which would tell the sides apart.

# Words that stay readable at either end of a hashtag that names a target: #NeverX, #XIsALiar.
slogan_words: >
  never no not stop dump ditch fire sack impeach remove resign resigns resignation arrest jail lock
  boycott defund abolish ban expose reject resist defeat beat blame anti against anyone anybody but
  out off away bye goodbye go must back down now up him her them is are a an the has was for with by
  to of my our your we i im you me all it in on just so again
  vote votes voting elect reelect support stand stands team ready yes pro love loves thank thanks
  trust believe save protect defend keep free choose join only win wins won winning landslide rocks
  rally strong best great good hero delivers cares means works train army surge president
  lies lie lied lying liar liars fail fails failed failure fraud fake corrupt corruption crime crimes
  criminal crook traitor traitors treason racist sucks loser losers lost meltdown chaos disaster
  shambles shame scam scandal idiot moron coward clown joke disgrace unfit worst bad weak hates hate
  kills killed knew cult prison guilty gate virus cuts betrayed betrayal hypocrisy hypocrites ever

# Words that stay readable before any name: Crooked X.
epithets: >
  crooked lyin lying sleepy creepy crazy corrupt shifty dopey goofy nasty phony phoney traitor
  dirty loser slimy sloppy sneaky cheating senile dementia racist evil lazy useless idiot liar
  failing fake radical greedy filthy stupid spineless bloody

# Political camps, which the recogniser may never take for a topic or a place.
camps: >
  dem dems democrat democrats lib libs liberal liberals tory tories labour conservative
  conservatives republican republicans gop left right green greens ukip snp bjp congress maga

# Each emoji is read as the first of its line, which training meets often.
emoji:
  - ❤♥💖💗💓💕💞💘💝💙💚💛💜🧡🤍🤎🖤❣😍🥰😘🫶🤗😻🌹💐
  - 👍👏🙌💪✊👌💯✅🏆🥇🎉🥳🤩⭐🌟🫡🎊🥂
  - 😊🙂😀😃😄😁☺😇😎
  - 😡🤬😠😤👿💢🖕
  - 🤮🤢💩🗑🚽🐀🐍🤥🤡🥴
  - 👎❌🚫⛔🙅
  - 🙄😒🤦😑🥱😴💤🤨
  - 😢😭😞😔💔😥😿🥺
  - 😂🤣😆😹
