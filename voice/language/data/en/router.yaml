# How requests are worded, whatever the tool. Templates use hassil's syntax.

# Words that carry no meaning of their own: no value starts or ends with one, and none needs explaining.
functionWords: >-
  a an the my our your his her their its this that these those some any another both each every all
  i me we us you he she him it they them there here 's 'm 'd 'll 're 've s m d ll
  am is are was were be been being do does did have has had having will would can could should may might must shall
  of to in into onto on at by for from with within without about as than between over under through during after before
  until since per via near around off out up down against regarding including using given based assuming according
  and or but also then so if when while where which who whom whose what how why whether because unless except not no
  please thanks thank kindly just very really too much many more most less such other same own only exactly
  called named titled saying like let okay ok hey hi well oh yeah yes um uh
# Words that fill out a request. They may be part of a value, but need no explaining.
fillers: >-
  want need wish like know help tell give get find show look looking see check provide go going try able possible
  something anything everything thing things stuff one ones information info details specific particular current currently
  now right next last past first finally lastly additionally furthermore good best total value number available
  take takes use used make made interested curious wondering respectively named following options suggestions results
  preferably mood nice ideally specifically
articles: a an the my our your his her their its this that some
# Between a name and its value: "a radius of 5".
links: of is are was were be as at to being called named titled equals
# These may stand inside a name: "Museum of Art".
nameLinks: of the and for de la le du van von vs v on in to a &
listJoiners: and or & plus
# Of those, the ones that ask for each item.
adders: and & plus
prepositions: to in into on onto as at for with
# A noun after one of these points at a thing, and doesn't name it.
pointers: this that these those current
# These point at something said before.
anaphors: it its them their there that this these those same he she his her him
# What follows one of these is dictated.
dictationCues: saying says that titled called named

# Before a command, changing nothing.
leading:
  - "(please|okay|ok|alright|so|well|oh|hey|hi|yeah|now|just|first|firstly|first of all|quickly|kindly|also|then|again)"
  - "[hey] (saychain|say chain)"
# These make a request of what follows.
asking:
  - "(can|could|would|will) (you|u) [please|also|then|first|maybe|just]"
  - "(can|could|may) (i|we) [please|also]"
  - "[i|we] [would|'d|d] [also] (want|need|like|love|wish|wanna) [you] [to]"
  - "[i|we] ['m|am|m|are|'re] [also] (looking (for|to)|trying to|interested in|curious about|wondering)"
  - "(let ('s|s|us|me)|go ahead and|help me [to]|how about|is it possible to|do you know)"
# What follows says what the requests are for, and is no request itself.
preambles: ["(help|assist)"]
questionWords: what whats who whom whose when where which how why
# Before a subject, these start a clause and not a question: "where the tax is 5".
relatives: that which who where when
auxiliaries: is are was were will does do did has have am should would can could
# A statement starts with one of these.
subjects: i we you he she they it there my our the a an this that imagine suppose assume assuming consider given

# Where a sentence may be cut. A `firm` one nearly always starts another command.
separators:
  - {say: "[and] also", firm: true, timing: together}
  - {say: "[and] (at the same time|meanwhile|in parallel|simultaneously)", firm: true, timing: together}
  - {say: "[and] then [also]", firm: true}
  - {say: "[and] [then] (after that|afterwards|following that|followed by|finally|lastly|secondly|thirdly)", firm: true}
  - {say: "[and] (additionally|in addition [to (that|this)]|furthermore|moreover|besides that)", firm: true, timing: and}
  - {say: "[and] (once|when|after) [that is|that 's|it is|you are|you 're] (done|finished) [then]", firm: true}
  - {say: "(and|plus|as well as|along with|but)", timing: and}
  - {say: "and (next|now|second|third)"}
# At the start of a sentence, these count off the commands.
counters: second third fourth next
firsts: first firstly
# A word that one of these follows is likely a verb: "feed the cat".
objects: the my our your a an me us it them some
inflections: [ing, ed, ly, s]

