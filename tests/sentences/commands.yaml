# One command, in everyday words.

# Looking
- means:
    list docs:
      - take a peek into docs
      - what does docs hold
      - can I get a quick overview of docs
    read a.txt:
      - what did I put in a.txt
      - what does it say in a.txt
      - output a.txt
    count the files in src:
      - get me a tally of the files in src
      - give me a count of the files in src
    search for tea:
      - where do we use tea
      - where does tea crop up
      - comb through the files for tea
      - which files have tea in them
      - look for the word tea in all the files
      - do any of the files mention tea
      - tell me which file contains the word tea
      - search the whole project for tea
      - search for tea across every file
      - where do I mention tea
      - where does the word tea appear
      - find all mentions of tea
      - Look through the files for tea, would you?
    find guide.md:
      - where did guide.md end up
      - which folder holds guide.md
    find the pdf files in docs: find every pdf in docs
    go to src then go up: hop into src and then back out to the parent folder

# Changing
- means:
    move a.txt to docs:
      - stash a.txt in docs
      - into docs move a.txt
      - drag a.txt over to docs
      - send a.txt over to docs
    move docs/guide.md to src:
      - take guide.md out of docs and put it in src
      - from docs move guide.md to src
    copy a.txt to docs:
      - make a copy of a.txt and put it in docs
      - drop a copy of a.txt in docs
      - copy a.txt to docs but keep the original
    copy a.txt to docs then move b.txt to docs: copy a.txt to docs then move b.txt over there as well
    create a folder called documents:
      - make a documents directory
      - start a folder called documents
    create a folder called x and create a folder called y: create a folder called x and one named y
    create a folder called x and then move a.txt there: move a.txt into a new folder called x
    create x.md:
      - create x.md with nothing in it
      - create x.md with no content
    add hi to a.txt:
      - add hi to a.txt on a new line
      - append a.txt with hi
    add "lights on" to a.txt: add lights on to the bottom of a.txt
    replace tea with milk in a.txt:
      - substitute milk for tea throughout a.txt
      - find tea in a.txt and swap it for milk
    run ls:
      - run ls for me please
      - run ls right now
      - in the terminal run ls
    create a folder called x in docs:
      - add a separate folder called x to docs
      - add a subfolder x to docs
    copy a.txt to docs/c.txt: copy a.txt into docs and name the copy c.txt
    move everything in docs to archive: move the contents of docs to archive
    move docs/guide.md to the workspace: move guide.md up a level
    create docs/x.md:
      - in docs create a file called x.md
      - Inside docs, could you make a Markdown file called x?
      - could I have an empty x.md in docs
    create docs/x.md and then list docs: in docs create x.md and then list the files
    go to src then create ../docs/x.md: go to src then in docs create x.md
    create x.md and add hello to it: create x.md and write hello in it
    delete a.txt and b.txt: get rid of both a.txt and b.txt
    delete cache and then create a folder called cache: delete the cache folder and then recreate it
    add "So Long" to a.txt: add a line to a.txt saying "So Long" for me
    run ls and then create a folder called x: run ls followed by creating a folder called x
    delete a.txt: axe a.txt
    delete the log files: clear out the log files
    copy a.txt to docs and copy a.txt to archive: copy a.txt to docs and archive
    read a.txt and replace tea with milk in a.txt: read a.txt and replace tea with milk
    add Kim to a.txt: add the name Kim to a.txt
    delete everything in docs: empty the docs folder
    create folders x and y: create folders x and y together

# Shell words
- means:
    move a.txt to c.txt: mv a.txt c.txt
    move a.txt and b.txt to docs: mv a.txt b.txt docs
    copy docs to archive: cp -r docs archive
    delete cache: rm -rf cache
    create a folder called x/y: mkdir -p x/y
    create a folder called x and then go to x: mkdir x && cd x
    write hello to x.txt: echo hello into x.txt
    create folders x y and z: mkdir x y z
- {files: {a.js: "", a.j: "", src/b.js: "", old/: ""}, say: mv *.js old, status: completed,
   changes: {a.js: null, old/: null, old/a.js: ""}}

# Sets
- plans:
    delete all .log files: find_files(., ["*.log"]); each {delete_file({item})}
    delete the logs older than two weeks: find_files(14.0, ., ["*.log"]); each {delete_file({item})}
    find files larger than 5 MB: find_files(5000000, .)
    delete the text files in src and docs:
      find_files(src, ["*.txt"]); find_files(docs, ["*.txt"]); each {delete_file({item})}; each {delete_file({item})}

# Exceptions
- plans:
    find the text files except a.txt and b.txt: find_files(["a.txt", "b.txt"], ., ["*.txt"])
    delete everything but src and docs: find_files(["src", "docs"], any, ., false); each {delete_file({item})}
    move the text files to docs except a.txt: find_files(["a.txt"], ., ["*.txt"]); each {move_file(docs, {item})}
- files: &logs {new.log: "", stale.log: "", src/old.log: "", src/main.py: ""}
  daysOld: {stale.log: 2, src/old.log: 2}
  say: [delete all the log files except today's, confirm]
  status: completed
  changes: {stale.log: null, src/old.log: null}
- files: *logs
  each:
    - [delete all the log files except the ones in src, confirm]
    - [delete everything except main.py, confirm]
    - [delete everything except the Python files, confirm]
  status: completed
  changes: {new.log: null, stale.log: null}
- meansOrAsks:
    write the contents of a.txt to x.txt: write a.txt's contents to x.txt
