# What the synthetic voices say, beside the corpus, and how they say it.

# Ways to say what isn't said as it is written. Any of these may also be left to the voice.
aloud:
  txt: [T X T, T X T, text]
  md: [M D]
  py: [pie, pie, P Y]
  js: [J S]
  ts: [T S]
  jsx: [J S X]
  tsx: [T S X]
  json: [jason, jay sawn]
  yml: [yammel, Y M L]
  yaml: [yammel]
  toml: [tommel]
  sh: [S H]
  rs: [R S]
  rb: [R B]
  db: [D B]
  sql: [sequel, S Q L]
  ini: [innie, I N I]
  env: [E N V]
  cfg: [C F G]
  tmp: [T M P, temp]
  png: [P N G]
  jpg: [jay peg, J P G]
  docx: [doc X]
  csv: [C S V]
  pdf: [P D F]
  src: [source, S R C]
  img: [I M G]
  npm: [N P M]
  saychain: [Saychain, say chain]
  readme: [read me]
  todo: [to do]
  changelog: [change log]
  gitignore: [git ignore]
  pytest: [pie test]
marks: {".": dot, /: slash, _: underscore, "-": dash}
# The corpus has these where Whisper wrote them, and they aren't to be taught back to it.
misspelt: '\b(jason|pie|dot (text|doc x)|get (status|add|commit|log|diff|push|pull|stash))\b|\b(\w )+\w\b'

# How many lines in a hundred come from each source.
shares: {naming: 41, commands: 25, talk: 13, turns: 9, calls: 12}
talk: [chat, veto, other]
# The roles whose words are in Whisper's prompt, and the acts that make their item.
named: [item, in, to, source, topic, except, symbol, owner, branch, base, test]
making: [mkdir, create, git_branch]
# The acts whose text could be any words.
dictating: [create, write, append, replace, search, git_commit]
counted: [at, until, number]
# Each entry is as likely.
extensions: [txt, txt, txt, txt, txt, txt, md, md, md, md, py, py, py, js, js, json, json, ts, html, css, csv, csv, log, log, yml,
             yaml, sh, toml, go, rs, tsx, sql, xml, ini, cfg, conf, env, pdf, png, jpg, bak, tmp, old, zip, lock]
questions: [what, "what's", which, who, where, "where's", when, why, how, is, are, does, did, can, could, would]

# Short turns. A {word} is any word, a {sibilant} one starts with "s", {letters} spells one, and {alphabet} spells one with "alpha" and "bravo".
turns:
  ["Yes.", "Yeah.", "Yes, please.", "No.", "No, thanks.", "Nope.", "Never mind.", "Cancel.", "Cancel that.", "Abort.", "Stop.", "Stop it.",
   "Confirm.", "Don't confirm.", "Go ahead.", "Okay.", "Undo.", "Undo that.", "Redo.", "Redo that.", "Pause.", "Resume.", "Continue.",
   "Skip the next step.", "Repeat.", "Say that again.", "More.", "Be quiet.", "Help.", "Status.", "Stop listening.", "Go to sleep.",
   "Speak faster.", "Speak slower.", "Be brief.", "Tones only.", "The first one.", "The second one.", "The last one.", "Neither.",
   "Thank you.", "Hello.", "Hmm.", "Wait.", "What words have you learned?", "Forget the word {word}.", "Learn the word {word}.",
   "{word}.", "{word}.", "{word}.", "{word}.", "{word}.", "{word}.", "{word}.", "{word}.", "{word} {word}.", "{word} {word}.", "{word} {word}.",
   "No, {word}.", "No, {word}.", "No, {word}.", "No, {word}.", "I said {word}.", "No, I meant {word}.", "{word}, not {word}.", "Call it {word}.",
   "Spell that {letters}.", "Spell that {letters}.", "Spell that {letters}.", "Spell that {letters}.", "No, it's spelled {letters}.",
   "{letters}.", "Learn the word spelled {letters}.", "Spell that {alphabet}.", "Spell that {alphabet}.", "{alphabet}.", "{alphabet}."]
# Openings: the wake phrase, a phrase that a user might choose, and talk that starts as they do.
calls: ["Hey Saychain", "Hey Saychain", "Hey Saychain", "Hey Saychain", "Hey Saychain", "Hey {word}", "Okay {word}", "Hello {word}",
        "Hey {sibilant}", "Hey say {rhyme}", "Hey say {rhyme}", "Hey say {rhyme}", "Hey say {near}", "Hey say {near}", "Hey {like} {rhyme}",
        "{like} {rhyme}"]
fillers: [Okay, Um, So, Right]
near: [Jane, Shane, sane, shame, cane, chained, chase]
like: [say, save, same, safe, stay, sage, see, sell, they, pay, day, set, sake, saint]
rhyme: [Jane, Shane, Zane, Jay, Jade, Jake, gain, cane, chase, chin, chained, chime, shade, shake, shape, strange, Spain, ten, rain,
        drain, main, name, Jen, Chen, cheap, change, shame, sane]
