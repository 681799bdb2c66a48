# Words that no parser may pass over, whatever its score. There is one list of each kind, and every parser uses it.

weighty:
  negation: [not, "no", never, without, nor, neither, "won't", "wouldn't", "shouldn't", "mustn't", "couldn't", "needn't",
             "ain't", wont, cant, shouldnt, mustnt, dinnae, dinna, cannae]
  exception: [except, excluding, besides, apart from, other than, aside from, but not, save for]
  condition: [if, unless, whenever]
  delay:
    - "(tomorrow|tonight|later|someday|sometime|eventually|overnight|not yet|daily|weekly|hourly|nightly)"
    - "((next|every) (week|month|year|day|hour|morning|night|<weekday>)|(on|until|by) <weekday>|this (evening|afternoon|weekend))"
    - "(in (a|an|a few|a couple of|half an|{number}) (minute|hour|day|week|month|while|bit)[s]|at (noon|midnight|{number} (am|pm|o'clock)))"
    - "(after|before) (lunch|dinner|work|bed|the (meeting|demo|call|release|weekend))"
  # These make a command wait on something.
  timing: ["((when|once|after|before|until|while|as soon as|as long as|in case) (it|there|the|my|he|she|they|you|i|we)|provided that)"]
  report:
    - "(said|says|(was|were) (told|asked)|told (me|us|you|him|her)|asked (me|us|you|him|her)|wants (me|us|you)|suggested|mentioned) [not|that|to]"
    - "(what (would|will) happen|what happens|what if|(should|shall) (i|we)|(i|we) (was|were) (going|about) to)"
    - "(i|we|he|she|they|you) (already|might|almost|forgot to|used to|tried to)"
  retraction:
    - "(no (wait|sorry|hang on|hold on|actually)|(wait|actually|oops|hang on|hold on) no|or rather|i (mean|meant)|on second thought[s])"
    - "(never mind|(scratch|strike|cancel) that|[just] kidding|take that back)"

# Inside a sentence, these may take something back. A template reads past them, so its change is read back.
slips: ["(sorry|actually|oops|whoops|wait|hang on|hold on|my (bad|mistake)|make that|correction|pardon|excuse me)"]
# So may these, between two pauses.
slipsBetweenPauses: ["no", rather]

rules:
  weekday: "(monday|tuesday|wednesday|thursday|friday|saturday|sunday)"
  kind: "(kind|good|nice|sweet)"
  moment: "(moment|minute|second|sec|chance|time)"

# The kinds that are accounted for by a role or a link that a parser gave, or by the tool being one that only looks.
accounted:
  roles:
    not: [negation, exception, condition]
    flat: [negation, exception]
    empty: [negation]
    anycase: [negation]
    before: [timing, delay]
    after: [timing, delay]
    older: [delay]
    newer: [delay]
    oops: [negation, retraction, delay, exception, condition, timing, report]
  # Within a few words of a role.
  beside:
    except: [negation]
    old: [negation, report]
    oops: [negation]
  # In a clause that has one of these, anywhere.
  clauses:
    except: [exception]
    oops: [retraction]
    if: [condition, timing, report]
    provided: [condition, timing, exception, report]
    and: [condition, timing, report]
    or: [condition, timing, report]
    else: [condition]
    first: [timing]
    later: [timing]
    also: [timing]
    test: [condition]
    looks: [report, timing]
  tested: [says, said, mentioned, i, we, you]

# In a clause with one of these links, these words only say so.
links:
  else: "((if|when|in case) [it|that|they|there] [is|are|does|do|did|has] (not|no)|if neither)"
  anyway: "(or not|no matter)"
  test: "or (not|no)"

