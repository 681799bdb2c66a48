# What the corpus is labelled with. A line is one utterance: its clauses are parted by " | ", each opens with
# "act:" or "link act:", and "[role words]" marks whole words. A backslash escapes a literal [, ] or |.
#
#   chat: ugh, what a mess. | backup: back up [item notes.txt] | delete: and then bin all the [type log] [files files]
#
# Without the markup, a line is exactly what was typed or heard. Joining words ("and then") open the clause that
# follows them. Courtesy and fillers ("could you", "um", "thanks", "be a dear and") stay unmarked in the clause beside them.
#
# A reason or a remark with a verb of its own is a `chat` clause, before, after or between commands, with or without punctuation.
# A command that is said in two breaths is one clause, and its thing is marked once, by name:
#
#   move: take [item a.txt] and put it in [to docs]
#   chat: I staged [topic a.txt] by mistake | git_reset: take [item it] back out
#   replace: line [at 9] of [item app.py], [old 175] becomes [text 150]
#   copy: copy [oops red.png, or rather] [item blue.png], I always muddle them, into [to art]
#   replace: change [old 80] to [oops 8000] in [item app.ini], [oops make that] [text 9000]

# How a clause stands to the others. With no link, it runs after the clause before it.
links:
  also: At the same time as the clause before ("and also", "meanwhile", "in parallel").
  first: Said after a command, but to run before it ("delete a.txt | but back it up first", "| after you copy it").
  later: Said before a command, but to run after it ("before you delete a.txt | back it up").
  if: A condition on the commands that follow it ("if", "unless", "should", "in case", "provided").
  provided: A condition on the command before it ("delete a.txt | if it exists", "| unless it is empty").
  and: A second condition that must hold too.
  or: A second condition that would do as well.
  else: The first command of the other branch ("otherwise", "if not", "or else", "failing that").
  anyway: The first command after a condition has ended ("either way", "regardless").

