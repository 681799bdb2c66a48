# How the trained parser's labels are read, apart from what the packs' frames say. training/labels.yaml lists them.

# From this confidence it acts. Below it, a change is read back, and anything else is asked about.
sure: 0.8
# A read runs from this one, unless its act is `filtering`.
sureToLook: 0.6
filtering: [find, count, read_all]
# With no name in it, small talk is easily taken for this act.
anyTalk: show
# Below this it offers nothing.
least: 0.5
# Below this, words are not passed over as a remark.
leastForARemark: 0.35
# What is left of the confidence, for each word of a command that it has never seen in one.
unfamiliar: 0.85
# Such a word may be its verb, so not even a read runs on less than this.
sureWithUnfamiliar: 0.7

# How likely a person is to say something that comes to each of these, as against a command that can be run.
sense:
  doubts:
    {negated: 1, reported: 1, qualifier: 1, unclearCorrection: 1, clipped: 1, twoMeanings: 1, describesCode: 0.5, which: 0.5, twin: 0.5,
     notHere: 0.5, incomplete: 0.7, whatIs: 0.5, didYouMean: 0.25, noFile: 0.15, noFolder: 0.15, notListed: 0.15}
  # Any other refusal, such as for words that fit no frame.
  senseless: 0.08
  followUp: 0.5
  # The readings that were too unlikely to try.
  untried: 0.2
  # No more readings are tried once one has this chance.
  settled: 0.9
  # These ask for no tool, and always make sense.
  declining: [other, veto, undo, value]

# Making sense never raises the confidence of these.
destroying: [delete, clear, git_discard, git_delete_branch, forget]

# The roles that describe a set of files. One of the `heads` alone doesn't, beside a name: "the files a and b".
heads: [files, folders, things]
filters:
  [type, named, starts, ends, part, having, older, newer, since, aged, larger, smaller, empty, deep, flat, anycase, ignored, except,
   biggest, smallest, newest, oldest, number]
# An age that is one of these has the role `since`.
days: [today, yesterday, today's]
againstAge: [older, ago, old]
ranks: [biggest, smallest, newest, oldest]
# The acts by which a command gets a new folder for its destination, and a condition tests what came before.
newFolder: mkdir
making: [mkdir, create]
# After a new folder, a clause that opens with one of these is about what goes in it.
holding: [with, containing, holding]
searching: search
# After a condition on a text, an "it" of these acts is that text, in this role.
reusing: {append: text, replace: old}
# With several values of this role, the act is done for each.
repeating: {append: text, copy: as, search: text}
placing: [move, copy, backup]
earlier: {worked: success, so: answer, printed: content}
# Between a noun and the name that it introduces: "a folder called x".
namers: [called, named, titled, name]
# A value of one of these roles may only point at a name in the clause before.
pointing:
  roles: [symbol, owner, test, branch]
  words: [it, its, that, this, there, them, him, her]
  nouns: [one, branch, test, function, method, class, constant, variable]
# The types of slot that each role of a "same" can take the place of.
sameSlots:
  at: [line]
  to: [folder]
  symbol: [symbol, variable, any_symbol, indexed_symbol, indexed_variable]
  old: [fragment, text, bare_text]
  text: [text, bare_text, query, code, term, message, any_symbol]
# Words about capitals are said of a text. In these acts they are said of this role, and may be at the end of its words.
cased: {rename_symbol: as, assign: text, replace: text}
# These ask only for what the reply to one of those acts gives anyway: "find the logs and count them".
answeredBy: {count: [find], find: [find], test_results: [run, test]}
# After a thing has been named, these only say it again.
resuming: [it, them, him, her, both, all, one]
# With no item, these act on everything.
sweeping: [git_reset, git_discard]
multiples: [hundred, thousand, million, dozen]
# "Pop the stash and drop it" is one of these, and not two.
onlyOnce: [git_pop, git_amend, git_uncommit]
# Two of these side by side are one value.
unlisted: [symbol, owner, test, branch, anchor, text]
# Such a word belongs to the value after it.
leads: [in, inside, into, slash]
# In "empty the docs folder", the word is a verb and no filter.
emptying: {verb: empty, acts: [delete, clear], role: empty, means: clear}
# "Undo it" is no word for git. These acts need one of their words, whatever the score.
needsAWord:
  git_uncommit: [commit, commits, committed, committing, uncommit, head]
  git_amend: [amend, reword, amended, message, commit, commits, committed]
  git_current: [branch, branches, git, head, main, master, checked, checkout, "on", where]
  test: &testing
    [test, tests, tested, testing, retest, pytest, jest, vitest, spec, specs, suite, case, cases, pass, passes, passed, passing, fail,
     fails, failed, failing, failure, failures, red, green, broke, broken, rerun, again, it, them, that, those, one, ones]
  test_results: *testing
# A click turns a box over, so only a phrase, which sees whether it is ticked, may tick it.
barredWords: {click: [tick, untick, check, uncheck]}
howMany: How many?
# A sentence that ends in a separator with one of these was cut off. One that ends in "also" or "next" wasn't.
conjunctions: [and, then, but, or, plus, otherwise, else, after]
closing: [[then], [after, that], [right, after]]
# The acts whose text is a new line, and those whose text goes into a file of any kind.
adding: [insert, append, set_line]
dictating: [create, write, append, replace]

# Taking the wrong branch is too dear to leave to a score, so these words turn a condition whatever the tagger says.
# So do the negations of guards.yaml. Those under `plain` never do.
turning:
  any: [unless]
  exists: [missing, absent, gone, lacks, lacking, nonexistent, none]
  is_empty: [anything, something]
  search: [lacks, lacking, missing, nothing, none]
  running: [down, stopped, dead, crashed]
  network: [offline, down]
  run: &failing [fail, fails, failed, failing, failure, unsuccessful, breaks, broken, crashes, red]
  test: *failing
  test_results: *failing
  worked: *failing
plain:
  is_empty: [nothing, empty, blank]
