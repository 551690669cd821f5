# The kinds of invented post in every language but English. Each contrast-CODE.yaml has the phrases.
# They are written and labelled by a language model, and have the slots of contrast.yaml. In `topics`,
# an underscore stands between the article and the topic itself.
# tests/contrast holds the phrasings that models are tested on: keep those out of these files.

post: >
  {opening}{praise}{closing} | {opening}{praise}{closing} | {praise} | {opening}{attack}{closing} |
  {attack} | {fact}{link} | {fact}{link} | {opening}{fact}{closing} | {fact}{and}{fact}{link} |
  {opening}{praise}{but}{attack}{closing} | {opening}{attack}{but}{praise}{closing} |
  {praise}{and}{attack} | {attack}{and}{praise} | {praise}{and}{praise}{closing} |
  {attack}{and}{attack}{closing} | {fact}{and}{attack} | {fact}{and}{praise} | {praise}{and}{fact} |
  {attack}{and}{fact} | {opening}{comparison}{closing} | {comparison} | {indirect}{closing} |
  {indirect} | {opening}{indirect} | {indirect}{and}{fact} | {slogan} | {slogan} {slogan} |
  {for_it}{closing} | {against_it}{closing} | {on_it}{link} | {for_it}{but}{against_it} |
  {against_it}{and}{for_it} | {for_it} | {against_it} | {on_it}{and}{praise} | {attack}{and}{on_it}
link: ["", "", ".", " https://example.org/a"]
