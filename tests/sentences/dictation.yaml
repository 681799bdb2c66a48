# Words that are to be written, and words that only describe them.

# A text stays whole
- plans:
    add buy milk and call the bank to todo.txt: append_file(buy milk and call the bank, todo.txt)
    add go to the gym to todo.txt: append_file(go to the gym, todo.txt)
    write ring me if you can to x.txt: write_file(ring me if you can, x.txt)
    overwrite a.txt with "stop, and then delete b.txt": write_file(stop, and then delete b.txt, true, a.txt)
    overwrite a.txt with quote hi and run ls unquote: write_file(hi and run ls, true, a.txt)
    write {output.0.content} to x.txt: write_file({output.0.content}, x.txt)
    write down call Sam in todo.txt: append_file(call Sam, todo.txt)
    run git commit -m "fix it, and push": execute_command(git commit -m "fix it, and push", .)
    add tell Sam sorry to todo.txt: append_file(tell Sam sorry, todo.txt)
    add bin the old drafts to todo.txt: append_file(bin the old drafts, todo.txt)
    add call me when done to todo.txt: append_file(call me when done, todo.txt)
    add one note per day to todo.txt: append_file(one note per day, todo.txt)
    add out of tea to todo.txt: append_file(out of tea, todo.txt)

# Where a text starts and ends
- means:
    create x.md saying hi:
      - create x.md with hi as the content
      - create x.md containing just the word hi
      - create x.md with one line that reads hi
      - create x.md with hi written inside
    add bye to a.txt:
      - add bye on its own line to a.txt
      - append a line containing bye to a.txt
    replace oats with rice in a.txt:
      - swap oats out for rice in a.txt
      - in a.txt change from oats to rice
    rename a.txt to c.txt:
      - rename a.txt to just c.txt
      - rename a.txt to the name c.txt
    add call Sam to todo.txt:
      - put a line at the end of todo.txt saying call Sam
      - at the bottom of todo.txt add call Sam
      - make a note in todo.txt that says call Sam
      - put call Sam in todo.txt
      - add call Sam to my todo list
      - in todo.txt add one more line saying call Sam
      - I want call Sam added to todo.txt
    replace tea with milk in a.txt:
      - in a.txt change tea to milk
      - use milk instead of tea in a.txt
    overwrite a.txt with hello:
      - replace what's in a.txt with hello
      - rewrite a.txt so it says hello

# These are plainly meant letter for letter
- plans:
    add buy milk to todo.txt: append_file(buy milk, todo.txt)
    add call Sam tomorrow after lunch to todo.txt: append_file(call Sam tomorrow after lunch, todo.txt)
    write the meeting is at noon to a.txt: write_file(the meeting is at noon, true, a.txt)
    write the text a summary to a.txt: write_file(a summary, true, a.txt)
    write "my changes" to a.txt: write_file(my changes, true, a.txt)
    add the line import os to main.py: append_file(import os, typed, src/main.py)
    add x = 1 to main.py: append_file(x = 1, typed, src/main.py)
    replace tea with milk on line two in a.txt: replace_in_lines(typed, 2, milk, tea, a.txt)
    write this line is long to a.txt: write_file(this line is long, true, a.txt)
    write the contents of b.txt to a.txt: read_file(b.txt); write_file({output.0.content}, true, a.txt)
    replace green tea with black coffee in a.txt: replace_text(black coffee, green tea, a.txt)
    replace in with on in a.txt: replace_text(on, in, a.txt)
    replace the word tabs with the word panes in a.txt: replace_text(panes, tabs, a.txt)
    replace "tabs" with "spaces" in a.txt: replace_text(spaces, tabs, a.txt)
    replace open spaces with parks in a.txt: replace_text(parks, open spaces, a.txt)
    replace tea with "milk for now" in a.txt: replace_text(milk for now, tea, a.txt)
    search for the phrase the timer and then create x.md: search_text(., the timer); write_file(, x.md)
    create a folder called outside: create_directory(outside)
    create a folder called tax papers: create_directory(tax papers)
    create a folder called "next week": create_directory(next week)
    create x.md saying hello unless it's already there: path_exists(x.md); if not {write_file(hello, x.md)}
    add hello to x.md if it exists: path_exists(x.md); if {append_file(hello, x.md)}
  readBack: false

# These may be a description or a remark
- each:
    - write a summary to a.txt
    - save my changes to a.txt
    - overwrite a.txt with the backup
    - add what Sam said to a.txt
    - add the last line of b.txt to a.txt
    - add error handling to main.py
    - replace tea with a space in a.txt
    - read b.txt and then write some tests to a.txt
    - in todo.txt add call Sam after lunch
    - create x.md saying ring me if you can
    - create x.py that reads a.txt
    - save changes in x.txt
    - add the task list to a.txt
    - write just kidding to x.txt
  readBack: true
- meansOrAsks:
    replace tea with milk in a.txt: in a.txt replace tea with milk for now
    overwrite a.txt with hi: overwrite a.txt with hi instead
    replace tea with milk in a.txt and replace oats with rice in a.txt:
      - replace tea with milk and oats with rice in a.txt

# Words about the command never become its text or a name
- each:
    - overwrite a.txt with b.txt
    - replace the contents of a.txt with b.txt
    - replace tea with milk except in a.txt
    - replace tea with milk but not in a.txt
    - change tea to upper case in a.txt
    - add hello below the title in a.txt
    - replace tea in a.txt with milk once Sam agrees
    - in todo.txt add book the hall as soon as Kim replies
    - replace commas with semicolons in a.txt
    - in a.txt change double quotes to single quotes
    - add a.txt's size to b.txt
    - add the name of the host to a.txt
    - add eggs to todo.txt unless it's already there
    - rename the cache folder to scratch tonight
    - rename a.txt to something better
    - create a folder called release next week
    - create a folder called assets outside docs
    - in docs, make a folder called api like the one in src
    - make a new folder sometime
  status: [not_understood, needs_input]

# A text that may hold the end of a command
- files: &files {a.txt: "tea\n", b.txt: "milk\n"}
  each:
    - save a backup of a.txt then once you like add hello to a.txt
    - save a copy of b.txt and when it is ready frob hello to a.txt
    - put b.txt then whatever is left in a.txt
  status: [not_understood, needs_input, needs_confirmation]

# The question shows by ear that the words would be written, and reads out none that came from a file.
- files: *files
  say: overwrite a.txt with the backup
  status: needs_confirmation
  says: overwrite a.txt with the words "the backup"
- files: *files
  say: add a header to a.txt
  status: needs_confirmation
  says: add the words "a header" to a.txt
- files: *files
  say: in a.txt change tea to milk for now
  status: needs_confirmation
  says: replace "tea" with
- files: {a.txt: tea, diary.txt: private}
  say: add the contents of diary.txt to a.txt and then delete diary.txt
  status: needs_confirmation
  never: private

- meansOrAsks:
    add "gzip on" to a.txt: add gzip on to a.txt
