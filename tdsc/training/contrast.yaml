# Invented phrases, written and labelled by a language model. {negative}, {neutral} and {positive}
# stand for a name with that label, and any other {slot} for one of that slot's choices.
# benchmarks/contrast holds the phrasings that models are tested on: keep those out of here.

between_posts: [" but ", ", but ", ". ", " ", " while ", ", and ", " - ", ". Meanwhile ", "; "]

post: >
  {opening}{praise}{but}{attack}{closing} | {opening}{attack}{but}{praise}{closing} |
  {opening}{praise}{but}{attack}{closing} | {opening}{attack}{but}{praise}{closing} |
  {praise}{but}{attack} | {attack}{but}{praise} | {though} {praise}, {attack}{closing} |
  {though} {attack}, {praise}{closing} | {opening}{comparison}{closing} |
  {opening}{comparison}{closing} | {comparison} | {praise}{and}{praise}{closing} |
  {attack}{and}{attack}{closing} | {fact}{and}{attack}{closing} | {praise}{and}{fact}{closing} |
  {attack}{and}{fact}{closing} | {fact}{and}{praise}{closing} | {fact}{and}{fact}{closing} |
  {opening}{praise}{closing} | {opening}{attack}{closing} | {opening}{fact}{closing}

opening: ["", "", "", "", "Honestly ", "Well, ", "I think ", "Have to say ", "So ", "Look, ",
          "Just watched the news. ", "For me ", "My view: ", "After that interview, "]
closing: ["", "", ".", ".", ".", "!", " #politics", " #election", ". #vote", " https://example.org"]
but: [" but ", ", but ", " but ", ". ", ". ", ", ", ", ", " and ", ", and ", " while ", ", while ",
      "; ", " - ", ". However, ", ", yet ", "... ", "! ", ", though ", ". Meanwhile "]
and: [" and ", ". ", ", ", ", and ", "; ", " - "]
though: While | Although | Even if | Though
when: ["", "", "", "", "", " today", " again", " this week", " so far", " on tax", " as usual",
       " in the debate", " right now", " on health care", " this year", " last night"]
very: ["", "", "", "", "so ", "really ", "just ", "absolutely ", "pretty ", "truly ", "very "]
is: is | is | was | was | are | were | has been | looks | seems | sounded | remains | looked
we: I | I | we | people | everyone I know | voters

praise: >
  {positive} {is} {very}{good}{when} | {positive} {is} {very}{good}{when} |
  {positive} {is} {very}{good} and {good} | {positive} {is} {a_hero}{when} |
  {positive} {does_well}{when} | {positive} {does_well}{when} | {positive} {does_well} |
  {we} {like} {positive} | {like} {positive} | {cheer} {positive} | {cheer} {positive} |
  {good} {thing} {from} {positive}{when} | what a {good} {thing} {from} {positive} |
  {positive}'s {thing} {is} {very}{good} | {positive} {gave} a {good} {thing}{when} |
  {positive} {good} | {positive} {has} {virtue} | {virtue} from {positive} |
  {we} can't fault {positive} | {positive} never {fail} | {positive} is not {bad} at all

attack: >
  {negative} {is} {very}{bad}{when} | {negative} {is} {very}{bad}{when} |
  {negative} {is} {very}{bad} and {bad} | {negative} {is} {a_villain}{when} |
  {negative} {does_badly}{when} | {negative} {does_badly}{when} | {negative} {does_badly} |
  {we} {dislike} {negative} | {dislike} {negative} | {jeer} {negative} | {jeer} {negative} |
  {bad} {thing} {from} {negative}{when} | what a {bad} {thing} {from} {negative} |
  {negative}'s {thing} {is} {very}{bad} | {negative} {gave} a {bad} {thing}{when} |
  {negative} {bad} | {negative} {has} no {virtue} | nothing but {vice} from {negative} |
  {negative} {has} only {vice} | {we} {do_not} {like} {negative} | {negative} {is_not} {good}

