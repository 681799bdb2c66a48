# Listening again, when a transcript makes a doubtful plan.

# No other transcript is taken that has fewer of one of these.
guardWords:
  [not, "no", never, nor, neither, none, nothing, "won't", "wouldn't", "shouldn't", "mustn't", "couldn't", "needn't",
   except, excluding, apart, besides, unless, but, if, without, only, wait, sorry, actually, said, says, instead]
guardsNothingFirst: but
# A transcript that is refused for one of these reasons was understood, and is never replaced.
finalReasons: [negated, reported, qualifier, clipped, tooComplex, empty]
# Beside the words of the phrases.
expected:
  [um, "what's", "what's in", no wait, dunder, called, slash, if so, if not, and then, one by one, undo that, revert that,
   4 in, 6 in, 7 in, 8 in, 9 in]
# Whisper's prompt, when a word is being spelled.
alphabetPrompt: >-
  The letters are alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima mike november oscar papa quebec
  romeo sierra tango uniform victor whiskey x-ray yankee zulu.
marks: {".": dot, /: slash}
# And writes these onto an extension.
digitsAsWords: {2: [to, too], 4: [for]}
# And these onto a number.
beforeNumbers: [line, lines, first, last, top, than]
# Short words, each with what it may have been.
writtenFor: {and: [in, add], at: [add], in: [and], right: [write], red: [read]}
# New names that are said one way, and nearly always written another.
writtenNames:
  {source: src, init.py: __init__.py, node modules: node_modules, pie cache: __pycache__, py cache: __pycache__,
   docker compose.yml: docker-compose.yml, docker compose.yaml: docker-compose.yaml, package lock.json: package-lock.json}
# Few dictated texts end in one of these.
neverLast: [to, the, and, or, of, upon, with, from, at, than]
# And no file is called ".py".
neverAlone: [txt, md, py, js, json, ts, html, css, csv, log, yml, sh]
# How "in" or "to" may be written.
misheardBeforeFiles: [and, an, the]
afterASet: '\bfiles and (?:the )?([\w-]+)'
beforeChoices: [with, and]
# Phonemes that are easily taken for each other.
alike: [pb, td, kɡ, fv, θð, sz, ʃʒ, mnŋ, ɹɾlɚɜ, iɪᵻej, ɛæa, ʌəɐɑɔ, oʊuw]
# With an open microphone, words that are refused for nothing but these may not be meant for Saychain.
talk: [unknown, negated, reported, clipped, empty, tooComplex, unclearCorrection, noReferent, noFile, noFolder, notListed, qualifier, wrongKind]
