# The other names of the targets in the German, French and Spanish stance sets that people labelled.
targets:
  - {name: Bündnis 90/Die Grünen, type: organization,
     aliases: [Grüne, Grünen, Gruene, Gruenen, "@Die_Gruenen", "@gruenenrw"]}
  - {name: CDU, type: organization, aliases: ["@CDU", "@CDUNRW_de"]}
  - {name: SPD, type: organization, aliases: [NRWSPD, "@spdde", "@nrwspd"]}
  - {name: FDP, type: organization, aliases: ["@fdp", "@fdp_nrw"]}
  - {name: AfD, type: organization, aliases: ["@AfD", "@AlternativeNRW"]}
  - {name: Die Linke, type: organization, aliases: [Linke, Linken, "@dieLinke", "@DieLinkeNRW"]}
  - {name: Hendrik Wüst, type: person, aliases: [Wüst, Wuest, "@HendrikWuest"]}
  - {name: Thomas Kutschaty, type: person, aliases: [Kutschaty, "@thomaskutschaty"]}
  - {name: Joachim Stamp, type: person, aliases: [Stamp, "@JoachimStamp"]}
  - {name: Mona Neubaur, type: person, aliases: [Neubaur, "@MonaNeubaur"]}
  - {name: Jules El-Khatib, type: person, aliases: [El-Khatib, "@ju_khatib"]}
  - {name: Emmanuel Macron, type: person, aliases: [Macron, "@EmmanuelMacron"],
     exclude: [Brigitte Macron]}
  - {name: Marine Le Pen, type: person, aliases: [Le Pen, LePen, Marine, MLP, "@MLP_officiel"],
     exclude: [Jean-Marie Le Pen, Marion Maréchal Le Pen]}
  - {name: Partido Popular, type: organization, aliases: [PP, "@PPopular"]}
  - {name: Partido Socialista Obrero Espanol, type: organization, aliases: [PSOE, "@PSOE"]}
  - {name: Ciudadanos, type: organization, aliases: ["@CiudadanosCs"]}
  - {name: Podemos, type: organization, aliases: ["@ahorapodemos"]}
  - {name: Izquierda Unida, type: organization, aliases: [IU, "@iunida"]}
  - {name: Union Progreso y Democracia, type: organization, aliases: [UPyD, "@UPyD"]}