roles:
  item: >-
    The file or folder that is acted on: only its name ("notes.txt", "src/app.py", "notes dot txt", "budget"), with no
    "the" or "file". Or words that point back, whole ("it", "its", "them", "that file", "the file", "the copy", "the second one").
    A file that is only known by its language is that word ("the [item typescript] file").
    Mark each entry of a list by itself.
  in: >-
    The folder that holds the item or the set, or in which to create, look or run: only its name, or "there".
    Leave "here" and "the current directory" unmarked.
  to: Where it goes. A folder's name, a path, "there" or "here".
  as: A new name, for a rename, a copy or a restored file.
  up: Words that mean the parent folder, as a destination ("up a level", "the parent directory", "back out").
  root: Words that mean the top of the project ("the project root", "the top level").
  text: Dictated words, exactly, with any quotation marks. What is written, searched for, or put in as a replacement.
  old: The words that are to be replaced.
  casing: >-
    Words about the capitals of a text or a new name, whole: "with a capital R", "all lower case", "in caps". Mark them only
    when they don't directly follow it: "change [old x] to [text rome] in [item a.txt] [casing with a capital r]".
  source: A file whose contents stand for the text ("the contents of [source a.txt]").
  result: Words that stand for what the step before gave ("that", "the output", "what it says").
  line: A program line, exactly ("git status", "python build.py --fast").
  task: A project's script, by name ("tests", "build", "lint").
  service: A long-running program, by name ("dev server", "worker").
  # A set of files.
  files: The noun for a set of files ("files", "file", "documents", "ones"). Never that of a name or of a place.
  folders: The noun for a set of folders ("folders", "subdirectories"). Never the one in "the current folder".
  things: A word for files and folders alike ("everything", "items", "files/directories").
  type: A kind of file, or its extension ("python", "PDFs", "logs", ".txt", "dot jpg", "image").
  named: A whole name or a shell pattern to look for ("foo.rb", "'TEST_3'", "*.log", "report-*.csv").
  starts: What the name starts with.
  ends: What the name ends with.
  part: What the name contains.
  having: 'A text that the files have inside them: "delete the files that mention [having DRAFT]". Never in a `search`.'
  older: How long ago it last changed, at least ("a week", "30 days", "two and a half hours").
  newer: How long ago it last changed, at most ("7 days", "hour", "today", "yesterday", "week").
  aged: How long ago it last changed, exactly ("3 days").
  larger: A size that it is over ("10 MB", "50k", "a gigabyte").
  smaller: A size that it is under.
  empty: The words that say it is empty ("empty", "zero bytes", "nothing in them").
  deep: Words that say to look in subfolders too ("recursively", "tree", "and below", "anywhere").
  flat: Words that say not to, whole ("don't go into subfolders", "top level only", "directly").
  anycase: Words that say letter case doesn't matter ("case insensitive", "ignoring case").
  ignored: Words that ask for what git ignores too ("including ignored").
  except: A file or folder to leave out, by name.
  biggest: '"biggest", "largest", "most space"'
  smallest: '"smallest", "tiniest"'
  newest: '"newest", "latest", "most recently changed"'
  oldest: '"oldest"'
  number: How many ("the [number five] biggest", "the last [number 3] commits").
  over: A count that is to be passed ("more than [over ten] files").
  under: A count that is not to be reached.
  # Any clause may have these.
  not: >-
    A word that turns a condition or the next filter into its opposite: "not", "isn't", "no", "unless", "missing",
    "fails", "except" before a type. Two cancel out: "[not unless] [item a.txt] is [not missing]".
  oops: >-
    A value that the speaker takes back, up to the end of the words that correct it:
    "move [item a.txt] to [oops docs, no wait, to] [to archive]". "Not docs" in "to archive, not docs" is one too.
  cant: >-
    Words that limit or add to the command in a way that no role covers: "owned by root", "that I don't need",
    "with a nice format", "sorted by name", "twice", "on the staging server".
  topic: In a chat or a retracted clause, a name that a later "it" or "them" refers to.
  # Places in a file.
  at: >-
    A line's number, or the first of a range: only the number ("12", "twenty eight"). Mark each of a list by itself.
    Or words that point at a line, whole ("that line", "the same line", "the next line", "the one before").
  around: Words that ask for the lines near one too ("around", "context").
  until: The last line of a range, as a number.
  top: Words for a file's start ("first", "top", "beginning"). A count of lines is a `number`.
  bottom: Words for a file's end ("last", "bottom", "tail"). Leave them unmarked in an append.
  anchor: 'Words that a line has, by which it is found: "the [anchor import os] line".'
  before: The word that puts a new line above another ("before", "above").
  after: The word that puts it below ("after", "under", "below").
  symbol: >-
    The name of a function, class, method, constant or variable, typed or spoken ("parse_args", "parse args"), with no
    "the" or "function". Or words that point back at one, whole ("it", "there", "that function"). "Constructor" is one.
  owner: The class or function that holds a symbol, by name.
  remark: 'The word that says a new line is a comment: "add a [remark comment] [before above] line [at 4] saying [text fix this]".'
  functions: The noun that asks for functions or methods only, in an outline.
  classes: The noun that asks for classes or types only.
  # Programs.
  test: One test, by name ("test_login", "login works").
  failed: The words that pick out the tests that failed ("failed", "failing", "red").
  background: Words that say to leave a program running ("in the background").
  # Git.
  branch: 'A branch, by name, with no "the" or "branch". Or words that point back, whole ("it", "the previous branch").'
  base: The branch that a new one starts from, that a merge goes into, or that another is compared with.
  revision: A commit.
  fresh: The word that says a branch to switch to is to be made ("new", "-b").
  hard: Words that say to throw a commit's changes away too.
  # For other servers.
  url: A web address.
  element: 'A thing on a web page, by its words, with no "the", "button", "link" or "field".'
  key: A key of the keyboard.
  name: A person or thing that is remembered, a variable, or a nickname.
  whom: The second of two that are related.
  place: A city, country or time zone.
  origin: The place that a time is converted from.
  time: A time of day.
  table: A database table.

