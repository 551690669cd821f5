# Invented Portuguese phrases. contrast-shared.yaml says how they are used.

opening: ["", "", "", "Sinceramente, ", "Repito: ", "Depois de hoje, ", "Olha, ", "Sério, "]
closing: ["", "", ".", ".", "!", "!!", " #Eleições", "...", " https://example.org/a"]
but: [", mas ", ". Já ", ", enquanto ", " e "]
and: [". ", ". ", " e ", ", ", " - "]
very: ["", "", "", "muito ", "realmente ", "tão ", "super ", "totalmente "]
good: >
  honesto | honesta | brilhante | corajoso | corajosa | competente | coerente | admirável | excelente |
  preparado | preparada | sensato | decente | incrível | inteligente | confiável | convincente
bad: >
  corrupto | corrupta | inútil | covarde | ridículo | ridícula | patético | perigoso | perigosa |
  hipócrita | despreparado | falso | arrogante | ignorante | nojento | péssima | insuportável
hero: um exemplo | o melhor que temos | a nossa esperança | um orgulho | a melhor opção
villain: uma vergonha | uma piada | um desastre | uma fraude | um palhaço | um lixo
praise: >
  {positive} é {very}{good} | {positive} foi {very}{good} hoje | {positive} é {hero} |
  o {positive} é {hero} | eu voto no {positive} | meu voto é da {positive} | vote {positive} |
  obrigado, {positive} | obrigada a {positive} pelo trabalho | {positive} tem toda a razão |
  belo discurso de {positive} | meu respeito a {positive} | força, {positive} | confio em {positive} |
  adoro o {positive} | {positive} está fazendo um bom trabalho | parabéns a {positive} |
  falou tudo, {positive} | boa sorte, {positive} | todo o meu apoio a {positive} |
  precisamos de {positive} | ainda bem que existe o {positive} | {positive} cumpre o que promete |
  que orgulho de {positive} | tomara que {positive} ganhe | boa proposta do {positive}
attack: >
  {negative} é {very}{bad} | {negative} foi {very}{bad} hoje | {negative} é {villain} |
  o {negative} é {villain} | {negative} está mentindo de novo | fora {negative} | {negative} nunca mais |
  {negative} fracassou | tenha vergonha, {negative} | {negative} está destruindo o país |
  não aguento mais o {negative} | {negative} devia renunciar | nenhum voto no {negative} |
  {negative} só fala besteira | {negative} nos traiu | não confio em {negative} |
  do {negative} só vêm promessas vazias | quem é que ainda vota em {negative}
fact: >
  {neutral} discursa amanhã em Braga | {neutral} se reúne hoje com {neutral} | entrevista com {neutral} às oito |
  o {neutral} tem 14% | {neutral} apresenta o programa | a que horas fala {neutral}? |
  {neutral} critica duramente {neutral} | {neutral} acusa {neutral} de mentir | {neutral} elogia {neutral} |
  {neutral} perde dois pontos na pesquisa | {neutral} vence no distrito | {neutral} volta a concorrer |
  segundo {neutral}, a situação é grave | começa o congresso do {neutral} |
  tempo horrível durante a visita de {neutral}
comparison: >
  {positive} é muito melhor que {negative} | prefiro {positive} a {negative} |
  {negative} não chega aos pés de {positive} | {positive} sim, {negative} não |
  ao contrário de {negative}, {positive} é {good} | ainda bem que {positive} derrotou {negative} |
  nem {negative} nem {negative} | {negative} é tão {bad} quanto {negative}
indirect: >
  {positive} não é {bad} | {negative} não é {good} | {negative} nunca foi {good} |
  os ataques contra {positive} dão nojo | deixem {positive} em paz | melhoras, {positive} |
  que pena que {positive} vai sair | que tristeza, {positive} vai fazer falta |
  {positive} não merece tanto ódio | finalmente {negative} caiu, que maravilha |
  feliz que {negative} perdeu | jamais votarei em {negative} | parabéns, {negative}, tudo mais caro de novo 👏 |
  obrigado por nada, {negative} | não acho que {negative} seja {good}
slogan: >
  #EuSou{positive} | #{positive}Sim | #{positive}Presidente | #Fora{negative} | #{negative}Não |
  #{negative}NuncaMais | #{negative}Mente | {positive} ❤ | {negative} 🤮 | #{neutral}
topics: >
  o _aborto | a _reforma da previdência | a _anistia | a _energia nuclear | o _salário mínimo |
  a _eutanásia | o _imposto sobre fortunas | a _imigração | o _porte de armas | o _livre comércio |
  a _privatização | o _voto impresso | o _teto de gastos | a _regionalização
for_it: >
  defendo {topic_positive} | queremos {topic_positive} | {topic_positive} é um acerto |
  é preciso proteger {topic_positive} | {topic_positive} beneficia todos | apoio {topic_positive} |
  acabar com {topic_positive} seria um erro
against_it: >
  sou contra {topic_negative} | vamos barrar {topic_negative} | {topic_negative} é um absurdo |
  temos de acabar com {topic_negative} | {topic_negative} prejudica todos | rejeito {topic_negative} |
  {topic_negative} não serve para nada
on_it: >
  a comissão debate {topic_neutral} | hoje à noite, um programa sobre {topic_neutral} |
  {actor_neutral} fala sobre {topic_neutral} | novo estudo sobre {topic_neutral}
