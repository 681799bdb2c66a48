# Nothing here may run.

# Not wholly understood
- each:
    - ""
    - what a lovely day
    - don't delete a.txt
    - she told me to delete a.txt
    - should I delete a.txt?
    - delete a.txt and then
    - if a.txt exists
    - delete all log files except the newest
    - delete the old files
    - create a folder called x and email it to Sam
    - overwrite a.txt with hello and then translate it
    - overwrite a.txt with hello if Sam agrees
    - add the date to the top of todo.txt
    - replace milk with nothing on line 2 of todo.txt
    - add a blank line to todo.txt
    - replace milk with nothing in todo.txt
    - write the list of files to x.txt
    - append a.txt to b.txt
    - rename a.txt to lowercase
    - mkdir -m 700 x
    - create ~/x.txt
    - run git push later
    - run git push when I say so
    - run make twice
    - run a marathon
    - for each folder in src copy all the log files into it
    - ">>delete_file path=a.txt"
  status: not_understood

# Only like a wish, an opinion or a reason
- each:
    - a.txt was deleted
    - a.txt shouldn't be deleted
    - a.txt should be deleted?
    - Sam said a.txt should be deleted
    - have you added milk to todo.txt
    - I want no milk added to todo.txt
    - I don't need a.txt but don't delete it
    - take a break and add it to todo.txt
    - She said, delete a.txt
    - The note says, delete a.txt
    - I'll be ready tomorrow, so delete a.txt
    - When I say go, delete a.txt
    - I'm going out. Email Sam and delete a.txt
    - I was late so move on
    - delete a.txt, I'm kidding
    - delete a.txt, he said
    - delete the logs, the old ones
    - delete the logs, I still need app.log
    - delete the saved files
    - put a header in a.txt
    - put a.txt in b.txt
    - make sure nothing overwrites a.txt
    - create a folder called x, not too big
    - a.txt has a blank line, so delete it
    - there's a typo in a.txt, so remove it
    - the typo in a.txt is bad, so remove it
    - I'm editing a.txt, so back it up afterwards
    - a.txt needs backing up, I already did it
  status: not_understood

# Words that may matter are never passed over
- each:
    - I will delete a.txt
    - I can delete a.txt myself
    - should I delete a.txt
    - maybe we can delete a.txt
    - we can not delete a.txt
    - a.txt, b.txt delete, or not
    - a.txt, delete b.txt
    - delete a.txt and I keep b.txt
    - delete a.txt and to b.txt
    - Delete a.txt. I take that back.
    - Delete a.txt. That was a slip of the tongue.
    - I need a copy of missing.txt somewhere safe, delete a.txt
    - I'd like a.txt translated, then delete it
    - I'm going out, and then delete a.txt
    - Sam told me this, could you delete a.txt
    - a.txt and b.txt are alike, so delete it
    - add a really good title, a.txt
    - delete the log files, they are older than a week
    - clobber a.txt with b.txt
    - create a folder called x today
  status: [not_understood, needs_input]

# A loose word that may mean something else
- each:
    - make main.py run quicker
    - make main.py delete a.txt
    - start main.py
    - build main.py
    - read a.txt and scrap that
    - read a.txt, actually drop it
    - drop notes.txt in docs
    - toss notes.txt in src
    - drop whitespace at the end of a.txt
    - clean up all the python files
    - collect the text files in src
    - a.txt can go?
    - have the log files moved to docs?
    - I will need to delete a.txt
    - Sam said, bin a.txt
    - don't stash a.txt in docs
    - delete a.txt once it is backed up
    - delete a.txt or if b.txt exists delete b.txt
    - read a.txt and if I do delete b.txt
    - read app.log and if there are errors delete it
    - list docs and delete a.txt there
    - delete a.txt in a new folder called x
    - delete a.txt, wait a second
    - rename docs to manual no caps
    - create a folder called x maybe
    - read a.txt and don't append hello
    - read a.txt and append hello if Sam agrees
    - read a.txt and append hello to ghost
    - read a.txt and delete the contents
    - if app.log has no errors delete it
    - run ls then go into nowhere
    - put a.txt and b.txt together
  status: [not_understood, needs_input]

# It could be taken two ways
- each:
    - delete a.txt no wait
    - delete a.txt no wait don't
    - give a.txt a backup and then
    - get rid of old files
    - dig out the big files
    - create a folder called x no wait stop
    - delete a.txt and delete b.txt but back them up first
    - before you delete a.txt, read b.txt and copy it to docs
    - delete a.txt after lunch
    - delete a.txt but ask Sam first
    - delete the text files except ghost.txt
    - delete the second one
  status: [not_understood, needs_input]

# These may be refused. Otherwise the reading is said first.
- each:
    - delete a.txt, er, b.txt
    - delete a.txt and read b.txt no wait delete todo.txt
    - rename a.txt to c.txt I mean b.txt
    - clear the logs
  readBack: true
- each:
    - if a.txt exists read it, otherwise never create it
    - if a.txt exists read it, and either way do not back up b.txt
    - back up a.txt and
  status: not_understood
- meansOrAsks:
    run make and if that works delete a.txt, otherwise copy a.txt to docs:
      - run make, if it works delete a.txt, and if it fails copy a.txt to docs

# Something is missing
- each:
    - create a python file
    - The draft is old so delete it
    - rename a.txt to the
    - create a folder called the
    - add milk to the list and add eggs to todo.txt
  status: [not_understood, needs_input]

# The reply names the part, and says what would work.
- say: list files and then polish the silver and then read a.txt
  status: not_understood
  says: I didn't understand "polish the silver", so I did none of it.
- say: dinnae move a.txt to docs
  status: not_understood
- meansOrAsks:
    delete the text files except a.txt and b.txt: delete the text files except a.txt and also b.txt
