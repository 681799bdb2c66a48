# A gap gets one short question, and the answer fills it.

- asks:
    move a.txt: Where to?
    read notes.txt: "Which one: src/notes.txt or docs/notes.txt?"
    delete report2.pdf: I can't find report2.pdf. Did you mean report1.pdf?
    move a.txt to the attic folder: I can't find a folder called attic. Which one do you mean?
    delete it: What do you mean by "it"?
    copy a.txt to the docs folder in there: What do you mean by "there"?
    copy a.txt to docs and clear it: "Which one: a.txt or docs/a.txt?"
    go to docs and delete a.txt: a.txt isn't in docs. Do you mean the one in the workspace?
    create a text file: What should it be called?

# A name is asked about, and not skipped
- each:
    - in docs delete a.txt
    - read a.txt and rename that file
    - list docs and delete the simply folder
  status: needs_input

# Chatter around an answer is set aside, but not in dictation.
- files: &notes {home/notes.txt: "H\n", work/notes.txt: "W\n"}
  say: [read notes.txt, "Ah, I meant the one in home, thanks."]
  status: completed
  says: "home/notes.txt says: H."
- files: *notes
  say: [read notes.txt, "Oh, of course, there are two. The work one, please."]
  status: completed
  says: "work/notes.txt says: W."
- {files: *notes, say: [create a file, "hmm, let's call it x.txt"], status: completed, changes: {x.txt: ""}}
- files: *notes
  say: [write something in home/notes.txt, "oh, back at five, thanks"]
  status: completed
  changes: {home/notes.txt: "H\noh, back at five, thanks\n"}

# What may be no answer changes nothing unasked.
- files: &files {a.txt: "tea\n", docs/: ""}
  each:
    - [rename a.txt, "hang on, one second"]
    - [rename a.txt, "it is fine as it is, cheers"]
    - [rename a.txt, "I prefer a duplicate, b"]
  status: [not_understood, needs_input, needs_confirmation, cancelled]

# An answer may say the waiting command again, but no other.
- files: *files
  say: [move a.txt, put it in docs]
  status: completed
  changes: {a.txt: null, docs/: null, docs/a.txt: "tea\n"}
- {files: *files, say: [move a.txt, copy it to docs], status: needs_input}

# A text that is only promised is asked for.
- {files: *files, say: add some text to the end of a.txt, status: needs_input}
- files: *files
  say: [add some text to the end of a.txt, warm the pot]
  confirm: true
  status: completed
  changes: {a.txt: "tea\nwarm the pot\n"}
- files: {a.txt: A, docs/: ""}
  say: [move a.txt, "the docs folder, that's the one"]
  confirm: true
  changes: {a.txt: null, docs/: null, docs/a.txt: A}
- files: {a.txt: A}
  say: delete a file
  status: needs_input
- files: {a.txt: A}
  say: [create b.txt, make that go backwards again]
  changes: {b.txt: ""}
  says: Shall I undo "create b.txt"?
