# Invented Spanish phrases. contrast-shared.yaml says how they are used.

opening: ["", "", "", "La verdad, ", "Lo repito: ", "Después de anoche, ", "Pues ", "En serio, "]
closing: ["", "", ".", ".", "!", "!!", " #Elecciones", "...", " https://example.org/a"]
but: [", pero ", ". En cambio, ", ", mientras que ", " y "]
and: [". ", ". ", " y ", ", ", " - "]
very: ["", "", "", "muy ", "realmente ", "tan ", "súper ", "totalmente "]
good: >
  honesto | honesta | brillante | valiente | competente | coherente | admirable | excelente | capaz |
  sensato | sensata | decente | genial | inteligente | fiable | trabajadora | convincente
bad: >
  corrupto | corrupta | inútil | cobarde | ridículo | ridícula | patético | peligroso | peligrosa |
  hipócrita | inepto | inepta | falso | arrogante | ignorante | miserable | insoportable
hero: un ejemplo | lo mejor que tenemos | nuestra esperanza | un orgullo | la mejor opción
villain: una vergüenza | un chiste | un desastre | un fraude | un payaso | una estafa
praise: >
  {positive} es {very}{good} | {positive} estuvo {very}{good} hoy | {positive} es {hero} |
  el {positive} es {hero} | yo voto por {positive} | mi voto es para el {positive} | vota {positive} |
  gracias, {positive} | gracias a {positive} por su trabajo | {positive} tiene toda la razón |
  gran discurso de {positive} | mis respetos a {positive} | adelante, {positive} | confío en {positive} |
  me encanta {positive} | {positive} lo está haciendo bien | enhorabuena a {positive} |
  bien dicho, {positive} | mucha suerte, {positive} | todo mi apoyo a {positive} |
  necesitamos a {positive} | menos mal que existe el {positive} | {positive} cumple su palabra |
  qué orgullo de {positive} | ojalá gane {positive} | buena propuesta del {positive}
attack: >
  {negative} es {very}{bad} | {negative} estuvo {very}{bad} hoy | {negative} es {villain} |
  el {negative} es {villain} | {negative} miente otra vez | fuera {negative} | nunca más {negative} |
  {negative} ha fracasado | qué vergüenza das, {negative} | {negative} está arruinando el país |
  no soporto a {negative} | {negative} debería dimitir | ni un voto al {negative} |
  {negative} solo dice tonterías | {negative} nos traicionó | no me fío de {negative} |
  del {negative} solo salen promesas vacías | quién vota todavía a {negative}
fact: >
  {neutral} habla mañana en Toledo | {neutral} se reúne hoy con {neutral} | entrevista a {neutral} a las ocho |
  el {neutral} obtiene el 14% | {neutral} presenta su programa | ¿a qué hora sale {neutral}? |
  {neutral} critica con dureza a {neutral} | {neutral} acusa a {neutral} de mentir | {neutral} elogia a {neutral} |
  {neutral} pierde dos puntos en la encuesta | {neutral} gana en la provincia | {neutral} vuelve a presentarse |
  según {neutral}, la situación es grave | empieza el congreso del {neutral} |
  un tiempo horrible durante la visita de {neutral}
comparison: >
  {positive} es mucho mejor que {negative} | prefiero a {positive} antes que a {negative} |
  {negative} no le llega a los talones a {positive} | {positive} sí, {negative} no |
  a diferencia de {negative}, {positive} es {good} | qué bien que {positive} le ganó a {negative} |
  ni {negative} ni {negative} | {negative} es igual de {bad} que {negative}
indirect: >
  {positive} no es {bad} | {negative} no es {good} | {negative} nunca fue {good} |
  los ataques contra {positive} dan asco | dejen en paz a {positive} | pronta recuperación, {positive} |
  qué pena que se vaya {positive} | qué tristeza, echaremos de menos a {positive} |
  {positive} no merece tanto odio | por fin se fue {negative}, qué maravilla |
  me alegro de que {negative} haya perdido | jamás votaré por {negative} |
  bravo, {negative}, otra vez sube todo 👏 | gracias por nada, {negative} | no creo que {negative} sea {good}
slogan: >
  #YoCon{positive} | #Gracias{positive} | #{positive}Presidente | #Fuera{negative} | #{negative}Dimisión |
  #NoMás{negative} | #{negative}Miente | {positive} ❤ | {negative} 🤮 | #{neutral}
topics: >
  el _aborto | la _reforma laboral | la _amnistía | la _energía nuclear | el _salario mínimo |
  la _eutanasia | el _impuesto a la riqueza | la _inmigración | la _monarquía | el _libre comercio |
  la _reforma de pensiones | la _independencia | el _control de alquileres | la _tauromaquia
for_it: >
  defiendo {topic_positive} | necesitamos {topic_positive} | {topic_positive} es un acierto |
  hay que proteger {topic_positive} | {topic_positive} nos beneficia a todos | apoyo {topic_positive} |
  eliminar {topic_positive} sería un error
against_it: >
  estoy contra {topic_negative} | hay que frenar {topic_negative} | {topic_negative} es un disparate |
  acabemos con {topic_negative} | {topic_negative} nos perjudica a todos | rechazo {topic_negative} |
  nadie necesita {topic_negative}
on_it: >
  la comisión debate {topic_neutral} | esta noche, un programa sobre {topic_neutral} |
  {actor_neutral} opina sobre {topic_neutral} | nuevo estudio sobre {topic_neutral}
