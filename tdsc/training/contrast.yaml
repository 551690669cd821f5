# Invented phrases, written and labelled by a language model. {negative}, {neutral} and {positive}
# stand for a name with that label, and any other {slot} for one of that slot's choices.
# tests/contrast holds the phrasings that models are tested on: keep those out of here.

between_posts: [" but ", ", but ", ". ", " ", " while ", ", and ", " - ", ". Meanwhile ", "; "]

post: >
  {opening}{praise}{but}{attack}{closing} | {opening}{attack}{but}{praise}{closing} |
  {opening}{praise}{but}{attack}{closing} | {opening}{attack}{but}{praise}{closing} |
  {praise}{but}{attack} | {attack}{but}{praise} | {though} {praise}, {attack}{closing} |
  {though} {attack}, {praise}{closing} | {opening}{comparison}{closing} |
  {opening}{comparison}{closing} | {comparison} | {praise}{and}{praise}{closing} |
  {attack}{and}{attack}{closing} | {fact}{and}{attack}{closing} | {praise}{and}{fact}{closing} |
  {attack}{and}{fact}{closing} | {fact}{and}{praise}{closing} | {fact}{and}{fact}{closing} |
  {opening}{praise}{closing} | {opening}{attack}{closing} | {opening}{fact}{closing} |
  {praise}{and}{attack} | {attack}{and}{praise} | {praise} {because} {attack} |
  {attack} {because} {praise} | {comparison}{closing} | {alike}{closing} |
  {praise}{but}{attack}{closing} | {attack}{but}{praise}{closing} | {praise}. {attack}. {praise} |
  {attack}. {praise}. {attack} | {indirect}{closing} | {indirect} | {indirect} | {indirect} |
  {opening}{indirect}{closing} | {indirect} | {indirect}{closing} | {marked} | {marked} | {marked} |
  {marked} | {indirect}{and}{fact} | {unjudged} | {unjudged}{closing} | {unjudged}{closing}

# Posts whose stance is not their mood.
indirect: >
  {positive} {is_not} {bad} | {positive} {is_not} {a_villain} | {doubt} {positive} {is} {bad} |
  {doubt} {positive} {is} {a_villain} | {doubt} {negative} {is} {good} |
  {doubt} {negative} {is} {a_hero} | {doubt} {negative} can {do_good} |
  {doubt} {positive} {does_badly} | {doubt} {negative} {does_well} |
  {belief} {negative} {is} {bad} | {belief} {negative} {is} {a_villain} | {belief} {positive} {is} {good} |
  {belief} {positive} {is} {a_hero} | {belief} {positive} can {do_good} | {belief} {attack} |
  {belief} {negative} {does_badly} | {belief} {positive} {does_well} | {belief} {praise} |
  {belief} {negative} {is} {very}{bad}{when} | {belief} {positive} {is} {very}{good}{when} |
  {negative} {is_not} {very}{good} | {negative} will never be {a_hero} | {negative} was never {good} |
  the {abuse} {aimed_at} {positive} {is} {very}{bad} | {upset} at the {abuse} {aimed_at} {positive} |
  {jeer} the {mob} who {abused} {positive} | the {mob} who {abused} {positive} are {bad} |
  {quit} {abusing} {positive} | {quit} {abusing} {positive}, you {mob} | leave {positive} alone |
  {positive} does not deserve the {abuse} | {grief} {positive} | {grief} {positive}. {sorrow} |
  {sorrow}. {positive} will be missed | {sad} that {positive} {ousted} | {sad} to see {positive} {go} |
  {positive} {ousted}. {sorrow} | {happy} that {negative} {ousted} | {happy} to see {negative} {go} |
  {negative} {ousted}, {joy} | {joy}, {negative} {ousted} | {joy}! {negative} {ousted} |
  can't wait to see {negative} {go} | {sad} that {negative} {prevailed} |
  {happy} that {positive} {prevailed} | {negative}, {demand} | {negative} needs to {demand} |
  when will {negative} {demand}? | it is past time for {negative} to {demand} |
  we {did_our_part}. Now {negative} must {demand} | we {did_our_part}, but {negative} won't act |
  {mock_praise} {negative}, {mishap} | {mishap}. {mock_praise} {negative} |
  {mock_praise} {negative}, {mishap}. {mock_close} | {mishap}, {mock_praise} {negative} 🙄
# The same frames with no denial, or a model takes "think" or "that" for one.
belief: >
  I believe | I do think | everybody thinks | I would say | it's true that | I believe that |
  I know that | you can see | I tell you | I always thought | I'm sure | I think | I really think that
doubt: >
  I don't believe | I do not think | nobody thinks | I wouldn't say | it's not true that |
  I doubt | you can't claim | don't tell me | I never thought | no way | not sure |
  I don't believe that | I do not think that
