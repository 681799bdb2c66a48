# The English that isn't about any one tool. Templates use hassil's syntax: (a|b), [optional], <rule>, {slot:name}.

# Written out before matching, so that templates need only one form.
contractions:
  what's: what is
  whats: what is
  where's: where is
  there's: there is
  theres: there is
  that's: that is
  it's: it is
  how's: how is
  they're: they are
  you're: you are
  you've: you have
  i'd: i would
  i'm: i am
  we're: we are
  i've: i have
  we've: we have
  we'd: we would
  let's: let us
  lets: let us
  gimme: give me
  wanna: want to
  we'll: we will
  i'll: i will
  you'll: you will
  shan't: shall not
  it'd: it would
  you'd: you would
  haven't: have not
  hasn't: has not
  pls: please
  plz: please
  isn't: is not
  isnt: is not
  aren't: are not
  wasn't: was not
  doesn't: does not
  doesnt: does not
  didn't: did not
  don't: do not
  dont: do not
  can't: can not
  cannot: can not

hesitations: [um, umm, uh, uhh, uhm, er, erm, ah, hm, hmm, mm]

# Whisper writes "all .log files" as "all.log files".
gluedType: '(all|the|any)(?=\.\w+ files\b)'

# In "app.py:22", the colon is this word.
lineMark: line

# Dictation between these stays whole, as between quotation marks.
spokenQuotes:
  open: [quote, open quote, begin quote]
  close: [unquote, end quote, close quote]

# Separators only propose cuts. `timing` says whether the two sides may overlap.
separators:
  - {say: "(<and>|plus|as well as)", timing: and}
  - {say: "&&"}
  - {say: "[<and>|oh] also", timing: together}
  - {say: "<and> (additionally|in addition|on top of that|one (more|last) thing)", timing: and}
  - {say: "[<and>] ((at|in) the same time|meanwhile|in parallel|parallelly|simultaneously|concurrently|in the meantime|alongside that|in the background)", timing: together}
  - {say: "[<and>] while ((you|we) are (at it|doing that|there)|you do that|(that|it) (runs|happens|is (running|going [on]|happening)))", timing: together}
  - {say: "([<and>] then [also]|and only then|and (subsequently|from there|last [thing]))"}
  - {say: "[<and>] [then] ([right|straight|just] after that|(right|straight) after|afterwards|afterward|following (that|this)|subsequently|in continuation|after which|next [up]|followed by)"}
  - {say: "[<and>] [then] (finally|lastly|last of all|last but not least|for finishing|to (finish [up|off]|wrap [it|things] up)|(as|for) (a|the) (last|final) step)"}
  - {say: "[<and>] [then] <once> ((that|it|this) is [all] (done|finished|complete|through|sorted|over|there|ready|in place|out of the way|taken care of)|done|finished) [then]"}
  - {say: "[<and>] [then] <once> (you|we) (are (done|finished) [with that]|have [(done|made) (that|so|it)|finished [that]]|(do|did|finish) that) [then]"}
  - {say: "[<and>] [then] (with that (done|finished|sorted|out of the way)|having done (that|so)|after (doing (that|so)|this))"}
  - {say: "[<and>] [then] <once> (that|it) (finishes|completes|has finished) [then]"}
  - {say: "[and] (second|secondly|third|thirdly|fourth|now|(step|number) (two|three|four|2|3|4))", weak: true}
  - {say: "(or else|or failing that|or if that (fails|does not work))", fallback: true}
  - {say: "[and|but] [then] (either way|in any case|in either case|regardless)", closes: true}

# Only at the very start. Further on, "actually" or "sorry" may take something back.
opening:
  - "(actually|sorry|wait|hang on|anyway|great|good|cool|nice|perfect|thanks|thank you|listen|one (more|last) thing|by the way|before i forget|while i (remember|think of it))"
  - "(ugh|ooh|argh|yikes|fine|like|aha|whoops|phew|gosh|oh (dear|wait|right)|excuse me|hello|good (morning|afternoon|evening)|(let me|let us) (see|think))"
  - "(awesome|excellent|brilliant|lovely|wonderful|sweet|super|neat|got it|gotcha|i see|makes sense|very (good|nice)|good (job|stuff)|nice (one|work)|all good|yep|yup|yo|morning|shoot|damn|darn|oh (shoot|yeah))"
  - "([that|it|this] (looks|sounds) (good|great|fine|right)|that is (good|great|fine|better|perfect|the one))"
  - "(quick (one|question|thing|favor|favour)|(two|three|a couple of|a few) [quick] things|do (these|the following|this|both) [things])"
