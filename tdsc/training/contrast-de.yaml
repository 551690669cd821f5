# Invented German phrases. contrast-shared.yaml says how they are used.

opening: ["", "", "", "Ehrlich gesagt: ", "Ich bleibe dabei: ", "Nach heute Abend: ", "Also, ", "Mal im Ernst, "]
closing: ["", "", ".", ".", "!", "!!", " #Wahl", "...", " https://example.org/a"]
but: [", aber ", ". Dagegen: ", ", doch ", " - und "]
and: [". ", ". ", " und ", ", ", " - "]
very: ["", "", "", "wirklich ", "einfach ", "so ", "total ", "absolut ", "echt "]
good: >
  großartig | ehrlich | kompetent | glaubwürdig | klasse | überzeugend | mutig | stark | souverän |
  sympathisch | klug | vernünftig | spitze | anständig | verlässlich | fleißig | super | toll
bad: >
  unfähig | verlogen | korrupt | peinlich | unwählbar | erbärmlich | gefährlich | lächerlich | feige |
  überfordert | arrogant | ahnungslos | widerlich | unglaubwürdig | scheinheilig | dumm | unerträglich
hero: ein Glücksfall | ein Vorbild | die beste Wahl | unsere Hoffnung | ein Gewinn für das Land
villain: eine Schande | ein Witz | eine Katastrophe | eine Zumutung | ein Heuchler | eine Lügnerin
praise: >
  {positive} ist {very}{good} | {positive} war heute {very}{good} | {positive} ist {hero} |
  die {positive} sind {very}{good} | die {positive} ist {hero} | ich wähle {positive} |
  beide Stimmen für die {positive} | wählt {positive} | danke, {positive} | danke an {positive} für den Einsatz |
  {positive} hat {very}recht | starke Rede von {positive} | Respekt, {positive} | weiter so, {positive} |
  ich vertraue {positive} | ich mag {positive} | {positive} macht gute Arbeit | Glückwunsch an {positive} |
  {positive} bringt es auf den Punkt | viel Erfolg, {positive} | ich stehe hinter {positive} |
  wir brauchen {positive} | gut, dass es die {positive} gibt | {positive} hält Wort |
  ich bin stolz auf {positive} | hoffentlich gewinnt {positive} | guter Vorschlag der {positive}
attack: >
  {negative} ist {very}{bad} | {negative} war heute {very}{bad} | {negative} ist {villain} |
  die {negative} sind {very}{bad} | die {negative} ist {villain} | {negative} lügt schon wieder |
  {negative} muss weg | nie wieder {negative} | {negative} hat {very}versagt | schämen Sie sich, {negative} |
  {negative} ruiniert das Land | ich kann {negative} nicht mehr hören | {negative} sollte zurücktreten |
  keine Stimme für die {negative} | {negative} redet nur Unsinn | {negative} hat uns verraten |
  ich traue {negative} nicht | von der {negative} kommen nur leere Worte | wer wählt denn noch {negative}
fact: >
  {neutral} spricht morgen in Kassel | {neutral} trifft heute {neutral} | Interview mit {neutral} um 20 Uhr |
  die {neutral} liegt bei 14 Prozent | {neutral} stellt das Programm vor | wann tritt {neutral} auf? |
  {neutral} kritisiert {neutral} scharf | {neutral} wirft {neutral} Wortbruch vor | {neutral} lobt {neutral} |
  {neutral} verliert in der Umfrage zwei Punkte | {neutral} gewinnt den Wahlkreis | {neutral} kandidiert erneut |
  laut {neutral} ist die Lage ernst | Parteitag der {neutral} beginnt | furchtbares Wetter beim Besuch von {neutral}
comparison: >
  {positive} ist viel besser als {negative} | lieber {positive} als {negative} |
  {negative} kann {positive} nicht das Wasser reichen | {positive} statt {negative} |
  anders als {negative} ist {positive} {good} | gut, dass {positive} gegen {negative} gewonnen hat |
  weder {negative} noch {negative} | {negative} ist genauso {bad} wie {negative}
indirect: >
  {positive} ist nicht {bad} | {negative} ist nicht {good} | {negative} war noch nie {good} |
  die Hetze gegen {positive} ist widerlich | lasst {positive} in Ruhe | gute Besserung, {positive} |
  schade, dass {positive} geht | traurig, {positive} wird uns fehlen | {positive} hat diesen Hass nicht verdient |
  endlich ist {negative} weg, herrlich | ich freue mich, dass {negative} verloren hat |
  ich werde {negative} niemals wählen | toll gemacht, {negative}, wieder alles teurer 👏 |
  danke für nichts, {negative} | ich glaube nicht, dass {negative} {good} ist
slogan: >
  #Team{positive} | #Danke{positive} | #{positive}Wählen | #{negative}Raus | #{negative}MussWeg |
  #NieMehr{negative} | #{negative}Rücktritt | {positive} ❤ | {negative} 🤮 | #{neutral}
topics: >
  die _Mietpreisbremse | das _Tempolimit | die _Impfpflicht | die _Atomkraft | das _Bürgergeld |
  die _Schuldenbremse | die _Vermögensteuer | die _Zuwanderung | die _Wehrpflicht | die _Energiewende |
  die _Rentenreform | das _Freihandelsabkommen | die _Frauenquote | die _Abtreibung | die _Maut
for_it: >
  ich bin für {topic_positive} | wir brauchen {topic_positive} | {topic_positive} ist richtig |
  {topic_positive} muss bleiben | {topic_positive} hilft uns allen | ich befürworte {topic_positive} |
  {topic_positive} abzuschaffen wäre ein Fehler
against_it: >
  ich bin gegen {topic_negative} | stoppt {topic_negative} | {topic_negative} ist Unsinn |
  {topic_negative} muss weg | {topic_negative} schadet uns allen | ich lehne {topic_negative} ab |
  niemand braucht {topic_negative}
on_it: >
  der Ausschuss berät über {topic_neutral} | heute Abend geht es um {topic_neutral} |
  {actor_neutral} äußert sich über {topic_neutral} | neue Studie über {topic_neutral}