# Verbs that mean much the same. A tool's verb, from its name or description, puts it in one or more of these classes.
verbs:
  look: >-
    get find search look fetch retrieve show list display read view check see tell give provide check pull locate lookup query
    browse describe obtain return pull identify select inspect monitor track discover explore suggest recommend name
    explain say
  work: >-
    calculate compute determine estimate predict forecast solve evaluate analyze analyse compare count measure work
    figure find sort classify detect test model convert translate summarize summarise simulate assess perform
    derive integrate rank plot
  make: create make remind add generate new open file write compose draft build design draw put insert append set schedule log record note save store start remember register
  change: update change edit modify set adjust rename move switch turn make mark put replace assign dim raise lower increase decrease reschedule format
  remove: delete remove erase drop clear forget trash discard purge wipe cancel destroy unassign
  send: send write post message email mail text notify tell reply forward share publish ping ask invite submit comment dm let pay transfer
  book: book reserve order buy purchase schedule rent make get arrange
  play: play hear listen put stream watch resume turn start open shuffle
  start: start run launch begin enable activate execute deploy trigger restart turn resume
  stop: stop pause end halt kill disable deactivate close cancel mute turn shut
  rate: rate give score review grade vote
  visit: navigate go open visit browse load
  press: click press tap hit
  choose: choose select pick
  type: type enter fill write input put
  capture: take capture grab
# "Give me a…" can ask for a thing to be ordered, as well as to be looked up.
handing: ["((give|get|bring) (me|us)|gimme) (a|an|one|another)"]
handed: [book]
# Tools of these classes change nothing.
harmless: [look, work]
# With a verb of these classes, the request must name what the tool is about.
vagueVerbs: [remove, stop]
# A request with a verb of one class is never for a tool that has only the other.
opposed: [[remove, make], [remove, look], [remove, change], [remove, send], [remove, book], [remove, start], [remove, play],
          [remove, work], [stop, start], [stop, make], [stop, look], [stop, play], [stop, book]]
# A verb of one of these classes may ask for a tool of the other. Any other pair is unrelated.
akin: [[work, make], [work, start], [make, change], [make, send], [make, book], [make, start], [start, play], [book, send],
       [press, choose], [type, change], [remove, stop], [look, capture]]
# After "I want to", these may say why something is to be looked up.
purposes: [book, play, visit, choose]
firstPersons: i we
# These fit any tool.
lightVerbs: do have take use go get give make let try help keep
# In a description, these leave it to the tool's name to say what it does.
hollowVerbs: perform execute do
# A request with one of a pair is never for a tool that is named with only the other.
opposites: [["on", "off"], [lock, unlock], [open, close], [mute, unmute], [enable, disable], [up, down], [add, remove],
            [install, uninstall], [subscribe, unsubscribe], [follow, unfollow], [push, pull], [buy, sell], [upload, download],
            [archive, unarchive], [pin, unpin], [block, unblock], [encrypt, decrypt], [import, export], [increase, decrease],
            [stage, unstage], [close, reopen], [accept, decline], [approve, reject], [star, unstar],
            [connect, disconnect], [show, hide], [merge, unmerge], [back, forward], [undo, redo]]

# A command that starts so is forbidden, or only spoken of.
prohibitions:
  - "(do not|don't|dont|never|no need to|not|stop trying to|avoid|there ('s|is) no need to)"
  - "(i|we|you) (do not|don't|dont|didn't|did not|never|won't|will not|shouldn't|should not|must not|mustn't|can't|cannot|wouldn't)"
  - "(i|we) (would|'d) rather [you] (not|didn't)"
