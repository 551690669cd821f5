# Invented French phrases. contrast-shared.yaml says how they are used.

opening: ["", "", "", "Franchement, ", "Je le répète : ", "Après ce soir, ", "Bon, ", "Sérieusement, "]
closing: ["", "", ".", ".", " !", " !!", " #Élections", "...", " https://example.org/a"]
but: [", mais ", ". En revanche, ", ", alors que ", " et "]
and: [". ", ". ", " et ", ", ", " - "]
very: ["", "", "", "très ", "vraiment ", "tellement ", "trop ", "totalement "]
good: >
  honnête | brillant | brillante | courageux | courageuse | compétent | compétente | crédible |
  remarquable | excellent | solide | sincère | formidable | intègre | génial | convaincante | efficace
bad: >
  corrompu | corrompue | nul | nulle | lâche | ridicule | pathétique | dangereux | dangereuse |
  hypocrite | incapable | malhonnête | arrogant | méprisante | lamentable | minable | insupportable
hero: un exemple | une chance pour le pays | notre espoir | une fierté | le meilleur choix
villain: une honte | une blague | un désastre | une imposture | un clown | une arnaque
praise: >
  {positive} est {very}{good} | {positive} a été {very}{good} ce soir | {positive} est {hero} |
  le {positive} est {hero} | je vote {positive} | ma voix ira au {positive} | votez {positive} |
  merci {positive} | merci à {positive} pour son travail | {positive} a entièrement raison |
  beau discours de {positive} | respect à {positive} | allez {positive} | je fais confiance à {positive} |
  j'adore {positive} | {positive} fait du bon travail | félicitations à {positive} | bien dit, {positive} |
  bonne chance, {positive} | tout mon soutien à {positive} | nous avons besoin de {positive} |
  heureusement que le {positive} est là | {positive} tient parole | fier de {positive} |
  j'espère que {positive} va gagner | bonne proposition du {positive}
attack: >
  {negative} est {very}{bad} | {negative} a été {very}{bad} ce soir | {negative} est {villain} |
  le {negative} est {villain} | {negative} ment encore | {negative} dehors | plus jamais {negative} |
  {negative} a tout raté | honte à vous, {negative} | {negative} ruine le pays |
  je ne supporte plus {negative} | {negative} doit démissionner | pas une voix pour le {negative} |
  {negative} raconte n'importe quoi | {negative} nous a trahis | je me méfie de {negative} |
  du {negative}, que des promesses creuses | qui vote encore pour {negative}
fact: >
  {neutral} parlera demain à Dijon | {neutral} rencontre {neutral} aujourd'hui | entretien avec {neutral} à 20h |
  le {neutral} est à 14 % | {neutral} présente son programme | à quelle heure passe {neutral} ? |
  {neutral} critique vivement {neutral} | {neutral} accuse {neutral} de mentir | {neutral} salue {neutral} |
  {neutral} perd deux points dans le sondage | {neutral} l'emporte dans le département |
  {neutral} se représente | selon {neutral}, la situation est grave | le congrès du {neutral} commence |
  un temps affreux pendant la visite de {neutral}
comparison: >
  {positive} vaut bien mieux que {negative} | plutôt {positive} que {negative} |
  {negative} n'arrive pas à la cheville de {positive} | oui à {positive}, non à {negative} |
  contrairement à {negative}, {positive} est {good} | tant mieux si {positive} a battu {negative} |
  ni {negative} ni {negative} | {negative} est aussi {bad} que {negative}
indirect: >
  {positive} n'est pas {bad} | {negative} n'est pas {good} | {negative} n'a jamais été {good} |
  les attaques contre {positive} sont ignobles | laissez {positive} tranquille |
  prompt rétablissement, {positive} | dommage que {positive} parte | quelle tristesse, {positive} va nous manquer |
  {positive} ne mérite pas cette haine | enfin débarrassés de {negative}, quel bonheur |
  ravi que {negative} ait perdu | je ne voterai jamais {negative} | bravo {negative}, tout augmente encore 👏 |
  merci pour rien, {negative} | je ne crois pas que {negative} soit {good}
slogan: >
  #Avec{positive} | #Merci{positive} | #{positive}Président | #{negative}Dégage | #{negative}Démission |
  #ToutSauf{negative} | #Jamais{negative} | {positive} ❤ | {negative} 🤮 | #{neutral}
topics: >
  l'_avortement | la _réforme des retraites | la _taxe carbone | le _nucléaire | le _salaire minimum |
  l'_euthanasie | l'_impôt sur la fortune | l'_immigration | la _laïcité | le _libre-échange |
  le _passe sanitaire | l'_indépendance | l'_encadrement des loyers | la _chasse
for_it: >
  je suis pour {topic_positive} | il nous faut {topic_positive} | {topic_positive} est une bonne chose |
  il faut protéger {topic_positive} | {topic_positive} profite à tous | je soutiens {topic_positive} |
  supprimer {topic_positive} serait une erreur
against_it: >
  je suis contre {topic_negative} | stoppons {topic_negative} | {topic_negative} est une absurdité |
  finissons-en avec {topic_negative} | {topic_negative} nous nuit à tous | je refuse {topic_negative} |
  {topic_negative} ne sert à rien
on_it: >
  la commission examine {topic_neutral} | ce soir, une émission sur {topic_neutral} |
  {actor_neutral} s'exprime sur {topic_neutral} | nouvelle étude sur {topic_neutral}
