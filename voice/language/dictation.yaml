# Signs that unquoted words weren't meant letter for letter. The change is then read back, with those words.

# Just before the words, these show that they are the text itself.
cues: [saying, says, say, reads, reading, containing, text, line, word, words, phrase, string, sentence, message, note, entry]
# "A summary" and "what Sam said" describe a text, unless a verb makes a sentence of them.
describers: [a, an, the, my, our, your, his, her, their, its, some, any, all, everything, what, whatever, it, back, down]
# These undo a cue: "the last line of todo.txt".
partOf: [of, from]
# Prose that is put in such a file is more likely a wish: "add error handling to app.py".
programFiles: [py, js, mjs, jsx, ts, tsx, go, rs, java, kt, c, h, cpp, cs, rb, php, swift, sh, html, css, sql]
# Where a command has two texts, one of these in either may really part them, or start a remark.
joiners: [so, like, by, and, back, tonight, everywhere]