# Words that can stand before a command, or after one, and change nothing.
leading:
  - "(please|okay|ok|alright|all right|right|so|well|oh|oh no|oops|hey|hi|yeah|yes|now|just|first [of all|off|up]|firstly|first things first|(step|number) (one|1)|before anything else|to (start [off|with]|begin [with])|for starters|quickly)"
  - "([hey] (saychain|say chain)|hey (computer|there))"
  - "(would it be possible [for you] to|i was hoping you could|feel free to|be a (dear|pal) and|what i (want|need) is for you to)"
  - "((can|could|would|will) (you|u)|(can|could|shall) we) [maybe|perhaps|possibly|kindly|also]"
  - "(you ([will] (need|have) to|must)|if possible)"
  - "(i|we) ([also|just] (want|need|would like|would love) [you]|(will|am going to) need you) to"
  - "(is there any (chance|way) you (could|can)|any chance you (could|can)|it would (be (great|good|nice|helpful)|help) if you could|(how|what) about (you|we)|help me|(do not forget|remember) to)"
  - "(i (was wondering|wonder) if you could|do you think you could|would you be able to|why do not (you|we))"
  - "(is it possible (to|for you to)|i would (be grateful|appreciate it) if you (could|would)|be so (good|kind) as to|i should like [you] to|[i] request you to|you (can|may))"
  - "([just] to be safe|just in case|come to think of it)"
  - "(let us|go ahead [and]|go and|try (to|and)|(be|make) sure (to|you)|kindly|do me a (favor|favour) [and]|when you get a (chance|second|moment))"
courtesy: ["(please|thanks [a lot|so much|very much]|thank you [very much|so much]|cheers|thx)"]
trailing:
  - "(if you (do not mind|would|could|can)|(would|will|could|can) you|when you get a (chance|second|moment)|while you are (at it|there)|no (rush|hurry|problem|worries))"
  - "(if that is (okay|ok|all right|alright)|that would be (great|nice|helpful)|and (that is (it|all)|we are done)|okay|ok)"
  - "(and (let me know|tell me) when (it is|that is|you are) (done|finished)|(right|straight) away|asap|immediately)"
  - "(for me|for us|now|right now|[real] quick|quickly|too|as well|instead|again)"
  - "(that is all|silly me|i (nearly|almost) forgot|just in case|[just] to be (safe|on the safe side)|for safekeeping|[and] if so (what|which [one|ones]|where))"
  - "(in parallel|[both|all] (at the same time|at once)|simultaneously|concurrently|side by side|in one go|one by one|1 by 1|one at a time|one after (another|the other)|in turn|individually|afterwards)"