abuse: attacks | slurs | lies | insults | threats | witch hunt | abuse | hit pieces | smear campaign
aimed_at: against | on | about | aimed at
mob: trolls | bullies | idiots | hacks | liars | bigots | fools | hooligans
abused: heckled | attacked | smeared | threatened | insulted | mocked | harassed | jeered
abusing: smearing | attacking | slandering | blaming | harassing | insulting | spreading lies about
quit: stop | quit | please stop | enough with
grief: >
  rest in peace | RIP | we mourn | praying for | so sorry to lose | farewell, dear | we will miss |
  get well soon | my condolences to the family of
sorrow: >
  such a sad day | devastating news | a tragic loss | I am in tears | gone too soon | gutted | awful
sad: gutted | so sad | devastated | sorry | crushed | miserable | heartbreaking | it hurts
happy: delighted | thrilled | so glad | overjoyed | relieved | lovely | how wonderful | very happy
ousted: >
  was defeated | is out | has resigned | got sacked | dropped out | lost the race | is leaving |
  was voted out | has lost | is gone
go: go | quit | defeated | step down | lose | leave office | beaten
prevailed: won | got in | was re-elected | is staying | has won again
joy: great news | what a beautiful morning | champagne time | at last | hooray | I could not be happier
demand: >
  stop stalling | answer the question | get back to work | quit blocking the bill | start listening |
  stop hiding | allow a vote | tell the truth | do the job we pay for | stop playing games | apologise
did_our_part: voted for a strong relief plan | have a good bill ready | did our part | kept our promise
mock_praise: >
  nice one | well done | brilliant work | thanks for nothing | cheers | bravo | way to go | great work |
  thanks so much | good going | nice job | thanks
mishap: >
  the trains are cancelled again | now we have no hospital | my bills just tripled |
  another factory shut | I have lost my job | the schools are broke | taxes are up again |
  now nobody can afford food | yet another scandal
mock_close: Just perfect | What a legend | Slow clap | Really smart | Wonderful

# Posts whose stance is in an emoji or a hashtag alone.
marked: >
  {positive} {warm} | {negative} {cold} | {positive} {warm}{warm} | {negative} {cold}{cold} |
  {positive} {aside} {warm} | {negative} {aside} {cold} | {warm} {positive} | {cold} {negative} |
  {praise} {warm} | {attack} {cold} | {positive} {aside} #{warm_tag} | {negative} {aside} #{cold_tag} |
  {errand} #{slogan} | {errand} #{slogan} | {errand} #{slogan} #{slogan} | #{slogan} {errand} |
  {epithet} {negative} {does} | {about} {epithet} {negative}
warm: ❤ | 👍 | 👏 | 💪 | 😍 | 🙌 | 😊
cold: 😡 | 🤮 | 💩 | 🙄 | ❌ | 🤥 | 😠 | 🚫
aside: on TV now | this morning | in the debate | at the rally | again | speaking | on the radio | today
warm_tag: >
  Proud | SoGood | Legend | BestEver | WellDone | Inspiring | ThankYou | Respect | RealLeader | Hero
cold_tag: >
  Shameful | Fail | WorstEver | Liar | NotFit | SoBad | Disgrace | Resign | Embarrassing | Corrupt
errand: >
  off to the polling station | rally at noon | three days to go | just got my ballot | watching now |
  bring a friend | debate starts soon | on the bus into town | new poll out today
slogan: >
  Never{negative} | Stop{negative} | Dump{negative} | {negative}Out | {negative}MustGo | Fire{negative} |
  {negative}Lies | {negative}Resign | Vote{negative}Out | AnyoneBut{negative} | No{negative} |
  Vote{positive} | Team{positive} | {positive}2024 | {positive}2016 | IStandWith{positive} |
  {positive}ForPresident | Elect{positive} | ThankYou{positive} | {positive}Wins
epithet: Crooked | Lying | Corrupt | crazy | useless | Sleepy | creepy | spineless

# Bad or good news that takes no side.
unjudged: >
  {neutral} {reproves} {rivals} over {trouble} | {neutral} {reproves} {neutral} over {trouble} |
  {neutral} {attends} {calamity} | {neutral} {attends} {calamity} https://example.org |
  {neutral} comments on {trouble} https://example.org | {mood}, {meanwhile} {neutral} {programme}
reproves: criticises | hits out at | attacks | blasts | questions | accuses | warns | rebukes
rivals: critics | opponents | ministers | the council | the opposition
trouble: >
  the budget crisis | botched reforms | hospital failures | the housing shortage | rising crime
attends: will tour the scene of | meets victims of | is briefed on | to speak about | arrives after
calamity: the fatal fire | the storm damage | the shooting | a tragic accident | the floods
mood: >
  horrible weather | my train is late again | I have a terrible cold | lovely dinner | what a long day |
  great coffee this morning | my wifi is useless