# The negations, conditions, timings, reports and retractions are in guards.yaml. The router leaves contractions whole.
denials: don't dont doesn't isn't aren't except excluding instead
# These turn off the flag that follows, as negations do.
omissions: exclude skip disable hide ignore omit
denyingPrefix: non
# These set a flag without naming it.
switches: {"on": true, "off": false, enable: true, disable: false, "true": true, "false": false, "yes": true, "no": false}
# The condition that may only introduce a value.
supposing: if
# These limit nothing.
courtesies: ["if (possible|you (can|could|please|would|don't mind)|(it|that) (is|'s) possible)", "(don't|not) (care|mind)"]
# A look-up that is given no date is for this day anyway.
today: today
# Between the ends of a range.
rangeLinks: to through thru
# Before the value that a change replaces.
former: from
# These say when or how often. A change is not made with one of them left over.
hedges: later soon sometime eventually twice thrice every each daily weekly after before until once when while maybe perhaps or
# These ask for a step from where a value is, which a tool that sets the value can't take.
steps: raise lower increase decrease reduce up down louder quieter warmer cooler brighter dimmer
stepSize: by
# Here a negation only compares.
comparisons:
  - "(not|no|doesn't|don't|without) [to|require|take|cost|be|too] (far|more|less|fewer|later|earlier|longer|exceed|exceeding|over|above|below|under)"
# A command that ends with one of these was cut off.
unfinished: a an the my our and or but then to with for of from if
# An order of events that is not the spoken one.
orderings: ["(but first|before (that|doing)|beforehand)"]
# The text that the command before produced.
outputs: ["(it|that|this|(its|that|the|those) (content|contents|text|output|result|results))"]
servers: ["(on|using|with|via|from|in|through) [the|my] {name:name} server"]
tools: ["(using|with|use) the {name:name} (tool|function)"]

# Short forms in the names of tools and parameters.
abbreviations:
  {num: number, n: number, "no": number, qty: quantity, amt: amount, temp: temperature, lang: language, loc: location,
   dest: destination, src: source, db: database, msg: message, desc: description, info: information, calc: calculate,
   repo: repository, dir: directory, min: minimum, max: maximum, avg: average, lat: latitude, lon: longitude,
   lng: longitude, pr: pull request, stats: statistics, stat: statistic, tz: timezone, q: query, addr: address,
   config: configuration, env: environment, prob: probability, freq: frequency, pct: percent, asc: ascending}
# These say little about which parameter is meant.
vagueNames: name value number type id list of the to from include is has get use specific given optional default parameter

# What a parameter is for, by a word of its name, and the words that come before such a value.
roles:
  origin: {names: from source origin start begin initial departure base old first 1 pickup a, cues: from between since starting leaving departing initial start}
  goal: {names: to target destination end final arrival new second 2 dropoff b, cues: to into and until till through ending final end in many}
  least: {names: minimum lower lowest least, cues: from between least above over more minimum higher greater}
  most: {names: maximum best upper highest limit budget top count, cues: to and most under below less within maximum top exceeding first up last out}

