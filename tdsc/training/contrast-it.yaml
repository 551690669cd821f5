# Invented Italian phrases. contrast-shared.yaml says how they are used.

opening: ["", "", "", "Sinceramente, ", "Lo ripeto: ", "Dopo stasera, ", "Comunque ", "Sul serio, "]
closing: ["", "", ".", ".", "!", "!!", " #Elezioni", "...", " https://example.org/a"]
but: [", ma ", ". Invece ", ", mentre ", " e "]
and: [". ", ". ", " e ", ", ", " - "]
very: ["", "", "", "molto ", "davvero ", "così ", "proprio ", "assolutamente "]
good: >
  onesto | onesta | brillante | coraggioso | coraggiosa | competente | credibile | coerente | capace |
  eccellente | serio | seria | in gamba | intelligente | affidabile | convincente | bravissima
bad: >
  corrotto | corrotta | incapace | vigliacco | ridicolo | ridicola | patetico | pericoloso | pericolosa |
  ipocrita | imbarazzante | falso | arrogante | ignorante | penosa | inutile | insopportabile
hero: un esempio | una fortuna per il paese | la nostra speranza | un orgoglio | la scelta migliore
villain: una vergogna | una barzelletta | un disastro | una truffa | un pagliaccio | una sciagura
praise: >
  {positive} è {very}{good} | stasera {positive} mi sembra {very}{good} | {positive} è {hero} |
  il {positive} è {hero} | io voto {positive} | il mio voto va al {positive} | votate {positive} |
  grazie {positive} | grazie a {positive} per il suo impegno | {positive} ha perfettamente ragione |
  bel discorso di {positive} | massimo rispetto per {positive} | forza {positive} | mi fido di {positive} |
  mi piace {positive} | {positive} sta lavorando bene | complimenti a {positive} | ben detto, {positive} |
  buon lavoro, {positive} | tutto il mio sostegno a {positive} | abbiamo bisogno di {positive} |
  meno male che c'è il {positive} | {positive} mantiene la parola | orgoglioso di {positive} |
  spero che vinca {positive} | ottima proposta del {positive} | grande {positive}
attack: >
  {negative} è {very}{bad} | stasera {negative} mi sembra {very}{bad} | {negative} è {villain} |
  il {negative} è {villain} | {negative} mente di nuovo | {negative} a casa | mai più {negative} |
  {negative} ha fallito | vergognati, {negative} | {negative} sta rovinando il paese |
  non sopporto più {negative} | {negative} deve dimettersi | neanche un voto al {negative} |
  {negative} dice solo sciocchezze | {negative} ci ha traditi | non mi fido di {negative} |
  dal {negative} solo promesse vuote | ma chi vota ancora {negative}
fact: >
  {neutral} parla domani a Parma | {neutral} incontra oggi {neutral} | intervista a {neutral} alle otto |
  il {neutral} è al 14% | {neutral} presenta il programma | a che ora parla {neutral}? |
  {neutral} attacca duramente {neutral} | {neutral} accusa {neutral} di mentire | {neutral} elogia {neutral} |
  {neutral} perde due punti nel sondaggio | {neutral} vince in provincia | {neutral} si ricandida |
  secondo {neutral} la situazione è grave | al via il congresso del {neutral} |
  tempo orribile durante la visita di {neutral}
comparison: >
  {positive} è molto meglio di {negative} | preferisco {positive} a {negative} |
  {negative} non vale la metà di {positive} | {positive} sì, {negative} no |
  a differenza di {negative}, {positive} è {good} | per fortuna {positive} ha battuto {negative} |
  né {negative} né {negative} | {negative} è {bad} quanto {negative}
indirect: >
  {positive} non è {bad} | {negative} non è {good} | {negative} non sarà mai {good} |
  gli attacchi contro {positive} fanno schifo | lasciate in pace {positive} | buona guarigione, {positive} |
  peccato che {positive} se ne vada | che tristezza, {positive} ci mancherà |
  {positive} non merita tutto questo odio | finalmente {negative} se ne va, che gioia |
  sono felice che {negative} abbia perso | non voterò mai {negative} | bravo {negative}, aumenta di nuovo tutto 👏 |
  grazie di niente, {negative} | non credo che {negative} sia {good}
slogan: >
  #IoStoCon{positive} | #Grazie{positive} | #{positive}Presidente | #{negative}Vattene | #{negative}Dimettiti |
  #MaiCon{negative} | #Basta{negative} | {positive} ❤ | {negative} 🤮 | #{neutral}
topics: >
  l'_aborto | la _riforma delle pensioni | la _flat tax | il _nucleare | il _salario minimo |
  l'_eutanasia | la _patrimoniale | l'_immigrazione | l'_autonomia | il _libero scambio |
  il _reddito di cittadinanza | il _premierato | l'_obbligo vaccinale | la _caccia
for_it: >
  io sono per {topic_positive} | ci serve {topic_positive} | {topic_positive} è una cosa giusta |
  bisogna difendere {topic_positive} | {topic_positive} fa bene a tutti | sostengo {topic_positive} |
  abolire {topic_positive} sarebbe un errore
against_it: >
  sono contro {topic_negative} | fermiamo {topic_negative} | {topic_negative} è una follia |
  basta con {topic_negative} | {topic_negative} danneggia tutti | rifiuto {topic_negative} |
  {topic_negative} non serve a niente
on_it: >
  la commissione esamina {topic_neutral} | il tema di stasera è {topic_neutral} |
  {actor_neutral} commenta {topic_neutral} | un nuovo studio analizza {topic_neutral}