meanwhile: so I only heard half of the | now putting on the | will catch up later on the
programme: speech | debate | press conference | town hall | podcast

opening: ["", "", "", "", "Honestly ", "Well, ", "I think ", "Have to say ", "So ", "Look, ",
          "Just watched the news. ", "For me ", "My view: ", "After that interview, "]
closing: ["", "", ".", ".", ".", "!", " #politics", " #election", ". #vote", " https://example.org"]
but: [" but ", ", but ", " but ", ". ", ". ", ", ", ", ", " and ", ", and ", " while ", ", while ",
      "; ", " - ", ". However, ", ", yet ", "... ", "! ", ", though ", ". Meanwhile "]
and: [" and ", ". ", ", ", ", and ", "; ", " - "]
though: While | Although | Even if | Though
because: >
  because | since | when | whereas | now that | at least | and then | even as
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
  {we} can't fault {positive} | {positive} never {fail} | {positive} is not {bad} at all |
  {positive} {always} {does_well} | {cheer} {positive}{when} | {cheer} {positive}, who {does_well} |
  {positive} {is} {a_hero} | {positive}: {good} | {positive}: {a_hero} |
  {positive} means {blessing} | {positive} {gladness} | {positive} {brings} {blessing} |
  {we} got {blessing} {owing_to} {positive} | {matters} {improved} {owing_to} {positive} |
  {positive} {mends} {matters} | {positive} {mends} {matters}{when} | {positive} {fights} {curse} |
  {positive} {is} {very}{good} on {matters} | the {good} {positive} |
  {positive} and that {good} {thing} | that was a {good} {thing} {from} {positive} |
  how {good} {is} {positive}? | isn't {positive} {good}? | {positive} makes me {glad} |
  {glad} {about_whom} {positive} | I am {very}{glad} {about_whom} {positive} |
  {positive} {has} {virtue} and {virtue} | {positive} came across as {good} |
  {positive} deserves {reward} | {reward} for {positive} | {we} {like} what {positive} is doing |
  {we} {like} {positive}'s {thing} | {positive} could not have been more {good} |
  no one is as {good} as {positive} | say what you like, {positive} {does_well}

attack: >
  {negative} {is} {very}{bad}{when} | {negative} {is} {very}{bad}{when} |
  {negative} {is} {very}{bad} and {bad} | {negative} {is} {a_villain}{when} |
  {negative} {does_badly}{when} | {negative} {does_badly}{when} | {negative} {does_badly} |
  {we} {dislike} {negative} | {dislike} {negative} | {jeer} {negative} | {jeer} {negative} |
  {bad} {thing} {from} {negative}{when} | what a {bad} {thing} {from} {negative} |
  {negative}'s {thing} {is} {very}{bad} | {negative} {gave} a {bad} {thing}{when} |
  {negative} {bad} | {negative} {has} no {virtue} | nothing but {vice} from {negative} |
  {negative} {has} only {vice} | {we} {do_not} {like} {negative} | {negative} {is_not} {good} |
  {negative} {always} {does_badly} | {jeer} {negative}{when} | {jeer} {negative}, who {does_badly} |
  {negative} {is} {a_villain} | {negative}: {bad} | {negative}: {a_villain} |
  {negative} means {curse} | {negative} {anger} | {negative} {brings} {curse} |
  {we} got {curse} {owing_to} {negative} | {matters} {worsened} {owing_to} {negative} |
  {negative} {harms} {matters} | {negative} {harms} {matters}{when} |
  {negative} {blocks} {blessing} | {negative} {is} {very}{bad} on {matters} | the {bad} {negative} |
  {negative} and that {bad} {thing} | that was a {bad} {thing} {from} {negative} |
  how {bad} {is} {negative}? | why is {negative} so {bad}? | {negative} makes me {upset} |
  {upset} {about_whom} {negative} | I am {very}{upset} {about_whom} {negative} |
  {negative} {has} {vice} and {vice} | {negative} came across as {bad} |
  {negative} deserves {penalty} | {penalty} for {negative} |
  {we} {dislike} what {negative} is doing | {we} {dislike} {negative}'s {thing} |
  {negative} could not have been more {bad} | no one is as {bad} as {negative} |
  how can people {like} {negative}? | {negative} never {does_good} | {negative} will not {do_good} |
  {negative} fails to {do_good} | {negative} {is_not} {a_hero}

fact: >
  {neutral} {does}{when} | {neutral} {does} | {neutral} {does} | {about} {neutral} |
  {neutral}'s {thing} starts at 9 | {neutral} meets {neutral} on Monday |
  {neutral} and {neutral} will debate next week