# Sorts of value. A parameter is of a sort if its name, or else the start of its description, has one of the `names`.
# A value is likely to be of the sort if its words are near the `examples` in meaning, or follow one of the `cues`.
sorts:
  place:
    names: location city place destination origin region area address county town venue where jurisdiction neighborhood
    cues: in at near from to around for between within
    examples: Paris, Denver, Osaka, Lisbon, Toronto, San Jose, Nairobi, Oregon, Spain, Brooklyn, downtown, Sydney, Delhi
  country:
    names: country nation state
    cues: in of for from
    examples: Germany, Kenya, Peru, Canada, China, USA, UK, Norway, Ohio, Nevada, Egypt
  person:
    names: person artist author player user username actor director recipient assignee owner contact singer composer scientist customer who attendees celebrity cast receiver payee
    cues: by to for with of from starring featuring
    examples: Maria, David, Tom Baker, Priya, Mozart, Serena Williams, Einstein, Adele, Smith, Chen, Monet
  organisation:
    names: company brand manufacturer store airline organization publisher bank maker make provider service platform stock ticker
    cues: from by at of on for with
    examples: Microsoft, Toyota, Nike, Costco, Sony, Lufthansa, Amazon, Spotify, Apple, Netflix, Xbox
  team: {names: team club, cues: of for between against, examples: "Arsenal, Real Madrid, Yankees, Celtics, Chicago Bulls, Patriots"}
  league: {names: league competition tournament, cues: in, examples: "NBA, NFL, La Liga, World Cup, Bundesliga, Wimbledon"}
  sport: {names: sport, cues: in, examples: "tennis, soccer, baseball, hockey, golf, basketball"}
  colour: {names: color colour, cues: to in, examples: "red, green, blue, purple, white, orange, black"}
  language: {names: language, cues: in to into from, examples: "English, German, Japanese, Spanish, Hindi, French"}
  currency: {names: currency, cues: in to into from, examples: "dollars, euros, yen, pounds, USD, EUR, GBP, rupees, pesos"}
  unit: {names: unit measurement, cues: in to into from, examples: "meters, miles, kilograms, celsius, fahrenheit, ounces, liters, inches, km, cups"}
  genre: {names: genre style, cues: "", examples: "jazz, comedy, horror, pop, fantasy, baroque, modern, romance"}
  food: {names: food dish ingredient recipe meal item product, cues: for with of, examples: "rice, tomatoes, salmon, bread, soup, eggs, banana, cake, milk"}
  cuisine: {names: cuisine diet dietary, cues: "", examples: "Thai, Mexican, sushi, vegan, Indian, kosher, keto"}
  creature: {names: species animal organism breed plant, cues: of for, examples: "wolf, deer, elephant, sparrow, human, oak, turtle"}
  substance: {names: material substance medium element compound gas, cues: of in from, examples: "steel, water, glass, oxygen, copper, wood, ice"}
  instrument: {names: instrument, cues: "on for", examples: "guitar, violin, drums, trumpet, cello"}
  transport: {names: transport transportation vehicle, cues: by via, examples: "bus, car, walking, driving, bike, subway"}
  event: {names: event battle war treaty, cues: of during, examples: "World War, Revolution, Battle, Treaty, Renaissance, Olympics"}
  room: {names: room, cues: in, examples: "kitchen, bedroom, hallway, garage, living room, office"}
  topic: {names: topic subject keyword query term search, cues: about on for regarding to, examples: ""}
  title: {names: title name label, cues: called named titled, examples: ""}
  time: {names: date time day when deadline due month timestamp datetime, cues: on at for by from to until, examples: "Tuesday, tomorrow, March, noon, evening, weekend"}
  code: {names: id identifier uuid number code sha hash symbol, cues: id number, examples: ""}
  cells: {names: cell, cues: cell cells range, examples: ""}
  email: {names: email, cues: to, examples: ""}
  link: {names: url uri link website domain, cues: "", examples: ""}
  path: {names: path file filename directory folder, cues: "", examples: ""}
  formula: {names: function equation expression formula, cues: of, examples: ""}
  zone: {names: timezone zone, cues: in to from, examples: "Paris, Denver, Tokyo, UTC, Pacific, Eastern"}
  passage: {names: message text body content comment note description summary prompt query question reason task reminder title subject sentence phrase command statement sql, cues: saying says that, examples: ""}

# In a description: what follows is a sample of the parameter's values, or its default.
sampleCues: [e.g., eg., i.e., such as, for example, example, like, options are, options include, options, can be, could be, one of, either, possible values, values are, supports]
defaultCues: [default, defaults]
# In a description: the value is a fraction of one, a percentage, or a standard code.
fractionCues: [decimal, fraction, between 0 and 1, 0 to 1, 0-1]
percentCues: [percent, percentage, "%"]
codeCues: [code, iso, "4217", "639"]
# In a description: the value is a city with its region.
regionCues: ["city, state", "city, country", city and state, city and country]
# In a description: between a number and what it stands for, if the parameter's name ends with one of `codedNames`.
glossCues: [for, represents, corresponds to, stands for, means, indicates, is, to, "=", ":", "-"]
codedNames: id type code status mode level priority category
idNames: id identifier uuid
selectorCues: [selector]
# A parameter with just this name takes a spreadsheet's cells.
cellRange: range
# Listed values that only say that any will do.
indifferent: dontcare any all none null