# These hold such words, and only are polite or stress a point. So do the separators and courtesies of english.yaml.
idioms:
  - "(if (i may|possible|you (would|could|can|will|please|allow|permit|do not mind|(have|get) a <moment>))|if (it|that) is (no|not [too much]|not a) (bother|trouble|problem)|if (it|that) is (ok|okay|alright|fine|possible)|if only you)"
  - "(wonder|wondering|grateful|glad|happy|great|nice|good|lovely|helpful|(love|like|appreciate|prefer) it|mind|(help|be ok)) (if|whether)"
  - "(when you (have|get|find) (a|the) <moment>|(when|whenever) you (can|are ready)|while (i am|we are|you are) (at it|here|there)|before ((i|we) (forget|go|leave|head)|it slips my mind)|no (rush|hurry|worries|problem))"
  - "(why not|(won't|wouldn't) you|(is|are) not (it|they)|shall we|would you not|can not you|not to mention)"
  - "([with] no (content|contents|text)|without (any content|content|further ado|delay)|no matter (where|the case|what case))"
  - "(once|when|after|as soon as) (it|that|they) (is|are|has been|have been) (backed up|copied|moved|created|made|renamed|saved|written|safe|gone|in there)"
  - "(once|when) (you|we) (are|get) (there|in there|inside)"
  - "(i|we) [really|still|just] (do|can|could|have|am) [really|literally|honestly] (not|never|no) [seem to|even|quite] (remember|recall|find|know|clue|idea|sure)"
  - "((see|check|look|find out|verify|(tell|ask) me|let me know) if|not only|not [to] forget|for later|without (fail|trouble)|while it is (in|on) my (mind|head))"
  - "((that|which|it|so it|only|just) says|(is|are|gets|where) mentioned)"

# In any command but the first, this only says that it comes next.
sequels: [before you, before we, after it, once there]
# So may this, but the change is read back.
looseSequels: [later]
# In any but the last, this only says that it comes first.
preludes: [after you]

# A remark may hold such a word, if it is a sentence of its own: "I've got a demo tomorrow". A change is then read back.
remarks:
  subjects: [i, we, it, they, that, this, there, he, she, nobody, my, the, you, these, those, our, everything, nothing]
  # These forbid something, if a command's verb follows, or nothing.
  forbidding: [do not, never]
  sayings: [ask, tell, say]
  # Before "you", these make a request.
  asking: [can, could, would, will]
  # After one of these, a verb gives no order.
  auxiliaries: [to, be, should, must, would, could, can, will, might, may, shall, not, never, ever, i, we, you, he, she, they]
  # These add nothing to a "not" or a "said".
  vague: [yet, now, just, really, actually, ever, even, maybe, so, though, right, quite, today, need, way, bother, hurry, thanks,
          anymore, more, longer, sure, lose, mind]
  # After a command, a remark with one of these may narrow it.
  narrowing: [than, ones, only]
  # So may an order that opens with one of these, after a command on several things.
  sparing: [keep, leave, spare, skip, preserve, retain, omit]

# A word before the noun of a set picks some of it out, unless it is `plain`, or one of the `measures` says what it means.
sets:
  nouns: [files, folders, things, type]
  measures: [older, newer, larger, smaller, biggest, smallest, newest, oldest]
  articles: [the, all, any, every, my, our, those, these, each]
  plain: [regular, normal, plain, ordinary, single, last, matching, available, existing, multiple, various, damn, bloody, stupid,
          blasted, pesky, lovely, many, total, present, current, actual, whole, entire, two, three, both, individual, dot]
  vague: [old, older, big, bigger, large, huge, small, tiny, recent, unused, unneeded, unnecessary, useless, duplicate, hidden,
          important, stale, other, remaining, some, few, half, broken, wrong, junk]

# A command whose first verb is one of these is no read, unless it asks what "I" did.
neverLooking: [delete, remove, erase, rename]

# A tool that destroys is only called for one of these, or for a slip of one.
destroying:
  [delete, deleting, deleted, deletes, deletion, remove, removing, removed, removes, removal, erase, erasing, erased, trash, trashed,
   bin, binned, rid, throw, thrown, toss, tossed, chuck, discard, discarded, wipe, wiped, ditch, nuke, nuked, del, rm, rmdir, unlink,
   dispose, away, purge, purged, axe, kill, zap, scrap, drop, dump, junk, destroy, eliminate, eliminated, obliterate, prune, clear,
   clean, empty, lose, forget, expunge, shred, scrub, blow, nix, yeet, torch, vaporize, sweep, weed, cull, suppress, eradicate,
   exterminate, annihilate, banish, flush, evict, go, gone, garbage, rubbish, unrelate, disconnect, disappear, goodbye,
   shot, shut, sling, turf, demolish, terminate, cancel, exclude, bucket, oblivion, scratch, vanish, abolish, jettison, bye, riddance]