comparison: >
  {positive} {is} {much}{better} than {negative}{when} |
  {negative} {is} {much}{worse} than {positive}{when} | {positive} {beat} {negative}{when} |
  {positive} {beat} {negative} | {we} prefer {positive} to {negative} |
  {we} {like} {positive}, not {negative} | {we} would choose {positive} over {negative} |
  vote {positive}, not {negative} | vote for {positive} to get rid of {negative} |
  {positive} {is} {good}, unlike {negative} | {negative} {is} {bad}, unlike {positive} |
  unlike {negative}, {positive} {does_well} | unlike {positive}, {negative} {does_badly} |
  {negative} {is} {bad} compared to {positive} | {positive} {is} {good} compared with {negative} |
  {negative} lost to {positive}{when} | we need {positive} instead of {negative} |
  {positive} {is} {good}. {negative} {is_not} | {cheer} {positive} for {opposing} {negative} |
  {jeer} {negative} for {wronging} {positive} | {negative} should learn from {positive} |
  yes to {positive}, no to {negative} | {positive} {is} {good} where {negative} {is} {bad} |
  {positive} {does_well}, not so {negative} | {positive} {does_well}. Pity about {negative} |
  {positive} {does_well}. If only {negative} did too |
  {positive} {is} {good}. Can't say the same about {negative} |
  {positive} {is} everything that {negative} is not | {negative} is no match for {positive} |
  {negative} is not half as {good} as {positive} |
  {negative} will never be as {good} as {positive} | {negative} can't compete with {positive} |
  {positive} is worth ten of {negative} | {positive} has more {virtue} than {negative} |
  {positive} is miles ahead of {negative} | {positive} made {negative} look {bad} |
  {negative} makes {positive} look even better | I would rather have {positive} than {negative} |
  better {positive} than {negative} | {positive} over {negative}, always |
  replace {negative} with {positive} | dump {negative}, vote {positive} |
  {negative} out, {positive} in | {positive} yes, {negative} no |
  forget {negative}, {we} {like} {positive} | never {negative}, always {positive} |
  switched from {negative} to {positive} and I am {glad} | {positive} will save us from {negative} |
  only {positive} can stop {negative} | {positive} {mends} what {negative} broke |
  {negative} {harms} what {positive} built |
  after years of the {bad} {negative}, {positive} {is} {a_hero} |
  {positive} {does_well} despite the {bad} {negative} |
  the {good} {positive} against the {bad} {negative} |
  the {bad} {negative} versus the {good} {positive} |
  {blessing} with {positive} or {curse} with {negative} |
  {curse} with {negative} or {blessing} with {positive} |
  for {blessing} choose {positive}, for {curse} choose {negative} |
  {negative} got {beaten} by {positive} | I hope {positive} beats {negative} |
  I wish {negative} were as {good} as {positive} |
  {positive} was right and {negative} was wrong about {matters} |
  {positive} {has} {virtue}, {negative} {has} none |
  next to {positive}, {negative} {is} {a_villain} | next to {negative}, {positive} {is} {a_hero} |
  {negative} owes the {good} {positive} an apology
alike: >
  {positive} and {positive} are {very}{good} | {negative} and {negative} are {very}{bad} |
  both {positive} and {positive} were {good} | both {negative} and {negative} were {bad} |
  {cheer} {positive} and {positive} | {jeer} {negative} and {negative} |
  {we} {like} {positive} and {positive} | {we} {dislike} {negative} and {negative} |
  {negative} is as {bad} as {negative} | {positive} is as {good} as {positive} |
  neither {negative} nor {negative} is {good} | {positive} {is} {good}, and so is {positive} |
  {negative} {is} {bad}, and so is {negative} | {positive}, {positive} and {positive} {does_well} |
  {negative}, {negative} and {negative} {does_badly}

good: >
  great | good | excellent | amazing | fantastic | impressive | honest | strong | inspiring |
  wonderful | smart | awesome | decent | sensible | competent | convincing | confident | brave |
  fair | right | outstanding | kind | credible | clear | solid | terrific | genuine | calm |
  principled | thoughtful | sharp | reliable | effective | perfect | refreshing | lovely |
  incredible | trustworthy | passionate | capable | spot on | positive | classy | wise | fabulous |
  brilliant | superb | magnificent | admirable | eloquent | articulate | sincere | warm | generous |
  humble | wholesome | steady | measured | dignified | statesmanlike | composed |
  prepared | informed | persuasive | powerful | bold | fearless | tireless | dedicated | committed |
  consistent | straightforward | authentic | likeable | funny | witty | uplifting | hopeful |
  reassuring | responsible | sane | serious | qualified | experienced | honourable | compassionate |
  caring | tough | first class | on point | on fire | on form | top notch | flawless | stellar |
  splendid | phenomenal | remarkable | clean | exceptional | gifted | talented | visionary |
  upfront | reasonable | respectful | polite | fine | nice | cool | beautiful