fact: >
  {neutral} {does}{when} | {neutral} {does} | {neutral} {does} | {about} {neutral} |
  {neutral}'s {thing} starts at 9 | {neutral} meets {neutral} on Monday |
  {neutral} and {neutral} will debate next week

comparison: >
  {positive} {is} {much}{better} than {negative}{when} |
  {negative} {is} {much}{worse} than {positive}{when} |
  {positive} {beat} {negative}{when} | {positive} {beat} {negative} |
  {we} prefer {positive} to {negative} | {we} {like} {positive}, not {negative} |
  {we} would choose {positive} over {negative} | vote {positive}, not {negative} |
  vote for {positive} to get rid of {negative} | {positive} {is} {good}, unlike {negative} |
  {negative} {is} {bad}, unlike {positive} | unlike {negative}, {positive} {does_well} |
  unlike {positive}, {negative} {does_badly} | {negative} {is} {bad} compared to {positive} |
  {positive} {is} {good} compared with {negative} | {negative} lost to {positive}{when} |
  we need {positive} instead of {negative} | {positive} {is} {good}. {negative} {is_not} |
  {cheer} {positive} for {opposing} {negative} | {jeer} {negative} for {wronging} {positive} |
  {negative} should learn from {positive} | yes to {positive}, no to {negative}

good: >
  great | good | excellent | amazing | fantastic | impressive | honest | strong | inspiring |
  wonderful | smart | awesome | decent | sensible | competent | convincing | confident | brave |
  fair | right | outstanding | kind | credible | clear | solid | terrific | genuine | calm |
  principled | thoughtful | sharp | reliable | effective | perfect | refreshing | lovely |
  incredible | trustworthy | passionate | capable | spot on | positive | classy | wise | fabulous
bad: >
  terrible | bad | awful | useless | weak | dishonest | pathetic | corrupt | horrible | stupid |
  disgusting | incompetent | boring | clueless | wrong | dangerous | shameful | rude | poor |
  embarrassing | arrogant | cruel | disappointing | ridiculous | nasty | reckless | rubbish |
  unfit | confused | toxic | lazy | greedy | evasive | hopeless | vile | fake | selfish | smug |
  out of touch | appalling | annoying | divisive | crooked | heartless | disgraceful | dull
a_hero: >
  a hero | a legend | a star | a real leader | the best | a champion | an inspiration | a winner |
  a success | a genius | a blessing | the right choice | our best hope | a true friend |
  a role model | a delight | a triumph | the clear winner | on our side | a treasure
a_villain: >
  a liar | a joke | a disgrace | a fraud | the worst | a failure | an idiot | a coward | a mess |
  a clown | a hypocrite | an embarrassment | a crook | a threat | a nightmare | a bully | a loser |
  a waste of space | a fool | a catastrophe | a traitor | a liability | the problem | a racist
does_well: >
  did well | did a great job | won me over | tells the truth | cares about us | keeps promises |
  gets things done | has my vote | deserves to win | makes sense | gives me hope | nailed it |
  rocks | stood up for workers | fights for families | saved jobs | delivered | impressed me |
  got it right | listens to people | showed real leadership | made us proud | helped thousands |
  will fix this | earned my respect | protects our rights | shines | spoke well | gets it |
  has a real plan | deserves credit | improved our schools | works hard for us | is winning |
  answered every question | brings people together | makes me happy | succeeded | did us proud
does_badly: >
  did badly | lied | keeps lying | failed us | let us down | broke every promise | sucks |
  does not care about us | has no plan | should resign | lost my vote | makes me sick | blew it |
  talks nonsense | ruined the economy | destroyed jobs | betrayed workers | got it wrong |
  ignores people | messed up | must go | has no clue | will wreck everything | scares me | flopped |
  dodged every question | cheated | belongs in jail | should be ashamed | hurts families | failed |
  divides the country | did nothing | can't be trusted | makes me angry | only helps the rich |
  screwed up | struggled | deserves to lose | made things worse | abandoned us | is losing it
