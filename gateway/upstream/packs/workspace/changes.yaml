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
      - {say: "(<create>|new|touch) {new_file:path}", sets: {content: ""}}
      # It may be a correction.
      - {say: "make that {new_file:path}", sets: {content: ""}, cost: -0.1, readBack: true}
      - {say: "(<make_one>|touch [it])", implies: {path: new_file}, sets: {content: "", overwrite: false}}
      - "(<create>|new|write) {new_file:path} <saying> {text:content} [[written] (in it|inside [it])|as (its|the) (content|contents|text)]"
      - "(write|save) [<marker>] {text:content} (to|into) {file_here_or_new:path}"
      - {say: "((put|save) {bare_text:content} (in|into)|save {bare_text:content} as) {missing_file:path}", cost: 1.2}
      # Writing in a file that exists adds to it: see append_file.
      - "(write [<marker>]|(put|save) <marker>) {text:content} in {missing_file:path}"
      - say: "(write|save|append|put) {exact_file:content} (to|into|in) [the end of] {file_or_new:path}"
        refuse: &contents_or_name Its contents, or just its name? Say "the contents of" or "the text" before the name.
      - "(overwrite|replace (the contents of|everything in)) {file:path} with [<marker>] {text:content}"
      - {say: "(overwrite|replace [the contents of]) {file:path} with {exact_file:content}", refuse: *contents_or_name}
      - {say: "(empty|clear|(delete|clear) the contents of) {file:path}", sets: {content: "", overwrite: true}}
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
      - "(append|add) [<marker>] {text:content} (to|(to|at) the (end|bottom) of) {file_or_new:path}"
      - "(append|add) [a [new] line|something] to [the end of] {file_or_new:path} (saying|that says|<marker>) {text:content}"
      - "(write [<marker>]|(put|add) <marker>) {text:content} in {file:path}"
      # "Put a header in index.html" describes the text, and doesn't give it.
      - {say: "(put|add) {bare_text:content} (in|into) {file:path}", cost: 1}
      - {say: "(put|add) {exact_file:content} (in|into) {file:path}", refuse: *contents_or_name}
      - {say: "(append|add) [a [new] line|something] to [the end of] {file_or_new:path}", ask: "What should it say?", then: "saying {answer}", dictated: true}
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
      - "save {item:source} as {new_path:destination}"
      - "<copy> {item:source} (as|called|named) {any_new_path:destination}"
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
      - "((back up|backup|back-up|<backup> of) {items:source}|back {items:source} up) [<to> {folder:folder}|{adverb:folder}]"
      - {say: "((back up|backup|<backup> of) {items:source}|back {items:source} up) <in> {folder:folder}", cost: 0.3}
      - {say: "<backup> [with (that|its) (content|contents)] [(<to>|<in>) {folder:folder}|{adverb:folder}]", implies: {source: items}}
      - {say: "back up", ask: "Which file?"}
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
      - "(rename|change the name of) {item:source} (to|as) {new_name:name}"
      - {say: "rename {file:source} {new_file_name:name}", cost: 1}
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
      - "<move> {items:path} (to|in|into) the (trash|bin)"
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
      - "(restore|recover|undelete) [the] {loose_name:item} [file|folder] [from the (trash|bin)] [as {any_new_path:destination}]"
    frames: [{act: restore, takes: {item: "loose_name:item"}, may: {as: "any_new_path:destination"}}]
    asks: restore {{ arguments.item }}
    says: Restored {{ result.path }}.