bad: >
  terrible | bad | awful | useless | weak | dishonest | pathetic | corrupt | horrible | stupid |
  disgusting | incompetent | boring | clueless | wrong | dangerous | shameful | rude | poor |
  embarrassing | arrogant | cruel | disappointing | ridiculous | nasty | reckless | rubbish |
  unfit | confused | toxic | lazy | greedy | evasive | hopeless | vile | fake | selfish | smug |
  out of touch | appalling | annoying | divisive | crooked | heartless | disgraceful | dull |
  dreadful | atrocious | abysmal | woeful | lousy | shambolic | chaotic | inept | feeble |
  spineless | gutless | cowardly | shifty | slimy | sleazy | dodgy | shady | dirty | filthy |
  cynical | petty | spiteful | bitter | vicious | mean | cold | callous | smarmy | pompous |
  patronising | condescending | whiny | childish | ignorant | unprepared | incoherent | rambling |
  robotic | wooden | flat | tired | stale | hollow | empty | vague | nervous | flustered |
  desperate | delusional | unhinged | deranged | creepy | cringeworthy | painful | tedious |
  sloppy | irresponsible | bigoted | sexist | two-faced | phony | overrated | cheap |
  all over the place | out of their depth | in denial | a shambles | trash | garbage | lame | dumb |
  gross | evil | repulsive
a_hero: >
  a hero | a legend | a star | a real leader | the best | a champion | an inspiration | a winner |
  a success | a genius | a blessing | the right choice | our best hope | a true friend |
  a role model | a delight | a triumph | the clear winner | on our side | a treasure | a class act |
  a gem | a saint | a godsend | a natural | a fighter | a statesman | a safe pair of hands |
  a force for good | the real deal | the future | the answer | a national treasure |
  a credit to us all | a joy to watch | a voice of reason | a rock | the adult in the room |
  a cut above | one of the good ones | the right person for the job | a keeper | a ray of light |
  a giant | a public servant | my favourite | my pick | what we need | a boss | a queen | a pro |
  a revelation | an asset | a beacon of hope
a_villain: >
  a liar | a joke | a disgrace | a fraud | the worst | a failure | an idiot | a coward | a mess |
  a clown | a hypocrite | an embarrassment | a crook | a threat | a nightmare | a bully | a loser |
  a waste of space | a fool | a catastrophe | a traitor | a liability | the problem | a racist |
  a disaster | a train wreck | a car crash | a con artist | a snake | a puppet | a phony | a moron |
  a lunatic | a thug | a tyrant | a dictator | a monster | a criminal | a thief | a parasite |
  a cancer | a plague | a stain on this country | a laughing stock | an empty suit | a lightweight |
  a has-been | a lost cause | a letdown | a dud | a flop | a sellout | a scam | a sham | a bore |
  a windbag | a weasel | a creep | a danger to us all | bad news | dead weight | hot air |
  a dumpster fire | a circus | a bigot
does_well: >
  did well | did a great job | won me over | tells the truth | cares about us | keeps promises |
  gets things done | has my vote | deserves to win | makes sense | gives me hope | nailed it |
  rocks | stood up for workers | fights for families | saved jobs | delivered | impressed me |
  got it right | listens to people | showed real leadership | made us proud | helped thousands |
  will fix this | earned my respect | protects our rights | shines | spoke well | gets it |
  has a real plan | deserves credit | improved our schools | works hard for us | is winning |
  answered every question | brings people together | makes me happy | succeeded | did us proud |
  smashed it | aced it | knocked it out of the park | stole the show | hit the nail on the head |
  rose to the occasion | shone | excelled | triumphed | dazzled | sparkled | came out on top |
  won the night | won hands down | held firm | stood tall | stepped up | showed up for us |
  came through | led by example | leads from the front | walks the walk | talks sense |
  speaks for me | tells it straight | knows the facts | did the homework | has the answers |
  has our backs | puts people first | puts the country first | builds bridges | lifts people up |
  unites us | treats people with respect | takes responsibility | owns up to mistakes |
  stuck to the facts | stayed calm | kept a cool head | kept their word | raised wages |
  built homes | created jobs | cut waste | balanced the books | saved lives | fed hungry children |
  funded our hospitals | secured a good deal | solved the problem | got results | made history |
  made my day | moved me to tears | restored my faith | gets better every day | keeps winning |
  is growing on me | is doing great | is killing it | gets my support | can count on my vote |
  earned every vote | offers solutions | actually listens | really cares | understands us |
  means what they say | handled it well | spoke beautifully | made great points |
  got a standing ovation | deserves another term | should be president |
  will make a great leader | rules
