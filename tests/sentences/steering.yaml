# Undoing, cancelling and approving, among other words.

- files: &files {a.txt: A}
  each:
    - [create x.txt, "Goodness, that was silly, could you undo it?"]
    - [create x.txt, "nobody likes that one, so undo that last change"]
    - [create x.txt, "hang on I still need that undo it"]
    - [create x.txt, "wrong file, change it back"]
    - [create x.txt, "put things back the way they were"]
    - [create x.txt, "another undo"]
    - [create x.txt, "Actually, undo that"]
    - [create x.txt, "no wait, take that back"]
    - [create x.txt, "Sorry, I didn't mean that, can you undo it?"]
  status: completed
  says: Undid

# These may be about something else than the last change.
- files: *files
  each:
    - [create x.txt, "a.txt looks odd, undo it"]
    - [create x.txt, "the move was a mistake, undo it"]
    - [create x.txt, "Sam said this, undo it"]
    - [create x.txt, "it was raining, no"]
    - [create x.txt, "undo the one before that"]
    - [create x.txt, "don't undo that"]
    - [create x.txt, "I needed that"]
  status: [not_understood, needs_input]
  changes: {x.txt: ""}

# A refusal after other words still closes the question.
- {files: *files, say: [delete a.txt, "I've had enough, cancel that"], status: cancelled}
- files: *files
  say: [delete a.txt, "Oh, wait, cancel that, sorry.", confirm]
  says: Nothing is waiting

# A word of assent may lead an approval, but is none itself.
- files: *files
  each:
    - [delete a.txt, "yeah, go for it"]
    - [delete a.txt, "OK, confirm"]
  status: completed
  changes: {a.txt: null}
- files: *files
  each:
    - [delete a.txt, "okay"]
    - [delete a.txt, "sure"]
    - [delete a.txt, "yeah yeah"]

# An undo may follow a remark.
- files: {a.txt: tea, docs/: ""}
  say: [move a.txt to docs, "ah, that's the wrong place, undo that"]
  status: completed
