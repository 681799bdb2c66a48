# The words with which the corpus is multiplied.

# Before a clause that follows another, by its link.
joiners:
  "": [and, and, and, and then, and then, then, then, "", "", after that, and after that, next, and finally, afterwards,
       "once that's done", "when you're done", plus, and now, oh and, and next]
  also: [and also, also, and at the same time, meanwhile, and in parallel, "while you're at it"]
  else: [otherwise, otherwise, else, if not, and if not, or else, failing that]
stops: ["", "", ",", ",", ".", ";"]

# These change nothing.
openings: [please, please, could you, can you, can you please, would you, okay, "ok so", "hey,", now, just, "um,", go ahead and,
           "I want you to", "I need you to", "let's", "so,", "right,", kindly, "I'd like you to", first, "alright,", "hey Saychain,",
           "I think we should", "you can", try to, quickly]
closings: [please, please, thanks, for me, thank you, real quick, "if you can", "if you don't mind", now, right away, ok, too]
fillers: [um, uh, like, you know, just, basically, kind of, please, I guess, well, really]
droppable: [the, a, an, my, all, of, that]

# Each of these turns a command into one that must not run.
vetoes:
  before: ["don't", do not, never, "please don't", "make sure you don't", "no need to", "he said", "Sam told me to", "she wants me to",
           "tomorrow", "later on", "tonight", "in an hour", "at 5 pm", "next week", "should I", "how do I", "I was going to",
           "I might", "I forgot to", "the manual says to", "what if I", "is it safe to", "remind me to", "I will", "every morning"]
  after: [tomorrow, tonight, later, in ten minutes, at noon, on Friday, when I say so, after lunch, next month, every day,
          "he said", "or maybe not", "but not yet", "just kidding", "some other time"]

# Words that point back. Any other item is a name, and can be swapped for another.
pointers: [it, them, that, this, those, these, there, here, one, ones, both, each, its, copy, copies, backup, original, same,
           duplicate, previous, him, her, he, she, they, their, inside, such, lot, everything, all, thing, the]
# Values that the words around them depend on.
kept: ["on", "off", enable, disable, constructor]
# Names that are words of commands too, which the corpus has few of.
names: [build, test, tests, backup, backups, archive, old, new, notes, list, log, logs, temp, trash, copy, drafts, source, output,
        data, docs, config, scripts, files, work, done, final, inbox, cache, public, release, reports, search, run, to do, read me,
        shopping list, meeting notes, old stuff, tax returns, profit and loss, client work, "2024", q3, v2, src/lib, docs/api]
extensions: [txt, txt, txt, md, md, py, py, py, js, go, rs, toml, json, csv, log, pdf, html, yaml, png, sh, ts, jason, pie, text]

# The makings of identifiers and of line numbers.
prefixes: [get, set, is, has, make, find, read, write, parse, load, save, check, add, remove, delete, create, build, run, format,
           list, count, copy, update, clean, max, min, default, to, "on", show, open, close, start, stop, merge, next, last, first]
infixes: [to, by, for, of, from, in, is, and, with, all, at, are, when]
units: [one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen, fourteen, fifteen, sixteen,
        seventeen, eighteen, nineteen]
tens: [twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety]

# A learner's choice of word, for the usual one.
confusions: {into: [in, at], in: [inside, at, "on"], is: [are], are: [is], has: [have], does: [do], for: [of]}

# What Whisper writes, and what may have been said.
mishearings:
  and: [in]
  an: [and]
  this: [list, disk]
  lists: [list]
  right: [write]
  write: [right]
  red: [read]
  reed: [read]
  two: [to]
  too: [to]
  four: [for]
  folder's: [folders]
  file's: [files]
  than: [then]
  created: [create a, create it]
  deleted: [delete it]
  weight: [wait]
  am: [um]
  align: [a line]
  these: [please]

# After a value that is taken back.
correctors: ["sorry,", "no,", "no wait,", "I mean", "or rather", "actually", "no sorry,", "wait no,", "oops,", "make that", "scratch that,",
             "correction,", "I meant", "no, make it", "actually make it", "hang on,", "uh no,", "actually no,", "pardon,"]

# After a whole command that is taken back, and what may be meant in its place.
retractors: ["no wait,", "no wait,", "actually no,", "actually no,", "wait no,", "scratch that,", "no,", "or rather", "hang on, no,"]
instead:
  move: ["copy: copy [item it] [to there]", "copy: copy [item it]", "copy: just copy [item it] [to there] instead"]
  copy: ["move: move [item it] [to there]", "move: move [item it]", "move: just move [item it] instead"]

# The chances with which a workspace is made up for an example.
workspaces:
  # That a value is there, and that a new name is there already.
  exists: 0.85
  new: 0.1
  making: [[mkdir, item], [create, item], [git_branch, branch], [restore, item]]
  # That any other word is a name: from none to what a large repository has. A `common` one is among `names` or `prefixes`.
  crowding: [0, 0, 0.02, 0.02, 0.05, 0.05, 0.15, 0.4]
  common: 0.25
  kinds: {files: 0.4, folders: 0.4, symbols: 1, branches: 0.05}
  # What a value is, by a noun beside it, by its role, or else by its act. Each entry of a list is as likely.
  nouns:
    files: [dot, file]
    folders: [folder, folders, directory, dir]
    symbols: [function, method, class, constant]
    branches: [branch]
  roles:
    in: [folders]
    to: [folders]
    source: [files]
    symbol: [symbols]
    owner: [symbols]
    test: [symbols]
    branch: [branches]
    base: [branches]
  acts:
    show: &any [files, folders]
    copy: *any
    move: *any
    delete: *any
    rename: *any
    backup: *any
    exists: *any
    find: *any
    is_empty: *any
    size: *any
    mkdir: [folders]
    count: [folders]
    chat: &all [files, files, folders, symbols, symbols, branches]
    retracted: *any
    same: *all
    value: *all
