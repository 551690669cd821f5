targets:
- name: Marcus Bell
  type: person
  aliases:
  - Bell
  exclude: []
- name: ferry
  type: topic
  aliases: []
  exclude: []