does_badly: >
  did badly | lied | keeps lying | failed us | let us down | broke every promise | sucks |
  does not care about us | has no plan | should resign | lost my vote | makes me sick | blew it |
  talks nonsense | ruined the economy | destroyed jobs | betrayed workers | got it wrong |
  ignores people | messed up | must go | has no clue | will wreck everything | scares me | flopped |
  dodged every question | cheated | belongs in jail | should be ashamed | hurts families | failed |
  divides the country | did nothing | can't be trusted | makes me angry | only helps the rich |
  screwed up | struggled | deserves to lose | made things worse | abandoned us | is losing it |
  stumbled | fumbled | floundered | crumbled | choked | tanked | fell apart | fell flat |
  crashed and burned | lost the plot | dropped the ball | missed the point | made a hash of it |
  waffled | rambled | ranted | whined | sulked | panicked | squirmed | ran away | went into hiding |
  never showed up | passed the buck | blames everyone else | makes excuses | makes things up |
  spreads lies | peddles fear | stirs up hatred | tears us apart | looks down on us |
  takes us for fools | sneers at the poor | sold us out | lines their own pockets |
  serves the donors | takes bribes | stole our money | wasted billions | broke the law |
  rigged the vote | covered it up | flip-flops | says anything to get elected |
  talks and does nothing | only cares about power | cut our pensions | closed our hospitals |
  raised our taxes | killed jobs | cost lives | left us behind | turned their back on us |
  has no idea | has no shame | has no spine | has lost it | is finished | is toast |
  is getting worse | needs to go | should quit | should shut up | can go to hell |
  bores me | put me to sleep | gets on my nerves | makes my skin crawl |
  kept interrupting | threw a tantrum | got booed | got caught lying | repeats the same old lines |
  will ruin us | couldn't care less
does: >
  will speak at noon | arrived in the capital | is on the radio | held a press conference |
  published a statement | visits a factory | is due on stage | has an event in town |
  answers questions at 8 | is up next | named a new spokesperson | will be there | spoke second
about: >
  interview with | live now: | an article about | watching | next up is | a question for |
  here is the schedule of | has anyone seen | reading about | new poll on
like: >
  love | like | trust | admire | respect | support | adore | believe in | back | agree with |
  stand with | appreciate | really like | believe | enjoy | applaud | salute | endorse | rate |
  value | thank | praise | have faith in | root for |
  count on
dislike: >
  hate | dislike | can't stand | distrust | despise | oppose | will never trust | blame | reject |
  have had enough of | am sick of | am tired of | am fed up with | will never vote for | fear |
  detest | resent | condemn | dread | have no time for | have no faith in | am done with |
  gave up on | regret voting for | won't miss | cannot stomach | want rid of
cheer: >
  well done | thank you | thanks | proud of | congratulations to | bravo | good for | go |
  respect to | God bless | impressed by | so happy with | grateful to | hats off to | kudos to |
  three cheers for | big thanks to | shout out to | props to | credit to | full marks to |
  long live | good luck to | hooray for | all the way with | count me in for | lucky to have |
  thank God for | so glad we have | can't wait to vote for | big fan of | much love to | vote for |
  re-elect | fair play to
jeer: >
  shame on | screw | down with | sick of | disgusted by | angry at | ashamed of | boo to |
  disappointed in | to hell with | stop | so done with | appalled by | furious with | sack |
  enough of | no more | get rid of | boot out | vote out | impeach | lock up | damn |
  spare us from | God save us from | no thanks to | never again | anyone but | so over |
  can't take any more of | tired of | yuck, | get lost | shut up | go away | resign
thing: >
  speech | answer | plan | performance | campaign | record | policy | interview | idea | budget |
  response | decision | manifesto | job | night | message | rally | statement | proposal | bill |
  leadership | attitude | behaviour | move | effort | showing | argument | advert | term | team
virtue: >
  integrity | courage | vision | class | compassion | good ideas | common sense | honesty |
  substance | dignity | decency | empathy | grace | guts | backbone | facts | solutions | energy |
  heart | wisdom | humility
vice: >
  lies | excuses | hate | empty promises | insults | chaos | spin | nonsense | corruption |
  bluster | slogans | soundbites | waffle | drivel | smears | arrogance | contempt | cruelty |
  gimmicks | fear | scandal | noise
from: from | by
gave: gave | had | made | has | delivered | offers
has: has | shows | offers | brings | showed
fail: fails | lies | disappoints | lets us down
do_not: don't | do not | can't | no longer | never
is_not: is not | isn't | was not | wasn't | is never
much: ["", "", "much ", "far ", "so much ", "way "]
better: better | smarter | stronger | more honest | more convincing | kinder | more competent
worse: worse | weaker | dumber | less honest | more corrupt | nastier | less credible
beat: >
  beat | outclassed | crushed | outshone | owned | schooled | easily beats | thrashed | destroyed |
  demolished | flattened | ran rings around | wiped the floor with | outperformed | outsmarted |
  trounced
opposing: standing up to | exposing | calling out | stopping | fighting
wronging: smearing | attacking | insulting | lying about | blocking
beaten: >
  beaten | crushed | outclassed | destroyed | schooled | exposed | humiliated
