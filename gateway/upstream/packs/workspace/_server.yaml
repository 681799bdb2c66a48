# The built-in workspace server: how its tools are said, how risky they are, how to undo them, and how to tell their results.
# The files of this folder are read as one pack. This one has what they share.
server: workspace
names: list_names
versions: path_versions
measure: measure_paths
prune: prune_trash
# Only phrases match names to what exists.
routed: false
secondOpinion: true
# In symbolic text, another server's tool of one of these names must be told from ours. Any other name is left to it.
claims:
  [list_directory, read_file, path_exists, change_directory, find_files, count_files, search_text, create_directory,
   write_file, append_file, replace_text, copy_file, backup_file, move_file, rename_file, delete_file, execute_command,
   start_service, restart_service, stop_service, service_output, list_trash, restore_file, disk_space, list_processes,
   network_status]

# Words for Whisper to expect.
vocabulary: [list files in a folder and then create, read, rename, append to, copy, back up, run, undo, delete]

# Phrases are for the plain ways to say a thing. Any other wording is the tagger's, through `frames`.
rules:
  show: "(show [me]|list|display|give me|tell me)"
  read: "(read [me]|show [me]|display|print|open|cat|view)"
  create: "(create|make|add)"
  make_one: "((create|make) one|recreate it)"
  delete: "(delete|remove|erase|trash|get rid of|rm [-r|-f|-rf|-fr]|rmdir)"
  move: "(move|put|mv)"
  copy: "(copy|duplicate|cp|(make|create|put|save) a copy of)"
  backup: "((make|create|take|put|save) [a] (backup|back up|back-up|backups))"
  find: "(find|locate|look for|search for)"
  to: "([over|back|up] (to|into|in to))"
  in: "(in|inside|inside of|within|under)"
  destination: "((<to>|in|inside [of]) {folder:folder}|{adverb:folder})"
  marker: "((the|a) [new] (line|text|word|words|phrase|string) [saying|that says])"
  each: "[<marker>|(every|each|all [the]) [(occurrence[s]|instance[s]) of [<marker>]]]"
  searched: "({item:path}|[<all>] (<typed>|files)|(the|my|this) (project|workspace|codebase|repo|code))"
  over: "((<in>|across) <searched> [{scope}]|{scope}|anywhere)"
  saying: "(saying|(containing|with) [<marker>|the (content|contents)]|that (says|contains))"
  all: "(all [of] [the|my|our|these|those]|each of (the|my)|the|my|our|any)"
  every: "(every|each)"
  is: "[that|which] (is|are|was|were)"
  changed: "[<is>] (changed|modified|edited|touched|updated)"
  typed: "({file_type:patterns} (files|scripts|documents)|{plural_type:patterns}|{glob:patterns} [files])"
  named: >-
    ((named|called|matching) {pattern:patterns}|with {pattern:patterns} in (the|their) name[s]|
    (ending|that end) (in|with) {file_type:patterns}|(starting|that start) with {prefix:patterns})
  filter: >-
    ([<is>] older than {duration:older_than_days}|[<is>] newer than {duration:newer_than_days}|
    <changed> (in|within) the (last|past) {duration:newer_than_days}|from the (last|past) {duration:newer_than_days}|
    [<is>] ((larger|bigger) than|over) {size:larger_than}|[<is>] (smaller than|under) {size:smaller_than}|
    {scope}|[<is>] (<in>|from|out of|of) {folders:path}|[<is>] {adverb:path})
  filters: "[<filter> [[and] <filter> [[and] <filter>]]] [<exception>]"
  exception: >-
    (<except>|but [keep|leave]) ({paths:except_paths}|[the|any] ({file_type:except_patterns} (files|ones)|{plural_type:except_patterns})|
    [the] (ones|those|files) <in> {paths:except_paths}|{today})
  # Sets that are described by name reach into subfolders. "The files in src" doesn't.
  described: >-
    ([<all>] (<typed>|{plural} <named>)|<every> {file_type:patterns} [file|script]|any {file_type:patterns} [file]|
    (<every>|any) {singular} <named>|{anything} <named>|([<all>] {plural}|<every> {singular}) <in> {folders:path} <named>) <filters>
  plain: "([<all>] {plural}|<every> {singular}|{everything}) <filters>"
  inner: "{contents} of {folders:path} [<exception>]"

lists:
  plural: {"files": {kind: file}, "(folders|directories|subfolders|subdirectories)": {kind: folder}}
  singular: {"file": {kind: file}, "(folder|directory|dir|subfolder|subdirectory|subdir)": {kind: folder}}
  everything: {"everything": {kind: any}}
  contents: {"[all] the contents": {kind: any}}
  anything: {"(everything|anything)": {kind: file}}
  today: {"(today's [(one|ones|file|files)]|[the] (one|ones|those) from today)": {except_today: true}}
  scope:
    "(including|even|with) [the] ignored (ones|files)": {include_ignored: true}
    "(recursively|everywhere|including [in|the] subfolders|and [its] subfolders)": {recursive: true}

tools:
  disk_space:
    risk: low
    readOnly: true
    reads: []
    examples: ["check disk space"]
    phrases:
      - "(check|<show>|what is) [the|my] [free] (disk|disc) (space|usage)"
      - "how much [free] [disk|disc] space (is [there]|do (i|we) have) [left|free]"
    frames: [{act: disk}]
    asks: check the disk
    says: "{{ result.free | size }} free, of {{ result.total | size }}."

  list_processes:
    risk: low
    readOnly: true
    reads: []
    examples: ["list running processes"]
    phrases:
      - "((<show>|check) [<all>] [running] processes|(what|which) processes are running)"
    frames: [{act: processes}]
    asks: list the processes
    says: >-
      {{ result.count | counted('process') | capitalize }} running.
      The largest: {{ result.processes[:3] | map(attribute='name') | unique | listed }}.

  network_status:
    risk: low
    readOnly: true
    reads: []
    examples: ["check the network"]
    phrases:
      - "(check|<show>|what is) [the|my] (network [status|connection]|internet connection)"
      - {say: "((am i|are we) (online|connected)|is the network up)", test: &connected {field: connected}}
    conditions: [{say: "((i am|we are) (online|connected)|the network is up)", test: *connected}]
    frames: [{act: network, test: *connected}]
    asks: check the network
    says: >-
      {% if result.connected %}The network is up, on {{ result.interfaces | map(attribute='name') | listed }}.
      {% else %}No network is connected.{% endif %}

  # Saychain calls these itself.
  undo_change: {risk: medium, internal: true}
  prune_trash: {risk: high, destructive: true, internal: true}
  find_change: &own_read {risk: low, readOnly: true, internal: true}
  list_names: *own_read
  list_words: *own_read
  path_versions: *own_read
  find_secrets: *own_read
  mark_secrets: {risk: medium, internal: true}
  measure_paths: *own_read
  preview_replacement: *own_read
