# Looking at files and folders.
server: workspace

tools:
  list_directory:
    risk: low
    readOnly: true
    reads: [path]
    here: [path]
    yields: {things: paths, kind: any}
    keepsFocus: true
    examples: ["list the files in src"]
    phrases:
      - "<show> [<all>] (files [and folders]|contents|everything) [(<in>|of) {folders:path}|{adverb:path}]"
      - "(<show>|ls) [the contents of] {folders:path}"
      - "[show me|tell me] what (is|files are) (<in> {folders:path}|{adverb:path})"
      - "(ls|list [the] (directory|folder))"
      - {say: "<show> its (files|contents)", implies: {path: folder}}
    frames:
      - {act: show, takes: {item: "folders:path"}}
      - {act: show, may: {in: "folders:path"}}
      - {act: show, takes: {up: ""}, implies: {path: parent}}
    asks: list {{ arguments.path | place }}
    says: >-
      {% if not result.count %}{{ (result.path | place | capitalize) if result.path == '.' else result.path }} is empty.
      {% else %}Listed
      {{ [result.files | length | counted('file') if result.files, result.folders | length | counted('folder') if result.folders] | select | listed }}
      in {{ result.path | place }}{{ ': ' ~ (result.folders + result.files) | listed if result.count <= 5 }}.{% endif %}

  read_file:
    risk: low
    readOnly: true
    reads: [path]
    reveals: [path]
    yields: {content: content}
    examples: ["read the file notes.txt"]
    phrases:
      - "<read> [the contents of] {files:path} [out|back|to me|back to me]"
      - "[show me|tell me] what (is in {file:path}|[does] {file:path} say[s])"
      - {say: "<read> (its|the) (contents|content)", implies: {path: file}}
      - {say: "read [a file]", ask: "Which file?"}
    texts:
      - "([the] (contents|content|text) (of|from|in)|(what is|whatever is|everything) in) {file:path}"
      - "what {file:path} (says|contains)"
      - {say: "its (contents|content|text)", implies: {path: file}}
      - {say: "(that [out]|(that|this|the|the same) (contents|content|text)|what you [just] read|what it said|whatever it says)", implies: {path: just_read}}
    frames:
      - {act: show, takes: {item: "files:path"}}
      - {act: read_symbol, takes: {symbol: "file:path"}}
      - {act: read_all, takes: {item: "files:path"}, asks: &which {item: "Which file?"}}
      - {act: read_all, use: text, takes: {item: "file:path"}}
    asks: read {{ arguments.path }}
    says: >-
      {% if result.content.strip() %}{{ result.path }} says: {{ result.content | excerpt | sentence }}
      {% else %}{{ result.path }} is empty.{% endif %}

  path_exists:
    risk: low
    readOnly: true
    reads: [path]
    phrases:
      - {say: "(does {maybe:path} exist|is there {maybe:path}|is {maybe:path} (there|here))", test: &exists {field: exists}, cost: 0.2}
      - {say: "is {item:path} empty", test: &empty {field: empty}}
    conditions:
      - {say: "({maybe:path} [already|still] (exists|is [already|still] (there|here))|(there is|(i|we) have) [already] {maybe:path})", test: *exists}
      - {say: "there is [already] one", implies: {path: maybe}, test: *exists, cost: -0.1}
      - {say: "there is (not one|none)", implies: {path: maybe}, test: &absent {field: exists, negate: true}, cost: -0.1}
      - {say: "({maybe:path} (does not [already] exist|is not [already] (there|here)|is missing)|there is (no|not) {maybe:path}) [yet]", test: *absent}
      - {say: "{item:path} is empty", test: *empty}
      - {say: "{item:path} is not empty", test: {field: empty, negate: true}}
      - {say: "{file:path} is ((larger|bigger) than|over) {size:limit}", test: {field: size, operator: ">", slot: limit}}
      - {say: "{file:path} is (smaller than|under) {size:limit}", test: {field: size, operator: "<", slot: limit}}
    frames:
      - {act: exists, takes: {item: "maybe:path"}, test: *exists}
      - {act: exists, use: condition, implies: {path: maybe}, test: *exists}
      - {act: backed_up, takes: {item: "item:path"}, <<: &backup {builds: {path: "{{ slots.path }}.backup"}, test: *exists}}
      - {act: backed_up, use: condition, implies: {path: item}, <<: *backup}
      - {act: is_empty, takes: {item: "item:path"}, test: *empty}
      - {act: is_empty, use: condition, implies: {path: item}, test: *empty}
      - {act: size, takes: {item: "file:path", larger: "size:limit"}, test: {field: size, operator: ">", slot: limit}}
      - {act: size, takes: {item: "file:path", smaller: "size:limit"}, test: {field: size, operator: "<", slot: limit}}
    asks: check for {{ arguments.path }}
    says: >-
      {% if not result.exists %}{{ result.path }} doesn't exist.
      {% elif result.empty is undefined %}{{ result.path }} is a link that leads to nothing in the workspace.
      {% else %}{{ result.path }} exists, and {{ "is" if result.empty else "isn't" }} empty.{% endif %}

  change_directory:
    risk: low
    readOnly: true
    reads: [path]
    assigns: {workingDirectory: "{arguments.path}"}
    examples: ["go to src"]
    phrases:
      - "((go|switch|navigate|change [directory]) <to>|go (in|inside)|cd [to|into]|enter|open) {folder:path}"
      - {say: "move (to|into) {folder:path}", cost: 0.3}
      - "(go|cd) {adverb:path}"
      - {say: "(go|move|cd) [back] up [(one|a) (level|folder|directory)]", implies: {path: parent}}
    frames:
      - {act: goto, takes: {to: "folder:path"}, asks: {to: "Where to?", item: "Which file?"}}
      - {act: goto, takes: {up: ""}, implies: {path: parent}}
    asks: go to {{ arguments.path | place }}
    says: Now in {{ result.path | place }}.

  find_files:
    risk: low
    readOnly: true
    reads: [path]
    here: [path]
    yields: {things: paths, kindFrom: kind, limitedBy: limit, namedBy: [patterns, names]}
    examples: ["find all the log files older than a week"]
    phrases:
      - "(<find>|<show>|(are|is) there) <described>"
      - {say: "<find> <plain>", cost: 0.4}
      # Cheaper than listing or reading each of them.
      - {say: "<show> <plain>", cost: 0.2, sets: {recursive: false}}
      - {say: "<find> [a|the] ({singular}|{plural}) (named|called) {pattern:patterns} [<in> {folder:path}]", cost: -0.5}
      - {say: "(find|locate|where is) [the|my] [file] {file_name:names} [file] [<in> {folder:path}]", sets: {kind: any}}
    # In "if there are any logs, delete them", the test also finds them, however many they are.
    conditions: [{say: "there (are|is) (<described>|<plain>)", test: {field: count, operator: ">", value: 0}}]
    groups:
      - "<described>"
      # As in a shell.
      - {say: "{glob:patterns}", sets: {recursive: false}, cost: -0.1}
      - {say: "<plain>", sets: {recursive: false}}
      - {say: "<inner>", sets: {recursive: false}, cost: 0.3}
    frames:
      - act: find
        may: &filters
          {in: "folders:path", type: "any_type:patterns", named: "whole_name:names", starts: "name_part:starts_with",
           ends: "name_part:ends_with", part: "name_part:name_contains", older: "duration:older_than_days",
           newer: "duration:newer_than_days", since: "word:since", larger: "size:larger_than", smaller: "size:smaller_than",
           except: "paths:except_paths", number: "number:limit", not type: "any_type:except_patterns",
           not named: "whole_name:except_patterns", not starts: "prefix:except_patterns",
           not part: "pattern:except_patterns", not older: "duration:newer_than_days",
           not newer: "duration:older_than_days", not larger: "size:smaller_than", not smaller: "size:larger_than"}
        cues: &kinds
          {named: {kind: any}, files: {kind: file}, folders: {kind: folder}, things: {kind: any}, empty: {empty: true},
           not empty: {empty: false}, not since: {except_today: true}, ignored: {include_ignored: true}, anycase: {},
           biggest: {order: largest}, smallest: {order: smallest}, newest: {order: newest}, oldest: {order: oldest},
           one: {limit: 1}, deep: {recursive: true}, flat: {recursive: false}, not deep: {recursive: false}}
      - {act: count, use: condition, may: *filters, cues: *kinds, test: {field: count, operator: ">", value: 0}}
      # Sets that are described by name reach into subfolders. "The files in src" doesn't.
      - act: find
        use: set
        may: *filters
        sets: {recursive: false}
        cues:
          {type: &deep {recursive: true}, starts: *deep, ends: *deep, part: *deep, named: {kind: any, recursive: true},
           files: {kind: file}, folders: {kind: folder}, things: {kind: any}, empty: {empty: true, recursive: true},
           not empty: {empty: false}, not since: {except_today: true}, ignored: {include_ignored: true}, anycase: {},
           biggest: {order: largest}, smallest: {order: smallest}, newest: {order: newest}, oldest: {order: oldest},
           one: {limit: 1}, deep: *deep, flat: {recursive: false}, not deep: {recursive: false}}
    asks: >-
      look {{ 'through' if arguments.recursive is not false else 'in' }} {{ arguments.path | place }} {{ arguments | sought('for') }}
    says: >-
      {% set filtered = arguments.keys() | reject('in', ['path', 'patterns', 'kind', 'recursive', 'empty']) | list %}
      {% set noun = ('matching ' if filtered and not result.count else '') ~ ('empty ' if arguments.empty else '') ~ group ~ ' ' ~ {'folder': 'folder', 'any': 'item'}.get(arguments.kind, 'file') %}
      {% if arguments.order and result.count %}The {{ arguments.order }}{{ ' first' if not arguments.limit }}
      {%- else %}Found {{ result.count | counted(noun) }}{% endif %}
      {{- ' in ' ~ result.path if result.path != '.' }}{{ ': ' ~ result.paths | listed if result.count }}.
      {% if result.ignored %}I passed over {{ result.ignored }} that git ignores. To get those too, add "including ignored files".{% endif %}

  count_files:
    risk: low
    readOnly: true
    reads: [path]
    here: [path]
    yields: {things: paths, kindFrom: kind}
    keepsFocus: true
    examples: ["count the files in src"]
    phrases:
      - "(count|[tell me] how many) (<described>|<plain>) [(are there|there are|are|do (i|we) have) [<in> {folder:path}|{adverb:path}]]"
    conditions:
      - {say: "there (are|is) (no|not) (<described>|<plain>)", test: {field: count, operator: ">", value: 0, negate: true}}
      - {say: "there are (more than|over) {number:limit} (<described>|<plain>)", test: {field: count, operator: ">", slot: limit}}
      - {say: "there are (fewer|less) than {number:limit} (<described>|<plain>)", test: {field: count, operator: "<", slot: limit}}
      - {say: "there are at least {number:limit} (<described>|<plain>)", test: {field: count, operator: ">=", slot: limit}}
    frames:
      - {act: count, may: *filters, cues: *kinds, test: {field: count, operator: ">", value: 0}}
      - {act: count, takes: {over: "number:count"}, may: *filters, cues: *kinds, test: {field: count, operator: ">", slot: count}}
      - {act: count, takes: {under: "number:count"}, may: *filters, cues: *kinds, test: {field: count, operator: "<", slot: count}}
    asks: count {{ arguments | sought('the') or 'what is' }} in {{ arguments.path | place }}
    says: >-
      There {{ 'is' if result.count == 1 else 'are' }}
      {{ result.count | counted(('empty ' if arguments.empty else '') ~ group ~ ' ' ~ {'folder': 'folder', 'any': 'item'}.get(arguments.kind, 'file')) }}
      in {{ result.path | place }}{{ ', and %d that git ignores' % result.ignored if result.ignored }}.

  file_info:
    risk: low
    readOnly: true
    reads: [path]
    examples: ["how big is notes.txt", "how many lines are in notes.txt"]
    phrases:
      - {say: "(how big is|[what is] the size of) {items:path}", sets: {about: size}}
      - {say: "(how old is {items:path}|when was {items:path} [last] (changed|modified))", sets: {about: age}}
      - {say: "(how many lines (are in {files:path}|does {files:path} have)|count the lines in {files:path})", sets: {about: lines}}
    frames:
      - {act: size, takes: {item: "items:path"}, sets: {about: size}, asks: *which}
      - {act: age, takes: {item: "items:path"}, sets: {about: age}, asks: *which}
      - {act: lines, takes: {item: "files:path"}, sets: {about: lines}, asks: *which}
      - {act: lines, takes: {item: "file:path", over: "number:limit"}, sets: {about: lines}, test: {field: lines, operator: ">", slot: limit}}
      - {act: lines, takes: {item: "file:path", under: "number:limit"}, sets: {about: lines}, test: {field: lines, operator: "<", slot: limit}}
      - {act: size, implies: {path: item}, sets: {about: size}}
      - {act: lines, implies: {path: file}, sets: {about: lines}}
    asks: measure {{ arguments.path | place }}
    says: >-
      {% if arguments.about == 'lines' %}{{ result.path }} has {{ result.lines | counted('line') }}.
      {% elif arguments.about == 'age' %}{{ result.path }} was last changed {{ result.ageSeconds | ago }}.
      {% else %}{{ (result.path | place | capitalize) if result.path == '.' else result.path }} is {{ result.size | size }}.{% endif %}

  search_text:
    risk: low
    readOnly: true
    reads: [path]
    here: [path]
    yields: {things: paths, places: matches}
    keepsFocus: true
    reveals: [path]
    deniedWith: [read_file]
    inconclusiveIf: "{{ not result.conclusive }}"
    searches: text
    examples: ["search for the word timer in notes.txt"]
    phrases:
      - "(search for|grep [for]) [<marker>] {query:text} [<over>]"
      - "<find> <marker> {query:text} [<over>]"
      - {say: "(find|look for) {query:text} <over>", cost: 0.5}
      - "(search|grep) [in] <searched> for [<marker>] {query:text}"
      - "(which|what) (files|<typed>) [<in> {folder:path}] (mention[s]|contain[s]) [<marker>] {query:text}"
      - {say: "does {file:path} (contain|mention) [<marker>] {query:text}", test: &found {field: count, operator: ">", value: 0}}
    conditions:
      - {say: "{file:path} [still|already] (contains|mentions|says) [<marker>] {query:text}", test: *found}
      - say: "{file:path} does not [already] (contain|mention|say) [<marker>] {query:text}"
        test: {field: count, operator: ">", value: 0, negate: true}
      - say: "{file:path} contains no {query:text}"
        test: *found
        cost: -0.5
        refuse: To test for a word that is absent, say "doesn't contain". For a text that starts with "no", use quotes.
    frames:
      - {act: search, takes: {text: "query:text", item: "item:path"}, cues: &anywhere {files: {}, deep: {}, anycase: {}}, test: *found}
      - act: search
        takes: {text: "query:text"}
        may: {in: "folder:path", type: "any_type:patterns", named: "whole_name:patterns"}
        cues: *anywhere
        asks: {text: "What should I search for?"}
        test: *found
      - {act: search, takes: {text: "query:text", item: "items:path"}, cues: *anywhere}
      - &having
        act: find
        takes: {having: "query:text"}
        may: {in: "folder:path", type: "any_type:patterns", named: "whole_name:patterns"}
        cues: {files: {}, things: {}, deep: {}, anycase: {}}
      - {<<: *having, use: set}
      - {<<: *having, act: count, test: *found}
    asks: search {{ arguments.path | place }}{{ ' for "%s"' % (arguments.text | excerpt(80)) if arguments.text is string and arguments.text in said }}
    says: >-
      {% if result.count %}Found "{{ arguments.text }}" in{{ ' %d files:' % result.count if result.count > 1 }}
      {% for path in result.paths[:3] %}{% set lines = result.matches | selectattr('path', '==', path) | map(attribute='line') | list %}
      {{ path }}, on {{ '%d lines:' % lines | length if lines[2:] else 'lines' if lines[1:] else 'line' }} {{ lines | listed('and', 3) }}{{ ';' if not loop.last }}
      {%- endfor %}{{ '; and in ' ~ result.paths[3:] | listed if result.paths[3:] }}.
      {% elif result.unread or result.ignored or result.secret %}"{{ arguments.text }}" isn't in the files that I searched.
      {% else %}"{{ arguments.text }}" isn't in {{ result.path | place }}.{% endif %}
      {% if result.unread %}I couldn't search {{ result.unread | listed('or') }}.{% endif %}
      {% if result.secret %}I passed over {{ result.secret | listed }}, which may hold a secret.{% endif %}
      {% if result.ignored and not result.count %}I passed over what git ignores. To search that too, add "including ignored files".{% endif %}