set: &set
  [files, folders, things, type, named, starts, ends, part, having, older, newer, aged, larger, smaller, empty, deep, flat,
   anycase, ignored, except, biggest, smallest, newest, oldest, number, in, root]

# `roles` are those that a clause may have. With `set`, it may describe a set of files too.
# A needed role may be left out ("copy a file for me"): it is then asked for.
acts:
  show: {means: "Read a file, or see what is in a folder (with no item, the current one).", roles: [item, in, root, up]}
  read_all: {means: Read the contents of each file of a set., roles: [item], set: true}
  find: {means: "List or locate the files or folders of some kind, name, age or size.", roles: [item], set: true}
  count: {means: "How many files or folders there are. As a condition: whether there are any.", set: true, roles: [item, over, under]}
  search: {means: "Look for a text inside files, or count it. As a condition: whether a file has it (\"if it [not isn't] in there already\").", roles: [text, item, in, root, type, named, files, deep, anycase]}
  size: {means: "How big a file or folder is. As a condition, with a limit.", roles: [item, in, larger, smaller]}
  age: {means: When a file last changed., roles: [item, in]}
  lines: {means: "How many lines a file has. As a condition, with a limit.", roles: [item, in, over, under]}
  backed_up: {means: "Whether a file has a backup. A question or a condition.", roles: [item, in]}
  exists: {means: "Whether a named file or folder is there. A question or a condition.", roles: [item, in, root]}
  is_empty: {means: "Whether a file or folder is empty. A question or a condition. \"Has [not anything] in it\" is its opposite.", roles: [item, in, root]}
  goto: {means: Change the working directory., roles: [to, in, up, root]}
  mkdir: {means: Make folders., roles: [item, in, root]}
  create: {means: "Make new files, empty or with a text.", roles: [item, in, root, type, text, source, result, casing]}
  write: {means: "Make a text a file's whole contents (\"write X to F\", \"overwrite\", \"save X as F\").", roles: [item, in, root, text, source, result, casing]}
  append: {means: "Add a text to the end of a file (\"add\", \"put X in F\", \"jot down\").", roles: [item, in, root, text, source, result, casing], set: true}
  clear: {means: "Empty a file, and keep it.", roles: [item, in]}
  replace: {means: "Replace one text with another: in files, on some lines or inside a symbol.", roles: [old, text, item, in, at, until, anchor, symbol, owner, casing], set: true}
  copy: {means: Copy files or folders., roles: [item, to, as, up], set: true}
  backup: {means: Make a backup., roles: [item, to, up], set: true}
  move: {means: Move files or folders., roles: [item, to, as, up], set: true}
  rename: {means: Give one file or folder a new name., roles: [item, in, root, as]}
  retype: {means: "Change the extension of files: \"turn the [type txt] [files files] into [as md]\".", roles: [item, as], set: true}
  delete: {means: Delete files or folders., roles: [item], set: true}
  restore: {means: Bring a named thing back from the trash., roles: [item, as]}
  trash: {means: List what has been deleted.}

  read_lines: {means: "Read some of a file's lines.", roles: [item, in, at, until, number, top, bottom, around, anchor, symbol, owner]}
  read_symbol: {means: "Read a function, class, method or constant: its code, arguments, docstring or value.", roles: [symbol, owner, item, in]}
  outline: {means: "The functions and classes of a file, or the methods of a class.", roles: [item, in, symbol, functions, classes]}
  definition: {means: Where a symbol is defined or set., roles: [symbol, owner, item, in]}
  references: {means: Where a symbol is called or used., roles: [symbol, owner, item, in]}
  insert: {means: "Add a line at a place other than the end of a file.", roles: [text, item, in, at, anchor, symbol, owner, before, after, top, bottom, remark, casing]}
  set_line: {means: Replace whole lines with a text., roles: [text, item, in, at, until, anchor, top, bottom, casing]}
  delete_lines: {means: "Delete lines, or a function or class.", roles: &lines [item, in, at, until, number, top, bottom, anchor, symbol, owner]}
  erase: {means: "Take some words out of a line or a file, and keep the rest of the line.", roles: [old, item, in, at, until, anchor, symbol, owner]}
  extend: {means: "Add words to the end of a line that is there, or to its [top start].", roles: [text, item, in, at, until, anchor, top, remark, casing]}
  indent: {means: Indent lines by one level., roles: *lines}
  dedent: {means: Take one level of indentation off lines., roles: *lines}
  comment: {means: Comment lines out., roles: *lines}
  uncomment: {means: Take the comment marks off lines., roles: *lines}
  assign: {means: "Give a constant, variable or setting in a file a new value: \"set [symbol timeout] to [text 30]\".", roles: [symbol, owner, text, old, item, in, at, casing]}
  rename_symbol: {means: "Rename a function, class or variable wherever it is used.", roles: [symbol, owner, as, item, in, casing]}

  run: {means: "Run a program line or a script, or all the [task tests]. As a condition: whether it passes.", roles: [line, task, in, background]}
  test: {means: "Run some of the tests: those of a file, one by name, or the failed ones. Or a condition on them.", roles: [item, in, test, failed]}
  test_results: {means: "How many tests passed or failed, and which."}
  test_failure: {means: "Why a test failed: its error, its assertion, its line.", roles: [test, number]}
  start: {means: Start a service., roles: [service]}
  stop: {means: 'Stop a service, or a program in the background. "It" is a service too.', roles: [service]}
  restart: {means: Restart a service., roles: [service]}
  output: {means: "What a service has printed, or else the last program.", roles: [service]}
  jobs: {means: "What Saychain has running in the background (\"what's running?\")."}
  running: {means: "Whether a service is up. A question or a condition.", roles: [service]}
  disk: {means: Free disk space.}
  processes: {means: The running processes.}
  network: {means: "Whether the network is up. A question or a condition."}
  alias: {means: "Give a file a nickname that starts with \"my\" or \"our\": \"call [item a.txt] [name my pad]\".", roles: [item, name]}
  variable: {means: Set a variable., roles: [name, text]}

  git_status: {means: "Git's status: which files have changed. As a condition: whether any has."}
  git_current: {means: Which branch this is.}
  git_diff: {means: "What the changes are, in all or in one file, or those against a branch, or between two.", roles: [branch, base, item, in]}
  git_staged: {means: The staged changes., roles: [item, in]}
  git_log: {means: "Recent commits: in all, of one file or on a branch.", roles: [number, item, in, branch]}
  git_show: {means: "One commit (\"[revision the last commit]\"): its changes, message, author or date.", roles: [revision]}
  git_branches: {means: List the branches.}
  git_add: {means: Stage files or everything., roles: [item, in, things]}
  git_reset: {means: Unstage files or everything., roles: [item, in, things]}
  git_commit: {means: "Commit what is staged, or some files, or [things everything].", roles: [text, item, in, things, casing]}
  git_amend: {means: "Change the last commit: its message, or add files to it.", roles: [text, item, in, things, casing]}
  git_uncommit: {means: "Take the last commit back, and keep its changes.", roles: [hard]}
  git_branch: {means: "Make a branch, and stay.", roles: [branch, base]}
  git_checkout: {means: "Switch to a branch, or to a [fresh new] one.", roles: [branch, fresh, base]}
  git_delete_branch: {means: Delete a branch., roles: [branch]}
  git_rename_branch: {means: "Give a branch, or this one, a new name.", roles: [branch, as]}
  git_merge: {means: Merge a branch., roles: [branch, base]}
  git_abort: {means: Back out of a merge that has conflicts.}
  git_stash: {means: Stash the changes., roles: [text]}
  git_stashes: {means: "What is in the stash. As a condition: whether anything is."}
  git_pop: {means: Bring the stashed changes back.}
  git_discard: {means: "Throw away the uncommitted changes to some files, or to [things all].", roles: [item, in, things]}
  git_pull: {means: Pull.}
  git_push: {means: Push., roles: [branch]}

  open_page: {means: Open an address in the browser., roles: [url]}
  page_back: {means: Go back a page.}
  page: {means: What is on the browser's page.}
  click: {means: "Click a link, a button or a box.", roles: [element]}
  fill: {means: Type a text into a field., roles: [text, element]}
  choose: {means: Choose an option from a list., roles: [text, element]}
  press: {means: Press a key., roles: [key]}
  tabs: {means: List the tabs.}
  new_tab: {means: Open a tab., roles: [url]}
  switch_tab: {means: Go to a tab., roles: [number, element]}
  close_tab: {means: Close a tab., roles: [number, element]}
  close_browser: {means: Close the browser.}
  screenshot: {means: Take a picture of the page.}
  fetch: {means: "Get a web page's text, with no browser.", roles: [url]}

  recall_all: {means: Everything in the memory server's knowledge graph.}
  recall: {means: What is remembered about a subject., roles: [text]}
  entity: {means: Open one entity of the graph., roles: [name]}
  new_entity: {means: "Add a person, organization, place or entity to the graph. Its sort is the type.", roles: [name, type]}
  remember: {means: "Remember a fact: \"remember that [name Ada] [text likes tea]\".", roles: [name, text]}
  relate: {means: "Link two entities: \"link [name Ada] to [whom Acme] as [text works at]\".", roles: [name, whom, text]}
  unrelate: {means: Remove such a link., roles: [name, whom, text]}
  forget: {means: "Forget an entity, or with a text one fact about it.", roles: [name, text]}
  time: {means: "The time now, here or in a place.", roles: [place]}
  convert_time: {means: A time of day in another place., roles: [time, origin, place]}
  tables: {means: List a database's tables.}
  columns: {means: A table's columns., roles: [table]}
  rows: {means: "A table's rows, or the first few.", roles: [table, number]}
  count_rows: {means: How many rows a table has., roles: [table]}
  sql: {means: Run an SQL statement that is given word for word., roles: [text]}
  insight: {means: Record an insight about the data., roles: [text]}

  # Only as conditions.
  worked: {means: "Whether the command before succeeded (\"if that works\", \"if it [not fails]\")."}
  so: {means: "Whether the answer to the question before was yes (\"if so\", \"if it does\", \"if it [not doesn't]\")."}
  printed: {means: Whether the output of the command before has a text., roles: [text]}

  each: {means: "The head of a loop (\"for every log file\"). The commands that follow call the element \"it\".", roles: [item], set: true}
  same:
    means: 'The command before with other values, and no verb of its own: "do the same with [item b.txt]", "and on line [at 9]", "and [symbol depth] to [text 3]".'
    roles: [item, to, at, until, symbol, text, old]
    set: true
  value: {means: "A turn that only gives a value, as an answer or a correction: \"let it be [item drafts]\", \"no, I meant [item b.txt]\".", roles: [item]}
  undo: {means: "Take back what Saychain has just done (\"undo that\", \"put it back\"). The label only finds the words. Mark nothing in it."}
  narrow: {means: "A turn that only narrows the set of the turn before (\"older than a week\", \"but not debug.log\").", set: true}
  policy: {means: "What to do on a failure (\"keep going if one fails\", \"retry twice\")."}
  chat: {means: "A remark, a reason or a greeting that asks for nothing, and doesn't limit any command.", roles: [topic]}
  retracted: {means: "A whole command that the speaker takes back, with the words that do so (\"delete a.txt, no wait,\").", roles: [topic]}
  veto: {means: "A command that is negated, put off, reported, supposed, already done, or only asked about. Mark nothing in it."}
  other: {means: "A request or a condition that none of these acts serves. Mark nothing in it."}