always: >
  always | just | really | simply | clearly | once again | still | totally
blessing: >
  hope | progress | jobs | peace | prosperity | fairness | unity | stability | freedom | results |
  better schools | a better future | real change | justice
curse: >
  chaos | misery | poverty | division | debt | war | corruption | ruin | decline | fear |
  more cuts | broken promises | pain | trouble
brings: >
  brings | gave us | stands for | offers | will bring | delivered | is all about
owing_to: >
  under | thanks to | because of | with
matters: >
  the economy | our schools | this town | health care | the country | our democracy | wages |
  public services | small businesses | the planet | our lives | families
improved: >
  improved | got better | boomed | recovered | flourished | grew stronger | did well
worsened: >
  suffered | got worse | crashed | fell apart | went downhill | declined | went to the dogs
mends: >
  fixed | saved | protects | is saving | defends | invests in | strengthened | rebuilt | supports |
  champions | looks after | revived | helps
harms: >
  broke | ruined | threatens | is destroying | attacks | neglects | weakened | gutted | trashed |
  undermines | sold off | damaged | hurts | starves
fights: >
  fights | ended | stands against | will end | saved us from
blocks: >
  blocks | killed | voted against | stands in the way of | robbed us of
glad: >
  happy | proud | hopeful | delighted | thrilled | excited | pleased | impressed | inspired |
  grateful | optimistic
upset: >
  angry | sick | furious | ashamed | worried | disgusted | embarrassed | depressed | annoyed |
  horrified | unimpressed | fed up
about_whom: >
  with | about | by | to hear | after watching
reward: >
  praise | applause | our thanks | respect | a big win | ten out of ten | five stars | a thumbs up |
  a second term
penalty: >
  jail | contempt | no sympathy | a heavy defeat | one out of ten | no stars |
  a thumbs down | no respect
does_good: >
  tells the truth | helps anyone | keeps a promise | answers the question | delivers | cares |
  learns | makes sense
do_good: >
  tell the truth | help anyone | keep a promise | answer the question | deliver | lead | listen |
  get my vote
gladness: >
  ❤️ | 👏 | 😍 | 🙌 | 💪 | 😊 | :) | for the win | all the way | forever
