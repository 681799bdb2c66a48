# Words that describe what to find are never searched for as a text.

- files: &files
    draft1.txt: one
    draft2.txt: two
    notes.txt: "the timer is out of memory\nfile not found\nlogged in as Sam\n"
    old/keep.txt: kept
    src/main.py: "# TODO: connection refused\n"
    src/empty/: ""
  each:
    - find broken links in src
    - find large videos in src
    - find duplicates in src
    - find unused imports in src
    - find everything that Sam owns in src
    - look for files that anyone can write to in src
    - search src for files that nobody has opened this year
    - find the word timer in files that belong to Sam
  status: not_understood
  never: isn't in
- files: *files
  each: [find all the empty folders in the current directory, search for folders with nothing in them]
  says: "Found 1 empty folder: src/empty."
- {files: *files, say: find the biggest file in src, says: src/main.py}

- {files: *files, say: show all the folders, status: completed, says: [old, src], never: [keep.txt, main.py]}
- files: *files
  say: Take all the files whose names start with draft and move them into old
  status: completed
  changes: {draft1.txt: null, draft2.txt: null, old/draft1.txt: one, old/draft2.txt: two}

# These are texts.
- files: *files
  each:
    - find timer in notes.txt
    - search for out of memory in notes.txt
    - search for file not found in notes.txt
    - find "logged in as Sam" in notes.txt
    - search for the phrase the timer
    - which files mention timer
  status: completed
  says: notes.txt
  never: isn't
- {files: *files, each: [find TODO in src, search for connection refused in src], status: completed, says: src/main.py}
- {files: *files, say: find "all the empty folders" in src, status: completed, says: isn't in src}

- {files: {config.py: tea}, say: search for the config, never: isn't in}
