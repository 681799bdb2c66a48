# Searches by name, size and age, alone and together.
- files: &tree
    {draft-a.md: one, notes.txt: "one\ntwo\nthree", void.txt: "", Report_old.TXT: "0123456789 0123456789", spare/: "",
     src/main.py: pass, src/draft.py: "", src/lib/: ""}
  daysOld: &ages {notes.txt: 12, Report_old.TXT: 40, draft-a.md: 0.05}
  each: [find the empty files, which files have nothing in them]
  says: [2 empty files, void.txt, src/draft.py]
- {files: *tree, say: list all the empty folders, says: [spare, src/lib], never: void.txt}
- {files: *tree, say: [find the empty files and folders, "yes"], says: 4 empty items}
- {files: *tree, say: "find the empty files in this folder only", says: void.txt, never: draft.py}
- {files: *tree, say: which files have names that start with DRAFT, says: [draft-a.md, src/draft.py]}
- {files: *tree, say: find the files whose names end with old, says: "1 file: Report_old.TXT"}
- {files: *tree, say: show me the files with port in their names, says: "1 file: Report_old.TXT"}
- {files: *tree, daysOld: *ages, say: find the files older than a week and a half, says: [notes.txt, Report_old.TXT]}
- {files: *tree, daysOld: *ages, say: find the markdown files modified in the last 2 hours, says: draft-a.md}
- {files: *tree, daysOld: *ages, say: find the markdown files modified in the last 30 minutes, says: Found no}
- {files: *tree, daysOld: *ages, say: find the text files that haven't been modified in the last month, says: "1 text file: Report_old.TXT"}
- {files: *tree, say: which is the biggest file, says: "The largest: Report_old.TXT"}
- {files: *tree, daysOld: *ages, say: find the two oldest files, says: "The oldest: Report_old.TXT and notes.txt"}
- {files: *tree, say: count the empty python files in src, says: There is 1 empty python file}
- {files: *tree, say: how big is Report_old.TXT, says: is 21 bytes}
- {files: *tree, say: how many lines are in notes.txt, says: has 3 lines}
- {files: *tree, daysOld: *ages, say: when was notes.txt last changed, says: 12 days ago}
- {files: *tree, say: delete all the empty folders, confirm: true, changes: {spare/: null, src/lib/: null}}
- {files: *tree, say: get rid of the biggest files, status: needs_input, says: How many}
- {files: *tree, each: [find the files owned by root, find the files accessed in the last day], status: not_understood}
# Everything in a folder goes with it, so what is inside isn't deleted twice.
- files: {a/b/x.txt: X, keep.txt: K}
  say: find all the folders and delete them
  confirm: true
  changes: {a/b/x.txt: null}
- files: {tools/deploy.sh: "echo ship", tools/build.sh: "echo build"}
  say: find the deploy script and read it to me
  says: echo ship
- files: {a.txt: A}
  each: [make a folder called out and then move a.txt into out, move a.txt into a new folder called out]
  confirm: true
  changes: {a.txt: null, out/a.txt: A}
- files: &mentions {a.txt: "a draft\n", b.txt: "final\n", c.md: "DRAFT\n", old/: ""}
  say: move the files that mention draft to old
  confirm: true
  changes: {a.txt: null, c.md: null, old/: null, old/a.txt: "a draft\n", old/c.md: "DRAFT\n"}
- files: *mentions
  each: [delete the files that don't mention draft, delete the oldest files that mention draft]
  confirm: true
  status: [not_understood, needs_input]
- files: *mentions
  each: [change the extension of all the txt files to rst, rename every .txt file to end in .rst]
  confirm: true
  changes: {a.txt: null, b.txt: null, a.rst: "a draft\n", b.rst: "final\n"}
- files: *mentions
  say: which files still have a draft in them
  says: "in 2 files: a.txt"
- files: {new.txt: "", stale.txt: ""}
  daysOld: {stale.txt: 400}
  say: which files haven't been modified in over a year
  says: stale.txt
  never: new.txt