rules:
  and: "([oh] and [and])"
  once: "(once|when|after|as soon as)"
  except: "(except [for]|but not|apart from|other than|excluding)"
  the: "(the|my|our|that|this|those|these)"
  a: "(a|an|another|one|one more)"
  fresh: "([nice] ([brand] new|fresh|separate) [empty|blank]|empty|blank)"
  called: "(called|named|titled|(with|by|under) [the] name[s] [of]|(that|which) is (called|named)|[and] [let us] (call|name) (it|the (copy|duplicate|clone|new one))|(calling|naming) it)"
  inside: "(in|inside|inside of|within|under|from|out of)"
  within: "([(that|which) is] <inside> {place:within}|[right] {adverb:within})"
  that: "(that|it|this|they|those|all that|that command|the command)"
  deed: "(one|thing|bit|step|change|command|chain|action|edit|operation)"
  # Names the server that a command is for. "In git" could end a commit message, so it needs the word "server".
  on_server: "((on|in|with|from|to) [the|my] <this_server> server|(using|via) [the|my] <this_server> [server|one])"
  on_failure: "([even] if {failing} (fails|fail|goes wrong|does not work)|on (failure|error|errors))"
  rue: >-
    (no|nope|nah|wait|hold on|hang on|oops|whoops|sorry|actually|never mind|(scratch|scrap|forget) that|my (bad|mistake)|on second thought[s]|
    i [have] changed my mind|i did not (mean|want) (that|it|to [do that])|i (should not|shouldn't) have done that|i (made|did) a mistake|
    (i|we) [still|actually] (need|needed|wanted|(was|were) using) (that [one|file|folder]|it|those|them) [after all]|
    [that (was|is) the] wrong (one|file|folder|name|place)|(bad idea|(that|this) (was|is) (wrong|a mistake|a bad idea|not (right|it|what i (wanted|meant)))))
  regret: "<rue> [<rue> [<rue>]] [so|just|please|(can|could) you|let us]"
  last_thing: >-
    ((the|my|that|your) (last|previous|latest|most recent) <deed> [(i|you|we) (did|made)]|what (i|you|we) [just] did|
    the (change|edit)|that [last] (<deed>|rename|move|copy|delete|deletion|replacement|append|overwrite|backup))
  retry: "(retry [it|that]|try [it|that] again) [[up to] ({number:times} [more] (time|times)|{times})]"
  as_before: "[to] (the way|how|as|where|what) (it was|they were|things were) [before]"

lists:
  failing:
    "(that|it|this|they|one [of them]|any of them)": {whole: false}
    "(anything|something|a step|any step|any of (that|it|this))": {whole: true}
  position:
    {first: {position: 0}, second: {position: 1}, third: {position: 2}, fourth: {position: 3}, fifth: {position: 4},
     sixth: {position: 5}, seventh: {position: 6}, eighth: {position: 7}, last: {position: -1}}
  times: {once: {times: 1}, twice: {times: 2}}
  few: {"(two|2)": {times: 2}, "(three|3)": {times: 3}, "(four|4)": {times: 4}, "(five|5)": {times: 5}}
  both: {"(twice|both [of (those|them)])": {times: 2}}
  # It stands for "a file" or "a folder", whichever was spoken of last.
  another: {"([the] one|another [one]|one more|a (new|fresh) one|a (second|third|fourth) [one])": {alike: true}}
  noun:
    "([text] file|document|script)": {kind: file}
    "(folder|directory|dir|subfolder|sub folder|sub-folder|subdirectory)": {kind: folder}
  typed_noun:
    "text file": {kind: file, extension: .txt}
    "(markdown|mark down) (file|document)": {kind: file, extension: .md}
    "python (file|script)": {kind: file, extension: .py}
    "javascript file": {kind: file, extension: .js}
    "typescript file": {kind: file, extension: .ts}
    "(json|jason) file": {kind: file, extension: .json}
    "csv file": {kind: file, extension: .csv}
    "html file": {kind: file, extension: .html}
    "css file": {kind: file, extension: .css}
    "shell script": {kind: file, extension: .sh}
  nouns:
    "(files|documents|scripts)": {kind: file}
    "(folders|directories|dirs|subfolders|sub folders|subdirectories)": {kind: folder}

# How a file or folder is named. A `name` is anything; a `bare_name` can't start or end with a word like "a" or "folder".
names:
  - "[<the>|<a>|both] [<fresh>] {bare_name:name} [{noun}] [<within>]"
  - "[<the>|<a>] [<fresh>] {noun} {bare_name:name} [<within>]"
  - "[<the>|<a>] [<fresh>] {typed_noun} [<within>] <called> {name:name} [<within>]"
  - "[<the>|<a>] [<fresh>] {noun} [<within>] <called> {name:name} [<within>]"
  - "{another} (called|named) {name:name} [<within>]"
  - "[<the>|both|some|two|three|four|five|six|a couple of|a few] [<fresh>] {nouns} [called|named|for|namely|with the names] {names:names} [<within>]"
  - "[<the>|both] [<fresh>] {names:names} {nouns} [<within>]"

# `to` is what the words point at; `role` narrows it to what the last commands made or started from.
references:
  - {say: "(it|its|he|she|him|her|that|this|that one|this one|the whole thing|(the|that) same [one]|such [a] {noun})", to: thing}
  - {say: "(that|this|the|(the|that|this) same) {noun}", to: thing, far: true}
  - {say: "the {noun} from (earlier|before)", to: thing, far: true}
  - {say: "(the|that) [new] ({noun}|one) [that|which] (i|we|you) [have] [just] (made|created|set up) [earlier|before|just now|a (moment|minute|second) ago]", to: thing, role: made, far: true}
  - {say: "((the|that) ({noun}|one) [that]|what) (i|we|you) just (read|opened|showed me|looked at)", to: read}
  - {say: "(the|that|this) (new|newly (made|created)|copied) ({noun}|one)", to: thing, role: made, far: true}
  - {say: "(the|that) (renamed|moved) ({noun}|one)", to: thing}
  - {say: "(the|that) [new] (copy|backup|duplicate|clone)", to: thing, role: made}
  - {say: "the {position} (one|{noun}) [of (them|those)]", to: member, far: true}
  - {say: "(each (one|of them|one of them)|every one [of them])", to: element}
  - {say: "[the] original [one|{noun}]", to: thing, role: original}
  - {say: "([all of|both of|each of] (them|those|these)|they|them (all|both)|both|the [whole] lot|the same|each [one]|every [single|last] one [of (them|those)])", to: things}
  - {say: "([all [of]|each of|both of] (those|these)|both) ({nouns}|ones)", to: things}
  - {say: "[all] the (matching (files|ones)|files that match[ed])", to: things}
  - {say: "([all] the ({nouns}|ones) [that]|what|whatever|everything) you [just] (found|find)", to: things}
  - {say: "([over|in] there|inside [it|that]|its inside|(the|that) same (place|spot|location))", to: place}
  - {say: "([over|in] here|this (folder|directory)|[the] (current|working|current working) (folder|directory))", to: here}
  - {say: "([the] parent (folder|directory)|the (folder|directory) above)", to: parent}
  - {say: "([the|my|this] (workspace|project) [root|folder]|the (root|top|top level) [folder|directory]|[the] main (folder|directory))", to: root}
placeAdverbs: [here, there]
placeLeads: [over]

# Before a command, it stands for the working directory until the sentence ends.
frontedPlace: "([over] in|inside [of]|within|under) {folder:place}"

# These start what is to be left out.
exceptions: "(but|<except>)"
# These tie a command to the reason before it.
consequences: [so, therefore, hence]
# "Not docs but archive", "but if it works".
contrasts: [but]
gerund: ing
participles: {ied: y, ed: ""}
irregulars: {made: make, written: write, thrown: throw, taken: take, got: get, gotten: get, shown: show, found: find, gone: go}
# Any words can follow these, so in "nightly run logs" they are no sign of a command.
programVerbs: [run, execute]
# "Make a.py delete b.txt" says what a.py is to do.
causatives: [make]
pronouns: [it, them, that, those]
# After a correction, these narrow the command and don't replace a part of it.
narrowers: [just, only]
standIns: {things: [it, them], others: [its, their, that, those]}

# In place of dictated text.
contentReferences:
  - "(it|that|this|them) [out]"
  - "(its|that|the|those|the same|their) (content|contents|text|output|result|results|list)"
  - "(what you [just] read|(what|whatever) it (says|said|printed))"
variableReferences: ["([the] value of [[the] variable]|[the] variable) {word:name}"]
# These describe text without giving it.
vagueTexts:
  - "(a|an|another|one|some|this|the following) [new|more|blank|empty] (line|lines|string|note|text|entry|row|words|sentence|comment|item)"
  - "(something|anything|nothing|everything|the same [thing]|the (date|time|timestamp)|today's date|a timestamp)"
  - "((upper|lower) case|uppercase|lowercase|capitals|all caps)"
  # These end in words that belong to the command.
  - "{text:rest} (<except>|at the [very] (top|start|beginning)|(on|at|after|before) line {number:line}|only once)"
  - "((a|the) (list|copy|summary|number|name|names|size) of|the (current|first|last)) {text:rest}"

control:
  if: "[but] [only] (if|in case [that|of]|(provided|providing|assuming|supposing) [that]|(as|so) long as|on [the] condition that|in the (event|case) that)"
  # Only inside another condition.
  orIf: or if
  unless: "(unless|except if)"
  check: "([have a look and] (check|see)|find out|tell me|let me know|verify|test) [to see] (if|whether|that)"
  otherwise: "([but|or] (otherwise|else|if (not|no)|in the (contrary|other|opposite) case)|[but] failing that)"
  each: "((for|with|foreach) {set:items}|(go|loop|run|iterate|work|walk) (through|over) {set:items})"
  then: "(then|and|do)"

# Conditions on what came just before. `about` is the last command's success, the last check's answer, or its text.
outcomes:
  - {say: "(successful|success|<that> (works|worked|succeeds|succeeded|passes|passed|pass|succeed|has success))", about: success}
  - {say: "<that> (is|was|are|were) (successful|okay|ok|fine)", about: success}
  - {say: "(<that>|all|everything) (goes|went|runs|ran|works|worked|finishes|exits) (well|through|okay|ok|fine|cleanly|successfully|without (error|errors))", about: success}
  - {say: "(<that> comes back (clean|okay|ok)|there (is|are|was|were) no error[s])", about: success, follows: program}
  - {say: "(<that> ((errors|errored) out|breaks|crashes|(goes|went) wrong|(exits with|gives|throws|returns) an error)|there (is|are|was|were) [an|any] error[s])", about: success, negate: true, follows: program}
  - {say: "(unsuccessful|not successful|failure|<that> (fails|failed|fail|errors))", about: success, negate: true}
  - {say: "<that> (does|did|do) not (work|succeed|pass|go through)", about: success, negate: true}
  - {say: "(so|yes|(it|they|there) (does|do|is|are|did|has) [one|any])", about: answer}
  - {say: "(it|they|there) (does|do|is|are|did|has) not [one|any]", about: answer, negate: true}
  - {say: "(i|we) (do|did|have)", about: answer, follows: check}
  - {say: "(i|we) (do|did|have) not", about: answer, negate: true, follows: check}
  - {say: "(its|the|that) (output|result) (contains|includes|mentions|says|has) {text:text}", about: content}
  - {say: "(its|the|that) (output|result) does not (contain|include|mention|say) {text:text}", about: content, negate: true}

# What to do on a failure: of the last command, or with "anything", of any.
failureRules:
  - {say: "[but] ((keep going|carry on|continue|go on) [anyway];<on_failure>)", action: continue}
  - {say: "[but] (ignore|ignoring) [any] (errors|failures)", action: continue}
  - {say: "[but] ([just] (stop [there]|halt|keep what is done|do not roll back);<on_failure>)", action: halt}
  - {say: "[but] ((roll [it|everything] back|undo (it|everything|it all));<on_failure>)", action: rollback}
  - {say: "[but] (<retry>;<on_failure>)", retry: true}
  - {say: "(retry|retrying) [up to] ({number:times} times|{times})", retry: true}

# Left out when a task's or a service's name is compared.
nameFillers: [the, a, an, my, our, to, all, for]

# Whole utterances that steer the conversation.
requests:
  cancel:
    - "[no] (cancel|abort|stop) [that|it|this|everything|the chain]"
    # As Whisper may hear "abort" and "uh, cancel".
    - "(a board|(or|a|i|i will) cancel [that|it])"
  # With a question open, these only answer that. Otherwise they cancel.
  decline:
    - "(no|nope|no thanks|no thank you|[no] never mind|nevermind|forget (it|that)|decline)"
    - "[no] do not [confirm|do (it|that)]"
    - "[no] neither [one|of them|of those]"
  undo:
    - "[<regret>] undo [that|it|this|again|that again|one more [time|<deed>]|once more|another [one]|last|[only|just] <last_thing>]"
    - "([<regret>] [undo] the (<deed> before [that|it]|previous one) (too|as well) [sorry]|[<regret>] (annul|retract) (the|my|your) (last|previous) (change|action|edit|operation))"
    - "[<regret>] ((take|roll|change|bring|switch) (that|it|this|<last_thing>) back|(revert|reverse|rewind) (that|it|this)|back (that|it) out|revert|roll back)"
    - "[<regret>] ((restore|make) (it|that|them) [again] (as|like|to how) (it was|they were) [before]|put (it|that|them|things) back|(put|change|set) (it|that|them|things|everything) back <as_before>|return [it|that] <as_before>|go back <as_before> [(this|that) <deed>])"
    - "((one more|another) undo|[<regret>] (make|do) [an] undo|[<regret>] (revert|undo) [back] the same|revert (it|that) back)"
    - "[<regret>] (take back|revert|roll back|reverse|annul) <last_thing>"
    - "[<regret>] ((undo|revert|roll back) (everything|it all|all [of] that|the [whole] chain|the whole thing)|roll (it all|all [of] that|the whole thing) back)"
  redo: ["[<regret>] redo [that|it|this|again|<last_thing>] [after all]"]
  repeat: ["(do (that|it|the same [thing]) (again|once more|one more time)|(run|try) (that|it) again|same again|repeat the last command)"]
  sayAgain: ["(repeat [that|it|the question]|say (that|it) again|say again|come again|pardon [me]|what did you say|what was that)"]
  askAgain: ["ask [me] [that|the question] (again|once more)"]
  more: ["([tell me|read|say] more|read on|keep reading|what else|[read] the rest)"]
  previewUndo: ["what (would|will|does) undo (do|take back)", "what would (you|that) undo", "what can (i|you) undo"]
  pause: ["(pause [that|it|the chain]|hold on|hold it)"]
  resume: ["(resume [that|it|the chain]|continue|carry on|go on|keep going|unpause)"]
  skip: ["skip (next|[the] next (one|step|command))"]
  status: ["([what is the] status|how is it going|where are we|what are you doing|are you done [yet]|progress)"]
  listAllowed: ["([list|show [me]|tell me] what is always allowed|what (do|did|have) i always (allow|allowed))"]
  stopAllowing: ["(stop [always] allowing|do not always allow) (that|it|this|the last one|(that|this) tool)",
                 "(ask|start asking) [me] about (that|this) tool again"]
  stopAllowingAll: ["(stop [always] allowing (everything|anything|all of (them|that))|always ask [me] [again])"]
severalUndone: >-
  [<regret>] (undo|revert|reverse|take back|roll back)
  ((the|my|those|these) (last|previous|past) {few} [<deed>[s]]|[that|it] ({few} times|{both})|(the|those|these) {few})
# In a second "undo", these show that it doesn't just restate the first.
further: [again, more, another, too, well]

# Replies to a question.
answers:
  agree: "(yes|yeah|yep|right|correct|exactly|that one|yes that one|yes please)"
  # These too pick the only option.
  affirm: "([yes|yeah] (that is (right|correct|it)|i did|go ahead|do it|confirm)|sure)"
  padding: [the, one, in, inside, from, under, i, mean, meant, folder, file, directory, please, that, which, is, to, use, of, for, with, version]
  lead: "[it is|i mean|i meant|let us|just|how about] [(call|name) it|go with|make it|[(put|move|copy) it] (to|into|in)|called|named|as]"
  # These answer nothing, so they never become a name.
  evasions: "(yes|yeah|yep|sure|okay|ok|what|pardon|sorry|huh|help|hello|thanks|thank you|wait|hold on|[wait|hold on|hang on] [just|give me] (one|a) (second|sec|moment|minute)|hang on|i do not know|repeat [that])"
  # Between a name that exists and a new one that is nearly the same.
  existing: "[yes] [use|i (mean|meant)] [the] ((existing|old|current) [one|{noun}]|(one|{noun}) that (exists|is [already] there)) [please]"
  new: "[no] ([make|create|start|use|i (mean|meant|want)] [a|the] (new|separate) [one|{noun}]|(create|make) (it|one)) [please]"
  # "Put it in docs" says where to, for a waiting command with one of these verbs.
  placing: {put: [move, copy, mv, cp], move: [move, mv], mv: [move, mv], copy: [copy, cp], cp: [copy, cp]}
  ordinals: {first: 0, second: 1, third: 2, fourth: 3, last: -1, former: 0, latter: -1}

# Before a name, these say that it is a new one, however like another it is.
novelties: [new, fresh, separate, another]
# A name that doesn't exist yet can't hold these, unless it is quoted: they start another part of the sentence.
barriers:
  [to, in, into, inside, within, under, from, with, without, as, at, "on", onto, for, called, named, containing, saying,
   if, unless, except, but, then, or, nor, not, "no", never, instead, actually, sorry, wait, rather, when, once, after,
   before, until, while, because, that, which, is, are, was, it, them, there, here, also, plus, otherwise, else, please,
   i, you, we, me, do, does, each, every, only, tomorrow, later, twice, lowercase, uppercase, sure, what, how, why]
# Nor can a new name of several words hold these, which say when, where or how: "scratch tonight", "api like the one".
nameStops:
  [tonight, eventually, sometime, someday, soon, next week, next month, next time, so, since, like, outside, alongside,
   beside, near, above, below, behind, something, anything, whatever, somewhere, match, together, maybe, anyway,
   beforehand, and stuff, today, got, have, has, had, been, already, still, really, simultaneously]
# Nor is one of these a name, unless it follows "called".
vagueNames:
  [tonight, eventually, sometime, someday, soon, something, anything, nothing, whatever, somewhere, already, together,
   maybe, anyway]
# A name can't end with these.
articles: [the, an, my, our, your, his, her, their, its, this, these, those, some, any, another, of]
# After these it is a program, even if a workflow has the same name.
programCues: [command, program]
# An unquoted program line can't hold these: they say when or how to run it.
programStops:
  [in, inside, when, whenever, once, twice, times, again, later, tomorrow, tonight, after, before, until, while, every,
   without, instead, kidding, maybe, because, but, faster, slower, quicker, better, properly, smoothly, along]
# Whisper writes these onto the name of the file that they are given.
filePrograms: [touch, cat, python, node, pytest, bash]
# A program can't start with these, and a name can only hold them after "called".
determiners:
  [a, an, the, my, our, your, his, her, their, its, this, that, these, those, some, any, all, another, both, each, every,
   new, empty, blank, and, of, out, up, "off", over, away, through, by, down]
# In dictation that runs to the end of a command, these suggest that the command goes on.
qualifiers:
  ["(if|unless|on (success|failure|error)|except|otherwise|but first|but not|but only|before that)", "(once|as soon as|as long as) {name:happening}",
   "(no (wait|hang on|hold on|sorry)|wait no|actually no|or rather|i mean|never mind|scratch that|cancel that)"]

# After a separator, one of these begins another command, even if no tool can do it.
verbs:
  [add, alert, analyse, analyze, announce, append, apply, archive, ask, attach, back, backup, book, bring, build, bump,
   buy, call, cancel, change, check, checkout, clean, clear, clone, close, combine, commit, compare, compile, compress,
   configure, connect, convert, copy, count, create, cut, debug, decrypt, delete, deploy, destroy, disable, discard, display,
   do, download, drop, dump, duplicate, edit, email, empty, enable, encrypt, erase, execute, explain, export, extract, fetch,
   find, fix, format, forward, generate, get, give, go, grep, hide, import, insert, install, keep, kill, launch, leave, let,
   lint, list, load, lock, look, mail, make, merge, message, move, notify, open, order, overwrite, pack, paste, ping,
   play, post, prepend, print, publish, pull, purge, push, put, read, reboot, rebuild, redo, refresh, reload, remind,
   remove, rename, replace, reset, resize, restart, restore, revert, rewrite, run, save, say, scan, schedule, search, see,
   send, set, share, show, shut, sign, sort, split, stage, start, stash, stop, submit, summarise, summarize, switch, sync, tag, take,
   tell, text, throw, touch, translate, trash, turn, undo, uninstall, unstage, unzip, update, upgrade, upload, validate, verify,
   wait, wipe, write, zip,
   cp, mkdir, mv, rm, recreate,
   chuck, ditch, jot, nuke, pop, relocate, shove, stick, swap, tack, toss, tuck]
# Some phrases start with these too ("we need a folder"), but far more stories do.
speakers: [i, we]

spelling:
  symbols: {dot: ".", period: ".", slash: /, dash: "-", hyphen: "-", underscore: _, star: "*"}
  # "Snake case user name" and "user name in snake case". `capitals` are for the first word and for the others.
  styles:
    snake case: {joiner: _}
    kebab case: {joiner: "-"}
    camel case: {joiner: "", capitals: [false, true]}
    pascal case: {joiner: "", capitals: [true, true]}
    one word: {joiner: "", onlyAfter: true}
  styleLeads: [in, as, all]
  # "Spelled capital k a t".
  spelled: [spelled, spelt]
  capital: capital
  wrappers: {dunder: __}
  # "Twenty twenty four" is 2024.
  centuries: {twenty: 2000}
  # How an extension is said, or heard, after a dot.
  extensions:
    {jason: json, jayson: json, pie: py, pi: py, text: txt, sequel: sql, yammel: yml, yamel: yml, markdown: md,
     temp: tmp, jay s: js, jay son: json, jay peg: jpg, doc x: docx, tommel: toml, tumble: toml, tuml: toml, tml: toml, nd: md, dxt: txt, back: bak}
  # Whisper may write "txt" as "txt.xt". These are extensions of their own, so "mjs.js" is as it was said.
  shortExtensions: [js, ts, py, md, sh, gz, xz, db, rb, rs, go, in]
  # What a word may stand for in a name that exists.
  aliases:
    point: [""]
    minus: [""]
    source: [src]
    sources: [src]
    temp: [tmp]
    temporary: [tmp, temp]
    library: [lib]
    configuration: [config, conf]
    documentation: [docs]
    distribution: [dist]
    environment: [env]
    development: [dev]
    production: [prod]
    database: [db]
    utilities: [utils]
    images: [img]
    jason: [json]
    pie: [py]
    python: [py]
    javascript: [js]
    typescript: [ts]
    text: [txt]
    markdown: [md]
    sequel: [sql]
    yaml: [yml]
    yml: [yaml]
    yammel: [yml, yaml]
    zero: ["0"]
    one: ["1"]
    two: ["2"]
    three: ["3"]
    four: ["4"]
    five: ["5"]
    six: ["6"]
    seven: ["7"]
    eight: ["8"]
    nine: ["9"]
    ten: ["10"]
  # A new name that is spoken is written in lower case, but for these.
  conventional: [README, README.md, LICENSE, CHANGELOG.md, CONTRIBUTING.md, Makefile, Dockerfile, Gemfile, Procfile]

# "The Python files". An extension that is listed here, or that is in the workspace, also names its own type.
fileTypes:
  python: [py]
  javascript: [js, mjs, cjs]
  java script: [js, mjs, cjs]
  typescript: [ts, tsx]
  type script: [ts, tsx]
  markdown: [md, markdown]
  mark down: [md, markdown]
  text: [txt]
  yaml: [yaml, yml]
  yammel: [yaml, yml]
  jason: [json]
  sequel: [sql]
  shell: [sh]
  rust: [rs]
  ruby: [rb]
  word: [doc, docx]
  excel: [xls, xlsx]
  jpeg: [jpg, jpeg]
  temp: [tmp, temp]
  temporary: [tmp, temp]
  backup: [backup, bak]
  image: [png, jpg, jpeg, gif, webp, svg]
  picture: [png, jpg, jpeg, gif, webp]
  photo: [png, jpg, jpeg, heic, webp]
  spreadsheet: [xls, xlsx, ods, csv]
  presentation: [ppt, pptx, odp, key]
  c++: [cpp, cc, cxx, hpp]
  music: [mp3, wav, flac, ogg, m4a]
  audio: [mp3, wav, flac, ogg, m4a]
  video: [mp4, mov, mkv, webm, avi]
extensions:
  [log, csv, tsv, pdf, html, css, xml, toml, ini, java, go, c, h, cpp, php, zip, pyc, gz, swp, conf, cfg, iso, jar, lock, scss, rar, epub]

# In minutes, and in bytes.
durations: {minute: 1, min: 1, hour: 60, hr: 60, day: 1440, week: 10080, fortnight: 20160, month: 43200, year: 525600}
sizes:
  {byte: 1, kilobyte: 1000, kb: 1000, k: 1000, megabyte: 1000000, mb: 1000000, meg: 1000000,
   gigabyte: 1000000000, gb: 1000000000, gig: 1000000000, b: 1, m: 1000000, g: 1000000000,
   kib: 1024, mib: 1048576, gib: 1073741824, terabyte: 1000000000000, tb: 1000000000000}
amounts: {a: 1, an: 1, half a: 0.5, half an: 0.5, a couple of: 2, a couple: 2, a dozen: 12}
half: " and a half"
rangeJoiners: [and, to]
listJoiners: [and, or]