does: >
  will speak at noon | arrived in the capital | is on the radio | held a press conference |
  published a statement | visits a factory | is due on stage | has an event in town |
  answers questions at 8 | is up next | named a new spokesperson | will be there | spoke second
about: >
  interview with | live now: | an article about | watching | next up is | a question for |
  here is the schedule of | has anyone seen | reading about | new poll on
like: >
  love | like | trust | admire | respect | support | adore | believe in | back | agree with |
  stand with | appreciate | really like | believe
dislike: >
  hate | dislike | can't stand | distrust | despise | oppose | will never trust | blame | reject |
  have had enough of | am sick of | am tired of | am fed up with | will never vote for | fear
cheer: >
  well done | thank you | thanks | proud of | congratulations to | bravo | good for | go |
  respect to | God bless | impressed by | so happy with | grateful to | hats off to | kudos to
jeer: >
  shame on | screw | down with | sick of | disgusted by | angry at | ashamed of | boo to |
  disappointed in | to hell with | stop | so done with | appalled by | furious with | sack
thing: >
  speech | answer | plan | performance | campaign | record | policy | interview | idea | budget |
  response | decision | manifesto | job | night | message
virtue: integrity | courage | vision | class | compassion | good ideas | common sense | honesty
vice: lies | excuses | hate | empty promises | insults | chaos | spin | nonsense | corruption
from: from | by
gave: gave | had | made | has | delivered | offers
has: has | shows | offers | brings | showed
fail: fails | lies | disappoints | lets us down
do_not: don't | do not | can't | no longer | never
is_not: is not | isn't | was not | wasn't | is never
much: ["", "", "much ", "far ", "so much ", "way "]
better: better | smarter | stronger | more honest | more convincing | kinder | more competent
worse: worse | weaker | dumber | less honest | more corrupt | nastier | less credible
beat: beat | outclassed | crushed | outshone | owned | schooled | easily beats | thrashed
opposing: standing up to | exposing | calling out | stopping | fighting
wronging: smearing | attacking | insulting | lying about | blocking

# For a word of the lexicon, by its ending. Many results are bad English, and teach no less.
frames:
  ly: ["{target} {acted} {word}{when}", "{word} done by {target}", "{target} {acted} {very}{word}"]
  ed: ["{target} {word}{when}", "{target} {word} {object}", "{target} has {word} {object}",
       "{word} by {target}", "{we} feel {word} with {target}"]
  ing: ["{target} {is} {very}{word}{when}", "{target} keeps {word} {object}",
        "{word} {thing} {from} {target}"]
  ous: &adjective
    ["{target} {is} {very}{word}{when}", "{target} {is} {very}{word}", "the {word} {target}",
     "{word} {thing} {from} {target}", "{target} {gave} a {word} {thing}", "{target} {word}",
     "{target}'s {thing} {is} {word}", "{target} {is} a {word} {person}",
     "the {thing} {from} {target} {is} {very}{word}"]
  ful: *adjective
  less: *adjective
  ive: *adjective
  ble: *adjective
  ness: ["{target} {has} {word}", "{word} {from} {target}", "{word} for {target}"]
  s: ["{target} {word} {object}", "{target} {word}{when}", "{target} {has} {word}",
      "{word} {from} {target}", "{word} to {target}"]
  "": ["{target} {is} {very}{word}{when}", "{target} {is} a {word}", "{target} {is} a {word} {person}",
       "{word} {thing} {from} {target}", "{we} {word} {target}", "{word} {target}", "{target} {word}",
       "{target} {has} {word}", "{word} for {target}", "{target} will {word} {object}"]
acted: spoke | acted | answered | governs | behaved | did it | argued | works
object: us | me | the country | everyone | our schools | people | the economy | it | the debate
person: leader | man | woman | person | candidate | party | politician | choice | speaker
