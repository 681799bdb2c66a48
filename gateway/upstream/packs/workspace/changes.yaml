# Changing files and folders, and the trash.
server: workspace

tools:
  create_directory:
    risk: low
    produces: {at: path, kind: folder}
    undo: &by_receipt {tool: undo_change, arguments: {receipt: "{result.receipt}"}}
    reconcile: &by_call_id {tool: find_change, arguments: {call_id: "{callId}"}}
    yields: {thing: path}
    examples: ["create a folder called reports"]
    phrases:
      - "(<create>|new) {new_folder:path}"
      - "mkdir [-p] {any_new_path:path}"
      - {say: "<make_one>", implies: {path: new_folder}}
      - say: "mkdir [-p] (<a>|<the>|<fresh>) {loose_name:path}"
        cost: -1
        refuse: For several folders, say "create folders" and their names.
      - {say: mkdir, ask: "What should it be called?"}
      - {say: "<create> [<a>] [<fresh>] (folder|directory)", ask: "What should it be called?", then: "called {answer}"}
    frames:
      - {act: mkdir, takes: {item: "new_folder:path"}, asks: &name {item: "What should it be called?"}}
      - {act: mkdir, implies: {path: new_folder}}
    asks: create the {{ arguments.path }} folder
    asksMany: create the folders {{ calls | map(attribute='arguments.path') | listed }}
    says: >-
      {% if result.receipt %}Created the {{ result.path }} folder.{% else %}The {{ result.path }} folder is already there.{% endif %}
    saysMany: >-
      {% set made = calls | selectattr('result.receipt') | map(attribute='result.path') | list %}
      {% set old = calls | rejectattr('result.receipt') | map(attribute='result.path') | list %}
      {% if made %}Created the folder{{ 's' if made | length > 1 }} {{ made | listed }}.{% endif %}
      {% if old %}{{ old | listed }} {{ 'were' if old | length > 1 else 'was' }} already there.{% endif %}

  write_file:
    risk: low
    riskRules: [{argument: overwrite, equals: true, risk: medium}]
    changes: [path]
    produces: {at: path, kind: file}
    undo: *by_receipt
    reconcile: *by_call_id
    yields: {thing: path}
    whenExisting: {overwrite: true}
    examples: ["create a file called todo.txt", "write the text hello to todo.txt"]
    phrases:
      - {say: "(<create>|new|touch) {new_file:path} [with (nothing|no (content|contents|text)) [in it]|and leave it (empty|blank)]", sets: {content: ""}}
      - {say: "(<make_one>|touch [it])", implies: {path: new_file}, sets: {content: "", overwrite: false}}
      - "(<create>|new|write) {new_file:path} <saying> {text:content} [[written] (in it|inside [it])|as (its|the) (content|contents|text)]"
      - "<create> {new_file:path} (that|which) has [<marker>] {text:content} [written] in it"
      - "<create> {new_file:path} and [then] put [<marker>] {text:content} (in|inside|into) it"
      - "(write|save) [<marker>] {text:content} (to|into) {file_here_or_new:path}"
      - "(save|put|write|store) <marker> {text:content} (as|in|into) {missing_file:path}"
      - {say: "((put|stick|save|store|paste|dump) {bare_text:content} (in|into)|save {bare_text:content} as) {missing_file:path}", cost: 1.2}
      - "(into|to) {file_here_or_new:path} write [<marker>] {text:content}"
      # Writing in a file that exists adds to it: see append_file.
      - "(<jot> [<marker>]|put <marker>) {text:content} in {missing_file:path}"
      - "in {missing_file:path} <jot> [<marker>] {text:content}"
      - say: "(write|save|append|put|stick|store|paste|dump) {exact_file:content} (to|into|in|onto) [the end of] {file_or_new:path}"
        refuse: &contents_or_name Its contents, or just its name? Say "the contents of" or "the text" before the name.
      - "(overwrite|(overwrite|replace) ([all [of]] the [whole|entire] (contents|content|text) (of|in)|(everything|what is|whatever is) in|(the whole|all) of)) {file:path} with [<marker>|just|only] {text:content}"
      - {say: "(overwrite|replace [the (contents|content|text) (of|in)]) {file:path} (with|by) {exact_file:content}", refuse: *contents_or_name}
      - "((overwrite|rewrite) {file:path} (so [that] (it [just|only] (says|reads|contains)|all it says is)|to [just|only] (say|read))|make {file:path} ((just|only) say|say (just|only))|(set|change) the (contents|content) of {file:path} to) {text:content}"
      - {say: "(empty [out]|clear [out]|blank out|(delete|erase|clear) the (contents|content) of) {file:path}", sets: {content: "", overwrite: true}}
      - {say: "<create> [<a>] [<fresh>] [text] file", ask: "What should it be called?", then: "called {answer}"}
      - {say: "overwrite {file:path}", ask: "With what?", then: "with {answer}", dictated: true}
    frames:
      - {act: create, takes: {item: "new_file:path"}, may: {text: "text:content"}, sets: {content: ""}, asks: *name}
      - {act: create, may: {text: "text:content"}, implies: {path: new_file}, sets: {content: "", overwrite: false}}
      - {act: write, takes: {text: "exact_file:content", item: "file_or_new:path"}, refuse: *contents_or_name}
      - act: write
        takes: {item: "file_here_or_new:path", text: "text:content"}
        asks: &what {text: "What should it say?", item: "To which file?"}
      - {act: clear, takes: {item: "files:path"}, sets: {content: "", overwrite: true}, asks: &which {item: "Which file?"}}
    asks: >-
      {{ 'overwrite' if arguments.overwrite else 'create' }} {{ arguments.path }}
      {%- if arguments.content is string and arguments.content and arguments.content in said %} with the words "{{ arguments.content | excerpt(80) }}"{% endif %}
    asksMany: "{{ 'overwrite' if calls[0].arguments.overwrite else 'create' }} {{ calls | map(attribute='arguments.path') | listed }}"
    says: >-
      {% if result.replaced %}{{ 'Replaced the contents of' if arguments.content else 'Emptied' }}
      {% else %}{{ 'Wrote' if arguments.content else 'Created' }}{% endif %} {{ result.path }}.
    saysMany: >-
      {{ 'Wrote' if calls[0].arguments.content or calls[0].result.replaced else 'Created' }} {{ calls | map(attribute='result.path') | listed }}.

  append_file:
    risk: medium
    changes: [path]
    produces: {at: path, kind: file}
    undo: *by_receipt
    reconcile: *by_call_id
    yields: {thing: path}
    dictation: {given: content}
    examples: ["add the line buy milk to the end of todo.txt"]
    phrases:
      - "(append|add|tack [on]) [<marker>] {text:content} (to|onto) [the (end|bottom) of] {file_or_new:path}"
      - "(tack|stick|slap) [<marker>] {text:content} on to [the (end|bottom) of] {file_or_new:path}"
      - "<tack> [<marker>] {text:content} (<end>|<lastly> (in|to|of|<end>)) {file_or_new:path}"
      - "<tack> [<marker>] {text:content} (to|in|into|onto) {file:path} <lastly>"
      - "(append {file:path} with [<marker>]|(end|finish) {file:path} with <marker>) {text:content}"
      - "((append|add) [<line>|something|some text] to [the (end|bottom) of]|(<tack>|make|leave) (<line>|something|some text) (in|into|to|<end>)) {file_or_new:path} <says> {text:content}"
      - {say: "(append|add) <line> <says> {text:content}", implies: {path: file}, cost: 1}
      - "(<jot> [<marker>]|(put|add|stick) <marker>) {text:content} in {file:path}"
      - "((put|stick|pop|insert) <marker>|type [<marker>]) {text:content} (in|into) {file:path}"
      # "Put a header in index.html" describes the text, and doesn't give it.
      - {say: "(put|add|stick|pop|paste) {bare_text:content} (in|into) {file:path}", cost: 1}
      - {say: "(put|add|pop) {exact_file:content} (in|into) {file:path}", refuse: *contents_or_name}
      - "(add|put) {text:content} (to|on) {file:path} list"
      - "(write down|jot down|note down) {text:content} (to|into) {file_or_new:path}"
      - "in {file:path} <jot> [<marker>] {text:content}"
      - "((in|to|onto) {file_or_new:path} (append|add)|<end> {file_or_new:path} <tack>) [<marker>] {text:content}"
      - say: "((append|add) [<line>|something|some text] to [the (end|bottom) of]|(add|write|put) (<line>|something|some text) in) {file_or_new:path}"
        ask: What should it say?
        then: saying {answer}
        dictated: true
      - {say: "(append [<marker>]|add a [new] line (saying|that says)) {text:content}", ask: "To which file?", then: "to {answer}"}
    frames:
      - {act: append, takes: {text: "exact_file:content", item: "file_or_new:path"}, refuse: *contents_or_name}
      - {act: append, takes: {item: "file_or_new:path", text: "text:content"}, asks: *what}
      - {act: append, takes: {text: "text:content"}, implies: {path: file}, readBack: true}
    asks: >-
      add {{ 'the words "%s"' % (arguments.content | excerpt(80)) if arguments.content is string and arguments.content in said else 'a line' }}
      to {{ arguments.path }}
    asksMany: add a line to {{ calls | map(attribute='arguments.path') | listed }}
    says: "{{ ('Added a line to %s.' if result.replaced is undefined else 'Created %s with that line.') % result.path }}"
    saysMany: Added a line to {{ calls | map(attribute='result.path') | listed }}.

  copy_file:
    risk: low
    reads: [source]
    produces: {of: source, into: folder, at: destination}
    undo: *by_receipt
    reconcile: *by_call_id
    yields: {thing: path}
    examples: ["copy the file notes.txt to the docs folder"]
    phrases:
      - "<copy> {items:source} (<to> {folder:folder}|{adverb:folder})"
      - {say: "<copy> {items:source} <in> {folder:folder}", cost: 0.3}
      - "<copy> {item:source} <to> {new_path:destination}"
      - "cp [-r] ({items:source} {folder:folder}|{item:source} {new_path:destination})"
      - {say: "<obtain> (a|another) copy (<to>|<in>) {folder:folder}", implies: {source: items}}
      - "<obtain> (a copy|copies) of {items:source} and <move> (it|them|the copy|the copies) <destination>"
      - "(create|make) {new_file:destination} [as|from] a (copy|duplicate) of {file:source}"
      - "save {item:source} as {any_new_path:destination}"
      - "<copy> {item:source} (as|<called>) {any_new_path:destination}"
      - {say: "<copy> {items:source}", ask: "Where to?", then: "to {answer}"}
    frames:
      - {act: copy, takes: {item: "items:source", to: "folder:folder"}, asks: &where {to: "Where to?", item: "Which file?"}}
      - {act: copy, takes: {item: "item:source", to: "new_path:destination"}, asks: *where}
      - {act: copy, takes: {item: "item:source", as: "any_new_path:destination"}}
      - {act: copy, takes: {item: "items:source", up: ""}, implies: {folder: parent}}
      - {act: copy, takes: {to: "folder:folder"}, implies: {source: items}}
      - {act: copy, takes: {as: "any_new_path:destination"}, implies: {source: item}}
    asks: copy {{ arguments.source }} to {{ (arguments.folder or arguments.destination) | place }}
    asksMany: copy {{ calls | length | counted(noun) }} to {{ calls[0].arguments.folder | place }}
    says: >-
      {% if result.receipt %}Copied {{ result.source }} to {{ (arguments.folder or result.path) | place }}.
      {% else %}{{ result.source }} is already there.{% endif %}
    saysMany: >-
      Copied {{ calls | selectattr('result.receipt') | list | length | counted(noun) }}
      to {{ calls[0].arguments.folder | place }}.

  backup_file:
    risk: low
    reads: [source]
    produces: {of: source, into: folder, suffix: .backup}
    undo: *by_receipt
    reconcile: *by_call_id
    yields: {thing: path}
    keepsFocus: true
    examples: ["back up the file notes.txt"]
    phrases:
      - "((back up|backup|back-up|<backup> (of|for|on)) {items:source}|back {items:source} up|give {items:source} a backup) [<to> {folder:folder}|{adverb:folder}]"
      - {say: "((back up|backup|<backup> (of|for)) {items:source}|back {items:source} up) <in> {folder:folder}", cost: 0.3}
      - say: "<backup> [with (that|its|the same) (content|contents)] [(<to>|<in>) {folder:folder}|{adverb:folder}]"
        implies: {source: items}
      - {say: "(back up|<backup> of)", ask: "Which file?"}
    frames:
      - {act: backup, takes: {item: "items:source"}, may: {to: "folder:folder"}, asks: *which}
      - {act: backup, takes: {item: "items:source", up: ""}, implies: {folder: parent}}
      - {act: backup, may: {to: "folder:folder"}, implies: {source: items}}
    asks: back up {{ arguments.source }}
    asksMany: back up {{ calls | length | counted(noun) }}
    says: >-
      Backed up {{ result.source }} as {{ result.path | name }}{{ ' in ' ~ arguments.folder | place if arguments.folder }}.
    saysMany: >-
      Backed up {{ calls | length | counted(noun) }}
      {{- ' in ' ~ calls[0].arguments.folder | place if calls[0].arguments.folder }}.

  move_file:
    risk: medium
    removes: [source]
    produces: {of: source, into: folder, at: destination}
    undo: *by_receipt
    reconcile: *by_call_id
    yields: {thing: path}
    examples: ["move the file notes.txt to the docs folder"]
    phrases:
      - "<move> {items:source} <destination>"
      - "(gather [up]|collect) {items:source} <to> {folder:folder}"
      - {say: "(move|mv|rename) {item:source} <to> {new_path:destination}", cost: 0.2}
      - "mv ({items:source} {folder:folder}|{item:source} {new_path:destination})"
      - {say: "move {items:source} up [(one|a) (level|folder|directory)]", implies: {folder: parent}}
      - {say: "(move|mv) {items:source}", ask: "Where to?", then: "to {answer}"}
    frames:
      - {act: move, takes: {item: "items:source", to: "folder:folder"}, asks: *where}
      - {act: move, takes: {item: "item:source", to: "new_path:destination"}, asks: *where}
      - {act: move, takes: {item: "item:source", as: "any_new_path:destination"}}
      - {act: move, takes: {item: "items:source", up: ""}, implies: {folder: parent}}
      - {act: move, takes: {to: "folder:folder"}, implies: {source: items}, readBack: true}
    asks: move {{ arguments.source }} to {{ (arguments.folder or arguments.destination) | place }}
    asksMany: move {{ calls | length | counted(noun) }} to {{ calls[0].arguments.folder | place }}
    says: >-
      {% if result.receipt %}Moved {{ result.source }} to {{ (arguments.folder or result.path) | place }}.
      {% else %}{{ result.source }} is already there.{% endif %}
    saysMany: >-
      Moved {{ calls | selectattr('result.receipt') | list | length | counted(noun) }}
      to {{ calls[0].arguments.folder | place }}.

  rename_file:
    risk: medium
    removes: [source]
    produces: {of: source, named: name, extension: extension}
    undo: *by_receipt
    reconcile: *by_call_id
    yields: {thing: path}
    examples: ["rename the file notes.txt to ideas.txt"]
    phrases:
      - "(rename [[the] (file|folder) from|from]|retitle|relabel|(change|switch|update) the (name|filename|file name) (of|on|from)) {item:source} ([over] to [be|just|simply|the name]|as|into|so [that] it is (called|named)|[and] (call|name) it) {new_name:name}"
      - "give {item:source} (the [new] name {new_name:name}|a new name {new_file_name:name})"
      - {say: "(rename {file:source}|call {exact_file:source}) {new_file_name:name}", cost: 1}
      - {say: "change its name to {new_name:name}", implies: {source: item}}
      - {say: "rename {item:source}", ask: "What should it be called?", then: "to {answer}"}
    frames:
      - {act: rename, takes: {item: "item:source", as: "new_name:name"}, asks: {item: "Which file?", as: "What should it be called?"}}
      - {act: rename, takes: {as: "new_name:name"}, implies: {source: item}, readBack: true}
      - {act: retype, takes: {item: "files:source", as: "extension:extension"}, asks: {item: "Which file?", as: "To which extension?"}}
    asks: >-
      rename {{ arguments.source }} to {{ arguments.name or 'end in ' ~ arguments.extension }}
    asksMany: >-
      rename {{ calls | length | counted(noun) }} to
      {{ 'end in ' ~ calls[0].arguments.extension if calls[0].arguments.extension else calls | map(attribute='arguments.name') | listed }}
    says: Renamed {{ result.source }} to {{ result.path | name }}.
    saysMany: Renamed {{ calls | length | counted(noun) }}, to {{ calls | map(attribute='result.path') | map('name') | listed }}.

  delete_file:
    risk: high
    destructive: true
    removes: [path]
    undo: *by_receipt
    reconcile: *by_call_id
    examples: ["delete the file notes.txt", "delete all the log files older than a week"]
    phrases:
      - "<delete> {items:path}"
      - "((throw|toss|chuck) {items:path} (away|out)|(blow|clear) {items:path} away|(<move>|send) {items:path} (to|in|into) the (trash|bin|recycle bin))"
      - {say: "delete", ask: "What should I delete?"}
    frames:
      - {act: delete, takes: {item: "items:path"}, asks: {item: "What should I delete?"}}
      - {act: delete, implies: {path: items}}
      - {act: clear, inside: true, takes: {item: "items:path"}}
    asks: "delete {{ 'the %s folder' % arguments.path if kind == 'folder' else arguments.path }}"
    asksMany: >-
      delete {{ calls | length | counted(noun) }} ({{ calls | map(attribute='arguments.path') | listed }})
    says: "Deleted {{ 'the %s folder' % result.path if result.kind == 'folder' else result.path }}."
    saysMany: >-
      Deleted {{ calls | length | counted(noun) if group else calls | map(attribute='result.path') | listed }}.

  list_trash:
    risk: low
    readOnly: true
    examples: ["show the trash"]
    phrases:
      - {say: "((<show>|open|check|[<show>] what is in) the (trash|bin)|what (did|have) i (delete|deleted))", cost: 0.3}
    frames: [{act: trash}]
    asks: list the trash
    says: >-
      {% set paths = result['items'] | map(attribute='path') | unique | list %}
      {%- if result.count %}The trash holds {{ result.count | counted('item') }}
      {%- if paths | length == result.count %}: {{ paths | listed }}.
      {%- else %}, including {{ paths[:3] | listed }}.{% endif %}{% elif result.elsewhere %}The trash has nothing from this folder.
      {% else %}The trash is empty.{% endif %}
      {% if result.elsewhere and not result.count %}It keeps {{ result.elsewhere | length | counted('item') }}
      from {{ result.elsewhere | map(attribute='workspace') | unique | listed }}, which is no longer there, in {{ result.folder }}.{% endif %}

  restore_file:
    risk: low
    produces: {at: destination}
    yields: {thing: path}
    undo: *by_receipt
    reconcile: *by_call_id
    examples: ["restore debug.log from the trash"]
    phrases:
      - "(restore|recover|undelete|bring back) [the] {loose_name:item} [file|folder] [from the (trash|bin)] [as {any_new_path:destination}]"
      - "(get|take|bring) [the] {loose_name:item} [file|folder] (back from|out of) the (trash|bin)"
    frames: [{act: restore, takes: {item: "loose_name:item"}, may: {as: "any_new_path:destination"}}]
    asks: restore {{ arguments.item }}
    says: Restored {{ result.path }}.
