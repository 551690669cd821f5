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

# The same lists for other languages. A word also counts without its accents. Words that are part
# of a party's name (Forza, Viva, Chega, Ensemble) or of surnames (de, le, la, von) are left out.
other_languages:
  de:
    slogan_words: >
      nie niemals nein nicht kein keine mehr stoppt gegen raus weg muss aus rücktritt abwählen
      verhindern verbot verbieten tschüss ist sind war für mit ich wir nur jetzt darf werden
      wählt wählen wähle danke ja stark kanzler kanzlerin gewinnt
      lügt lügen lügner versagt versagen versager skandal schande korrupt verrat verräter dumm
    epithets: lügner versager verräter korrupte korrupter
    camps: >
      grüne grünen linke linken rechte rechten union sozis genossen liberale liberalen konservative
      konservativen piraten ampel groko nazis
  es:
    slogan_words: >
      fuera nunca jamás ni más basta contra menos renuncia renuncie dimisión dimite vete chao adiós
      cárcel es será con por yo estoy estamos todos ya mi sí
      vota voto apoyo gracias fuerza firme firmes contigo adelante vamos presidente presidenta mejor
      miente mentiroso mentirosa corrupto corrupta asesino ladrón traidor traidora fracaso peor
    epithets: corrupto corrupta mentiroso mentirosa traidor traidora asesino ladrón dictador
    camps: >
      izquierda derecha ultraderecha socialistas comunistas independentistas progresistas liberales
      conservadores
  fr:
    slogan_words: >
      jamais non pas ni sans tout sauf contre dehors dégage démission destitution sortons barrage
      est cest avec pour je nous tous oui
      votez votons voter soutiens soutien choisis merci bravo vive allez président présidente
      ment menteur menteuse mensonge imposture escroc traître facho honte scandale corrompu
    epithets: menteur menteuse escroc traître corrompu facho
    camps: >
      gauche droite socialistes écologistes écolos verts insoumis républicains communistes
      macronistes libéraux conservateurs
  it:
    slogan_words: >
      mai non basta contro fuori via vattene dimettiti dimissioni casa ciao con per io sto tutti sì
      vota voto votate grazie bravo brava avanti evviva presidente premier
      mente bugiardo bugiarda buffone ladro vergogna traditore corrotto merda
    epithets: bugiardo bugiarda buffone ladro traditore corrotto
    camps: >
      sinistra destra centrodestra centrosinistra grillini leghisti comunisti fascisti piddini
  pt:
    slogan_words: >
      fora nunca jamais não nem mais contra basta tchau renúncia cadeia preso com por eu sou somos
      todos agora já sim
      voto votei apoio fica volta obrigado obrigada força vira presidente eleito melhor
      mente mentiroso mentirosa ladrão corrupto corrupta traidor golpista genocida vergonha pior
    epithets: corrupto corrupta mentiroso mentirosa traidor ladrão golpista genocida
    camps: esquerda direita petistas bolsonaristas socialistas comunistas tucanos centrão