anger: >
  🤮 | 😡 | 🐍 | 🙄 | 💩 | 😠 | :( | no way | never again | out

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

# Posts about topics. Here {negative}, {neutral} and {positive} become real topics from the
# training files, on any side. {actor_negative} and its like become names.
topic_post: >
  {opening}{for_it}{closing} | {opening}{against_it}{closing} | {for_it} | {against_it} |
  {for_it}{closing} | {against_it}{closing} | {topic_news}{closing} | {topic_news} |
  {topic_news}{closing} | {topic_news}{and}{topic_news} | {for_it}{but}{against_it}{closing} |
  {against_it}{but}{for_it}{closing} | {for_it}{and}{topic_news} | {topic_news}{and}{against_it} |
  {topic_news}{and}{for_it} | {against_it}{and}{topic_news} | {topic_choice}{closing} |
  {actor_and_topic}{closing} | {actor_and_topic} | {mood}, {meanwhile} {programme} on {neutral}
for_it: >
  {we} {firmly}{favour} {positive} | {we} {firmly}{favour} {positive} | I {firmly}{favour} {positive} |
  I am {firmly}{in_favour} {positive} | we are {firmly}{in_favour} {positive} |
  {positive} {be} {very}{good_thing} | {positive} {be} {very}{good_thing} | {positive} {helps} |
  {positive} {helps} | {defend} {positive} | {defend} {positive} | {positive} {is_not} {bad_thing} |
  {doubt} {positive} {be} {bad_thing} | {belief} {positive} {be} {good_thing} |
  {positive} must be {kept} | there is nothing wrong with {positive} |
  {ending} {positive} would be {bad_thing} | {upset} that they want to {end} {positive} |
  I will never {disfavour} {positive} | {positive} {warm}
against_it: >
  {we} {firmly}{disfavour} {negative} | {we} {firmly}{disfavour} {negative} |
  I {firmly}{disfavour} {negative} | I am {firmly}{not_in_favour} {negative} |
  we are {firmly}{not_in_favour} {negative} | {negative} {be} {very}{bad_thing} |
  {negative} {be} {very}{bad_thing} | {negative} {hurts} | {negative} {hurts} | {end} {negative} |
  {end} {negative} now | {negative} {is_not} {good_thing} | {doubt} {negative} {be} {good_thing} |
  {belief} {negative} {be} {bad_thing} | {negative} must be {ended} |
  there is nothing good about {negative} | {ending} {negative} would be {good_thing} |
  {glad} that they want to {end} {negative} | I {do_not} {favour} {negative} | {negative} {cold}
topic_news: >
  {neutral} {changed}{by_much}{since} | {neutral} {changed}{since}, {source} |
  {spending_on} {neutral} {changed}{by_much}{since} | {body} {takes_up} {neutral}{soon} |
  {body} {takes_up} {neutral}{soon} | {explainer} {neutral} | {explainer} {neutral} |
  {share_of} voters {favour} {neutral}, {source} | {share_of} voters {disfavour} {neutral}, {source} |
  {happy} to {take_part} on {neutral}{soon} | sorry to miss the {gathering} on {neutral} |
  {neutral} is on the agenda{soon} | {neutral} comes up at the {gathering}{soon}
topic_choice: >
  {positive} {be} {much}better than {negative} | {negative} {be} {much}worse than {positive} |
  we need {positive}, not {negative} | yes to {positive}, no to {negative} |
  no to {negative}, yes to {positive} | replace {negative} with {positive} |
  less {negative} and more {positive} | give me {positive} over {negative} any day
actor_and_topic: >
  {cheer} {actor_positive} for {defending} {positive} | {cheer} {actor_positive} for {ending} {negative} |
  {jeer} {actor_negative} for {ending} {positive} | {jeer} {actor_negative} for {defending} {negative} |
  {actor_negative} {is} {bad}, but I {favour} {positive} |
  I {like} {actor_positive}, but I {disfavour} {negative} | {actor_neutral} will speak on {neutral}{soon} |
  {actor_neutral} was asked about {neutral} | {actor_negative} {is} {very}{bad} on {neutral} |
  {actor_positive} {is} {very}{good} on {neutral}
firmly: ["", "", "", "", "strongly ", "totally ", "100% ", "completely ", "still ", "absolutely "]
be: is | is | is | are | was | has been | will be
favour: >
  support | support | back | want | believe in | stand for | agree with | favor | welcome | love |
  approve of | endorse | defend | need
disfavour: >
  oppose | oppose | reject | hate | stand against | disagree with | object to | condemn | despise |
  disapprove of | vote against | resist
in_favour: for | in favour of | in favor of | behind | pro | committed to | happy with | grateful for
not_in_favour: against | opposed to | anti | sick of | fed up with | angry about | done with
good_thing: >
  good | great | vital | essential | fair | right | a human right | a success | a good idea |
  the answer | good for families | worth fighting for | what we need | a blessing | common sense |
  a step forward | necessary | good for the economy | wonderful
bad_thing: >
  bad | terrible | wrong | unfair | cruel | a disaster | a failure | a bad idea | a mistake | evil |
  bad for families | a waste of money | a threat | dangerous | immoral | a fraud | the problem |
  a step backward | a nightmare
helps: >
  saves lives | works | creates jobs | makes us stronger | helps millions | made my life better |
  protects {matters} | is good for {matters} | strengthens {matters} | gives people a chance |
  has done wonders for {matters} | benefits everyone
hurts: >
  costs lives | does not work | kills jobs | makes us weaker | hurts millions | made my life worse |
  is destroying {matters} | is bad for {matters} | threatens {matters} | is wrecking {matters} |
  has ruined {matters} | benefits nobody | has to stop
defend: >
  protect | defend | save | keep | expand | vote yes on | hands off | fight for | we need more |
  say yes to | legalize | thank goodness for
end: end | ban | stop | scrap | abolish | repeal | get rid of | outlaw | defund | block
ending: ending | banning | stopping | scrapping | abolishing | repealing | cutting | blocking
defending: defending | protecting | backing | supporting | pushing | fighting for | voting for
kept: protected | defended | kept | expanded | legal | available to all | saved
ended: stopped | banned | ended | scrapped | abolished | illegal | defeated
changed: >
  rose | fell | dropped | grew | increased | declined | doubled | is up | is down | held steady |
  hit a record high | hit a new low | slowed | surged
by_much: ["", "", " 3%", " 12%", " by a third", " by 7 percent", " slightly", " sharply", " 2 points"]
since: ["", "", " last year", " in March", " since 2015", " this quarter", " in the north"]
source: figures show | a poll finds | officials say | a new report says | according to the survey
spending_on: spending on | support for | interest in | opposition to | coverage of | concern about
body: >
  the Senate | parliament | the council | the court | the committee | a new study | the panel |
  our next podcast | the governor
takes_up: will debate | votes on | looks at | holds a hearing on | will rule on | discusses | reviews
soon: ["", "", " today", " on Tuesday", " next week", " at 7pm", " this afternoon"]
explainer: >
  what you need to know about | a short history of | five questions about | the latest on |
  where the candidates stand on | what do you think about | new figures on | a guide to |
  can someone explain
share_of: most | few | half of | 41% of | two in three | a third of
take_part: join a panel | host a town hall | take questions | attend a briefing | chair a talk
gathering: meeting | hearing | debate | town hall | briefing | seminar
