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
      - "<show> [<all>] (files [and folders]|contents|everything|stuff|items) [([that are] <in>|of|from) {folders:path}|{adverb:path}]"
      - "(<show>|ls|browse|what (is|are) the contents of) [the content[s] of|inside] {folders:path}"
      - "[<tell>] what [else] (<kept>|<have>) [left|there] (<in> {folders:path}|{adverb:path})"
      - "[<tell>] (what|which) files [and folders] (are there|<have>|exist) [<in> {folders:path}|{adverb:path}]"
      - "[<tell>] (what|which) files [and folders] <kept> [left] (<in> {folders:path}|{adverb:path})"
      - "is there anything (<in> {folder:path}|{adverb:path})"
      - "[<tell>] (what|(what|which) files) [does|is|has] {folder:path} <hold>"
      - {say: "<tell> what is inside", implies: {path: folder}, cost: 0.2}
      - "<peek> {folder:path}"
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
      - "<read> [the [whole|full|entire] (contents|content|text) (of|in|inside)] {files:path} [<aloud>]"
      - "(<show>|what (is|are)) the (contents|content|text) (of|in) {files:path}"
      - "[<tell>] what (is [written|stored|saved]|<have> [written]|[does] it say[s]) (in|inside [of]) {file:path}"
      - "[<tell>] what [does|is|has] {file:path} (say[s]|<hold>)"
      - "[<tell>] what ((i|we) (wrote|put|have written)|did (i|we) (write|put)) [down] in {file:path}"
      - "<peek> {file:path}"
      - {say: "<read> {file:path} list [<aloud>]", cost: 0.3}
      - {say: "<read> (its|the) (contents|content) [<aloud>]", implies: {path: file}}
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
      - say: "(does {maybe:path} [still|already] exist|is there [still|already] {maybe:path} [here|yet]|is {maybe:path} [still|already] <around>|check for {maybe:path})"
        test: &exists {field: exists}
        cost: 0.2
      - {say: "is {item:path} empty", test: &empty {field: empty}}
      - {say: "does {item:path} have anything in it", test: {field: empty, negate: true}}
    conditions:
      - say: >-
          ({maybe:path} [already|still|actually] (exists|[does|happens to] exist|is [already|still] (<around>|existing)) [already]|
          (there is|there exists|there happens to be|(i|we) ([already|still] have [got]|have (already|still) got)) [already|still] {maybe:path} [already]|you [can] (find|see) {maybe:path})
        test: *exists
      - say: "((there is|(i|we) ([already] have [got]|have already got)) [already] one|one [already] (exists|is there)) [already]"
        implies: {path: maybe}
        test: *exists
        cost: -0.1
      - say: "((there is not|(i|we) do not [already] have) [already] one|there is none|one does not [already] exist) [yet|already]"
        implies: {path: maybe}
        test: &absent {field: exists, negate: true}
        cost: -0.1
      - say: >-
          ({maybe:path} (does not [already|yet] exist|is not [already] (<around>|existing)|is (missing|absent|gone)|has not been (created|made))|no {maybe:path} exists|
          (there is (no|not [already|yet])|(i|we) (do not [already] have|have (no|not got))|you (can|do) not (find|see)) {maybe:path}) [yet|already]
        test: *absent
      - say: "({item:path} (is [still|completely]|turns out to be) empty|{item:path} is blank|there is nothing [left] <in> {item:path})"
        test: *empty
      - {say: "(missing|absent|not (there|present))", implies: {path: maybe}, test: *absent}
      - {say: "{maybe:path} missing", test: *absent}
      - {say: "(present|there is such a (file|folder))", implies: {path: maybe}, test: *exists}
      - {say: empty, implies: {path: item}, test: *empty}
      - {say: "{item:path} (has|contains) (nothing|no (files|content|contents|text)) [in it|inside [it]]", test: *empty, cost: -0.6}
      - {say: "{file:path} is ((larger|bigger) than|over) {size:limit}", test: {field: size, operator: ">", slot: limit}}
      - {say: "{file:path} is (smaller than|under) {size:limit}", test: {field: size, operator: "<", slot: limit}}
      - say: "({item:path} (is not empty|has (anything|something|[any] files) in it)|there is (anything|something) [left] <in> {item:path})"
        test: {field: empty, negate: true}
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
      - "((go [on]|switch|navigate|head|jump|hop|step|dive|change [directory|directories|folder|folders]) (<to>|inside|in)|cd [to|into]|enter|open [up]|(move|get|pop|drop) into|(take|move|bring) (me|us) <to>|return to|work (in|inside|from|out of)) {folder:path}"
      - {say: "(move [over] to|put me in) {folder:path}", cost: 0.3}
      - {say: "(go|hop|step|head|jump|cd) (in|inside)", implies: {path: folder}, cost: 0.3}
      - "make {folder:path} (the|my|our) (working|current|current working) (folder|directory)"
      - "(go|cd|head|switch) {adverb:path}"
      - "(set|change) the (working|current) (folder|directory) to {folder:path}"
      - say: >-
          ((go|move|cd|head|step|come|pop|hop|jump|navigate|take me) ([back] (up|out) [one|<level>]|back <level>|<level> (up|back|higher))|
          (back up|up|back out) <level>|(go|return) <level> above|back out|(back out|(go|head|step|move) [back] (up|out) [<level>]) to the parent [folder|directory]|
          (leave|exit|(step|get|go|back|come) out of) (this|the current) (folder|directory))
        implies: {path: parent}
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
      - "(<find>|<show>|get me|(are|is) there|do (i|we) have|have (i|we) got) <described> [around|anywhere|(i|we) have]"
      - "[<tell>] which files (<named>|are <typed>) <filters>"
      - "[<tell>] (what|which) <described> (are there|there are|exist|<have>|<kept>) [<in> {folder:path}|{adverb:path}]"
      - {say: "<find> <plain>", cost: 0.4}
      # Cheaper than listing or reading each of them.
      - {say: "<show> <plain>", cost: 0.2, sets: {recursive: false}}
      - {say: "search for [a|the|any] ({singular}|{plural}) (named|called) {pattern:patterns} [<in> {folder:path}]", cost: -0.5}
      - "<find> [a|the] {singular} (named|called) {pattern:patterns} [<in> {folder:path}]"
      - say: >-
          (find [me]|locate|(track|hunt) down|dig (out|up)|(look|hunt) for|where (is|can i find|did (i|we) (put|leave|save)))
          [the|my] [file] {file_name:patterns} [file] [<in> {folder:path}]
        sets: {kind: any}
      - say: >-
          [<tell>] (where [is|does|did|has] [the|my] {file_name:patterns} (is [located]|located|live[s]|go|gone|went|end[ed] up)|
          (which|what) (folder|directory) (is [the|my] {file_name:patterns} in|(has|holds|contains) {file_name:patterns}))
        sets: {kind: any}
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
      # In "if there are any logs, delete them", the test also finds them.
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
    examples: ["count the files in src"]
    phrases:
      - >-
        (count [up]|tally [up]|(<tell>|get [me]|do|what is) (a|the) [quick|total] (count|tally|number) of|[the] number of|[<tell>|count] how many) (<described>|<plain>)
        [[in total] (are there|there are|<have>|exist|<kept>) [<in> {folder:path}|{adverb:path}]] [in total|altogether]
      - {say: "[<tell>|count] how many (items|things|entries) (are [there]|<have>) <in> {folder:path}", sets: {kind: any, recursive: false}}
      - {say: "(<tell>|get [me]|do|what is) (a|the) file count (in|of|for|on) {folder:path}", sets: {kind: file}}
      - "[<tell>|count] how many ({plural}|<typed>) [does|has] {folder:path} <hold>"
    conditions:
      - {say: "there (are|is) (<described>|<plain>)", test: {field: count, operator: ">", value: 0}}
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
      - "([do a [text]] search for|grep [for]|(hunt|scan) for) [<sought>] {query:text} <over>"
      - "(([do a] search for|<find>) <sought>|(<show>|(is|are) there) <mentions>|(grep [for]|do a text search for) [<sought>]) {query:text} [<over>]"
      - "search for {query:text}"
      - {say: "(find|look for) {query:text} <over>", cost: 0.5}
      - "((search|grep|scan|check) [through|in|inside]|(look|go|hunt|comb|dig) through|look (in|inside)) <searched> for [<sought>] {query:text}"
      - "[<tell>|find] (which|what) [of] <holders> [still] <mention> [<marker>] {query:text}"
      - "[<tell>|find] (which|what) [of] <holders> [still] (has|have) (<marker> {query:text}|[<marker>] {query:text} in (it|them))"
      - "(<find>|<show>|(is|are) there) (<holders>|anything|everything) (mentioning|containing|(that|which) <mention>) [<marker>] {query:text}"
      - "(<find>|<show>|(is|are) there) <holders> (with|that (has|have)) (<marker> {query:text}|[<marker>] {query:text} in (it|them))"
      - "(do|does|(see|check) (if|whether)) (any [of] <holders>|anything [<in> {folder:path}|{adverb:path}]) <mention> [<marker>] {query:text}"
      - "([<tell>|find] where [do|did] (i|we) (mention[ed]|(write|wrote|talk) [about]|refer to)|where do (i|we) use <marker>) {query:text} [<over>]"
      - {say: "[<tell>|find] (where|everywhere) ([do|did] (i|we) (use|call|reference|import) {term:text}|[is] {term:text} [is|gets] (used|referenced)) [<over>]", loose: true}
      - "([<tell>|find] (where|everywhere) [is|does]|is|does) [<marker>] {query:text} ([is] (mentioned|referenced)|appear[s]|occur[s]) [<over>]"
      - "[<tell>|find] (where|everywhere) [does] (<marker> {query:text}|{term:text}) (show[s]|come[s]|turn[s]|crop[s]) up [<over>]"
      - "is <marker> {query:text} [used|mentioned|found] <over>"
      - {say: "does {file:path} (contain|mention|say|include) [<marker>] {query:text}", test: &found {field: count, operator: ">", value: 0}}
    conditions:
      - {say: "{file:path} [still|already] (contains|mentions|says|includes|has|talks about|happens to (contain|mention)) [<sought>] {query:text} [in it] [anywhere|somewhere]", test: *found}
      # Or else "in it" could open the command that follows.
      - {say: "{file:path} [still|already] (contains|has) [<sought>] {query:text} in it", test: *found, cost: -0.5}
      - say: "{file:path} (contains|has|makes) no (mention of|<marker>) {query:text} [in it]"
        test: &missing {field: count, operator: ">", value: 0, negate: true}
        cost: -0.5
      - {say: "{file:path} does not [already|yet] (contain|have) [<marker>] {query:text} in it", test: *missing, cost: -0.5}
      - say: "{file:path} (contains|has) no {query:text} [in it]"
        test: *found
        cost: -0.5
        refuse: To test for a word that is absent, say "doesn't contain". For a text that starts with "no", use quotes.
      - say: "([<marker>] {query:text} (appears|shows up|is mentioned)|<marker> {query:text} is|you (find|see) <marker> {query:text}|there is (a|any) mention of {query:text}) [anywhere] in {file:path}"
        test: *found
        cost: 0.3
      - {say: "in {file:path} (there is|appears) <marker> {query:text}", test: *found}
      - say: "([<marker>] {query:text} (does not appear|is not mentioned)|<marker> {query:text} is not|there is no mention of {query:text}) [anywhere] in {file:path}"
        test: *missing
        cost: 0.3
      - say: "{file:path} does not [already|yet] (contain|mention|say|include|have) [<marker>] {query:text} [in it] [yet|already|anywhere]"
        test: *missing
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
    asks: search {{ arguments.path | place }}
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
