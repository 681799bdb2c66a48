# How lines and symbols are spoken of. How code itself is dictated is in gateway/workspace/code/dictation.yaml.

# Beside a name, each says what kind of symbol it is.
nouns:
  {function: [function, method], func: [function, method], method: [method, function], helper: [function, method],
   class: [class], struct: [class], type: [class], interface: [class], enum: [class], trait: [class],
   constant: [variable], const: [variable], variable: [variable], attribute: [variable], field: [variable],
   property: [variable, setting], setting: [setting, variable], value: [variable, setting]}
# Before a noun, these say which one, and are no name.
positions: [the next, the previous, the last, the first, the other, the whole]
questionWords: [who, what, where, why, which, how]
notInNames: [the, my, our, this, that, everywhere, globally, across, throughout, please, instead, because]
thatTest: [that test, this test, the same test]
# These only declare what another file defines.
stubs: [.pyi, .d.ts]
# What each may be called in code. The last is passed on if none is defined.
synonyms: {constructor: [__init__, new, constructor]}
sessionNoun: variable
# These may be said with a name, and are no part of it.
padding: [the, my, our, dunder, underscore, called, named]
# "It" is the symbol that was just named. With one of `pointers`, a noun is the one at the conversation's line.
pronouns: [it, its, that, this, there, in there, that one, this one, the same, them, they]
pointers: [that, this, the same, that same, same, the, the whole, that whole, this whole]
# For a slot that needs nothing to have been spoken of.
barePronouns: [it, that, this, them, those, these, those changes, these changes, that change, those edits]
lineNouns: [line, lines, one, row, import, statement]
linePronouns: [it, that, this, there, here, them, those, those lines, these lines]
# The line beside the conversation's.
neighbours:
  {next: 1, next line: 1, next one: 1, one after: 1, line after: 1, one below: 1, line below: 1, following line: 1,
   previous: -1, previous line: -1, previous one: -1, one before: -1, line before: -1, one above: -1, line above: -1,
   down one line: 1, one line down: 1, down a line: 1, forward one line: 1, one further: 1, line under: 1, below: 1, above: -1,
   back one line: -1, one line back: -1, back a line: -1, back one: -1, back: -1, up one line: -1, one line up: -1, up a line: -1, up one: -1}
besideNeighbours: [the, it, that, this, right, just, of, directly]
lineLeads: [line, lines, number, the]
# How Whisper may write a line's number.
soundAlikes: {to: 2, too: 2, for: 4, won: 1, ate: 8}
ordinals:
  {first: one, second: two, third: three, fifth: five, eighth: eight, ninth: nine, twelfth: twelve}
# With one of these, a variable's name is the text to replace, and its value isn't meant.
replacing: [replace, swap, substitute, rename, every, occurrence, occurrences, word, text, string, name, everywhere]
# With one of these, a command isn't only about the lines that were just read.
throughout: [all, every, each, everywhere, throughout, both]
# With one of these, a rename stays in the file that is named.
limiting: [only, alone, just in, just inside, nowhere else]
# Words that open with one of these describe code, and don't give it. Unless it is one of `givenAnyway`.
describers: [a, an, the, some, something, anything, whatever, proper, better, more]
givenAnyway: '(an?|the) (blank|empty|hundred|thousand|million|comment (saying|that says))|the comment|\w+ (equals?|plus|minus|times|dot|comma|divided|open|less|greater|[^\w\s])'
# Beside the program files of dictation.yaml, dictation into these is written as code.
settingFiles: [json, toml, yaml, yml, ini, cfg, conf, properties, env, gitignore, dockerignore]
