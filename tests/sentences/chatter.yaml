# Words beside a command that change nothing.

# Idle words
- means:
    delete cache: I reckon we can safely delete the cache folder, shall we?
    copy a.txt to docs: copy, if you would be so kind, a.txt to docs
    back up a.txt and then read b.txt: back up a.txt and then I guess read to me b.txt, thanks ever so much

# Remarks and reasons
- means:
    delete a.txt and then back up b.txt: Time for a tidy. Delete a.txt, that was a test, and then back up b.txt
    delete the log files: Those log files are clutter, aren't they? Please delete them.
    delete a.txt and b.txt: I've lost interest in a.txt and b.txt, so delete them
    move a.txt to docs:
      - a.txt should live in docs, move it over
      - I've paid the bill, so move a.txt to docs
      - The bill is paid, so move a.txt to docs
    back up a.txt:
      - back up a.txt before I break something
      - I'm nervous about losing a.txt, can you make a backup of it?
      - back up a.txt so I don't lose it
    read a.txt:
      - read a.txt, I haven't got my glasses on
      - I'm off to the shops, read me a.txt
    delete cache: The cache folder is huge so delete it
    delete a.txt: delete a.txt, I don't need it anymore

# Harder ones
- meansOrAsks:
    create a folder called "really cool": honestly, create a folder called really cool
    delete cache and then list docs: the cache is huge delete it, list docs
    list docs: having deleted a.txt, list docs
    delete docs/notes.txt: delete notes.txt, it's in docs

# A read beside a remark just runs.
- {files: {bill.txt: Paid}, say: "I'm off to the shops, read me bill.txt", status: completed, says: Paid}

# A closing "also" is no sign that the sentence was cut off.
- files: {a.txt: tea, b.txt: milk}
  each:
    - [back up a.txt, and the same thing with b.txt also]
    - [back up a.txt, do the same for b.txt while you're at it]
  confirm: true
  changes: {a.txt.backup: tea, b.txt.backup: milk}

# A "not", a "says" or a "tomorrow" that belongs to a remark.
- means:
    delete a.txt:
      - My sister says it's useless. Delete a.txt.
      - I never want to see a.txt again, delete it
    back up a.txt:
      - We move house tomorrow. Back up a.txt.
      - back up a.txt, it only took me four years
      - back up a.txt, don't laugh
    copy a.txt to docs and then read b.txt: after you copy a.txt to docs, read b.txt

# The same words, with a hold on the command.
- status: not_understood
  each:
    - My sister says, delete a.txt
    - I don't want a.txt to go
    - delete a.txt, or don't
    - back up a.txt, but not yet
    - delete the log files, it's only the old ones that I mean

# A template's open slot would take these words in.
- means:
    add "milk" to todo.txt:
      - add six eggs, sorry, milk to todo.txt
      - add also milk to todo.txt
    search a.txt for "tea": search a.txt for tea, I could swear it's there
