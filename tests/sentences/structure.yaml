# Where one command ends, what may overlap, conditions and loops.

# Where to cut
- plans:
    list files in src and then create a backup folder: list_directory(src); create_directory(backup)
    Could you read a.txt, um, and after that delete b.txt, please?: read_file(a.txt); delete_file(b.txt)
    make a folder called out move a.txt into out: create_directory(out); move_file(out, a.txt)
    create a folder called profit and loss: create_directory(profit and loss)
    read salt and pepper.md and a.txt: read_file(salt and pepper.md); read_file(a.txt)
    delete a.txt, b.txt and todo.txt: delete_file(a.txt); delete_file(b.txt); delete_file(todo.txt)
    make folders api web and db: create_directory(api); create_directory(web); create_directory(db)
    create x.md and y.md in docs: write_file(, docs/x.md); write_file(, docs/y.md)
    move a.txt to docs and b.txt to archive: move_file(docs, a.txt); move_file(archive, b.txt)
    write yes to x.txt write no to y.txt: write_file(yes, x.txt); write_file(no, y.txt)

# What may overlap
- plans:
    check disk space and also show network status: disk_space() + network_status()
    read a.txt and list src: read_file(a.txt) + list_directory(src)
    read a.txt and then list src: read_file(a.txt); list_directory(src)
    back up a.txt and also back up b.txt: backup_file(a.txt) + backup_file(b.txt)
    add hi to a.txt and also read a.txt: append_file(hi, a.txt); read_file(a.txt)
    go to src and also list files: change_directory(src); list_directory({context.workingDirectory})

# Conditions and loops
- plans:
    for each log file copy it to archive and delete it, then list files:
      find_files(., ["*.log"]); each {copy_file(archive, {item}); delete_file({item})}; list_directory(.)
    if x.txt exists read it else create it: path_exists(x.txt); if {read_file(x.txt)} else {write_file(, x.txt)}
    delete x.txt if it exists: path_exists(x.txt); if {delete_file(x.txt)}
    run make and if that fails read app.log: execute_command(make, .); if not {read_file(app.log)}
    if app.log contains panic move it to archive: search_text(app.log, panic); if {move_file(archive, app.log)}
    create a folder called docs if it doesn't exist, then copy a.txt into it:
      path_exists(docs); if not {create_directory(docs)}; copy_file(docs, a.txt)
    copy a.txt to docs unless it's already there: path_exists(docs/a.txt); if not {copy_file(docs, a.txt)}
    copy a.txt to docs if it exists: path_exists(a.txt); if {copy_file(docs, a.txt)}
    if a.txt is bigger than 1 MB list src: path_exists(a.txt); if {list_directory(src)}
    if a.txt exists read it and either way list src: path_exists(a.txt); if {read_file(a.txt)}; list_directory(src)
    if there are any log files delete them: find_files(., ["*.log"]); if {each {delete_file({item})}}
- means:
    create x.md if it does not exist:
      - create x.md if need be
      - if x.md exists do nothing, otherwise create it
    check whether x.md exists and if not create it: check whether we have x.md and if we don't create it
    if docs exists move a.txt there otherwise read b.txt: if docs exists move a.txt there, or if it doesn't, read b.txt
    move a.txt to docs if docs exists otherwise read b.txt:
      - move a.txt to docs if that folder exists, otherwise read b.txt
    if a.txt contains tea write yes to x.txt: if a.txt has tea in it write yes to x.txt
    if a.txt is empty delete it: if a.txt has no content delete it
    if a.txt does not contain tea delete it: if a.txt makes no mention of tea delete it
    if a.txt exists and b.txt exists list docs: if a.txt and b.txt both exist list docs
    if docs/guide.md exists list docs:
      - if guide.md is in docs list docs
      - if docs has guide.md list docs
    run ls and if that fails read a.txt: run ls and if there are any errors read a.txt
    for each folder create x.md in it:
      - in each folder create x.md
      - give every folder an x.md
    if there is no folder called x create it: if there isn't a folder called x make one
    check if there is a folder called x and if not create it:
      - see if there is a folder called x and make one if there isn't
    run make, if it fails create x.md otherwise create y.md:
      - run make, if it fails create x.md, but if it works create y.md
    run make and if it works create x.md otherwise create y.md:
      - run make and if it works create x.md if it doesn't create y.md
    if x.md is missing create it otherwise read it: if x.md is missing create it, and if it isn't, read it
    copy a.txt to docs, if that works create x.md otherwise create y.md:
      - copy a.txt to docs. If that works, create x.md. If that fails, create y.md.
    if x.json exists back it up: if we've already got x.json back it up
    for each folder in src create x.md in it: for the folders in src create x.md in each of them
    if there is no x.md create it: no x.md? create it
    for each text file add all done to it: for each text file append all done

# "That" after "it" is the command between
- plans:
    run make, if it fails run ls, and if that works delete a.txt:
      execute_command(make, .); if not {execute_command(ls, .); if {delete_file(a.txt)}}
    run make, if it fails copy a.txt to docs, and if that works delete a.txt:
      execute_command(make, .); if not {copy_file(docs, a.txt); if {delete_file(a.txt)}}

# A name that holds another command's words is still one name, though each half could be read alone
- files: {sort.py: "first\n", sort and list docs.md: "second\n", docs/guide.md: ""}
  each: [read sort and list docs, read sort and list docs and then list docs]
  says: second
  never: first
- files: &list {a.txt: "tea\n"}
  say: create a folder called site with subfolders css and js
  confirm: true
  changes: {site/css/: "", site/js/: ""}
- files: *list
  say: add to a.txt a line with oil and another line with salt
  confirm: true
  changes: {a.txt: "tea\noil\nsalt\n"}
- files: *list
  say: add tea to a.txt unless it is already in there
  confirm: true
  status: [completed, not_understood]
- files: *list
  say: if there is a b.txt, delete it, otherwise just leave things as they are
  confirm: true
  status: completed
- files: {a.ini: "alpha\n", b.ini: "omega\n"}
  say: Humour me, would you, and loop over the ini files and print each one
  says: [alpha, omega]

# What a clause leaves out is taken from the one before.
- means:
    copy a.txt to docs: move a.txt to docs, actually no, copy it
    if a.txt contains tea replace tea with milk in a.txt: if a.txt says tea, replace it with milk
    if a.txt exists copy a.txt to docs, otherwise copy b.txt to docs: if a.txt exists copy it to docs, otherwise copy b.txt there
    if there is a folder called out move a.txt to out, otherwise move a.txt to docs:
      if there is a folder called out move a.txt there, otherwise move it to docs
    copy a.txt to docs and then back up ./a.txt: copy a.txt to docs and then back it up
    find the log files: find the log files and count them

- files: {a.txt: "1\n2\n3\n", b.txt: tea, b.txt.backup: tea}
  each:
    - if a.txt has no backup yet, make one
    - if a.txt has more than two lines, back it up
    - if b.txt is backed up, back up a.txt
    - find the biggest file and back it up
  confirm: true
  changes: {a.txt.backup: "1\n2\n3\n"}

# A kind of file that only the names show is a guess.
- {files: {screenshot1.png: a, cat.png: b, old/: ""}, say: move the screenshots to old, status: needs_confirmation, says: screenshot}
