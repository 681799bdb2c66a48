# Editing a file's text. For one act, the first frame that fits is taken, so the order of these tools counts. Those with a cost come last.
server: workspace

rules:
  of_file: "(of|in|from) {file:path}"
  span: "line[s] {line:line} [(to|through) [line] {line:until}]"
  set: "(set|change) [the] [value of [the]] [constant]"
  all_over: "(everywhere|globally|(across|throughout|all over|in) the [whole|entire] (project|repo|repository|code|codebase))"
  pointed: "{that_line:line}"

tools:
  preview_edit: {risk: low, readOnly: true, internal: true}

  set_value: &edit
    risk: medium
    changes: [path]
    reveals: [path]
    deniedWith: [replace_text]
    undo: &by_receipt {tool: undo_change, arguments: {receipt: "{result.receipt}"}}
    reconcile: &by_call_id {tool: find_change, arguments: {call_id: "{callId}"}}
    preview:
      tool: preview_edit
      arguments: {tool: set_value, arguments: "{arguments}"}
      readBack: &warnings >-
        {% if result.near %}The nearest that {{ result.path }} has is "{{ result.near | truncate(120) }}".{% endif %}
        {% if result.count | default(1) > 1 %}That changes {{ result.count }} places.{% endif %}
        {% if result.breaks %}That would break the syntax of {{ result.path }}
        {{- ', with: ' ~ result.content | truncate(160) if result.content.strip() }}.{% endif %}
    yields: {places: places, keepsList: true}
    inFile: path
    dictation: {given: value}
    examples: ["set MAX_CUPS to 6 in app.js"]
    phrases:
      - {say: "<set> [variable] {indexed_variable:symbol} (to {code:value} in {file:path}|in {file:path} to {code:value})", cost: -0.3}
      - {say: "in {file:path} <set> [variable] {indexed_variable:symbol} to {code:value}", cost: -0.3}
      - {say: "[in {file:path}] <set> {indexed_variable:symbol} from {fragment:old} to {code:value}", cost: -0.4}
      - {say: "<set> {indexed_variable:symbol} from {fragment:old} to {code:value} in {file:path}", cost: -0.4}
      # Dearer than setting a session's variable to a file.
      - {say: "<set> {indexed_variable:symbol} to {code:value}", cost: 0.7}
      - {say: "(set [the value of]|change the value of) {variable:symbol} to {code:value} in {file:path}", cost: 0.2}
    frames:
      - {act: assign, takes: {text: "code:value"}, implies: {line: that_line}, readBack: true}
      - act: assign
        takes: {symbol: "variable:symbol", text: "code:value"}
        may: &assigned {item: "file:path", in: "item:path", owner: "owner:owner", at: "line:line", old: "fragment:old"}
        asks: {symbol: "Which variable?", text: "To what?"}
      - {act: assign, takes: {at: "line:line", text: "code:value"}, may: {item: "file:path", old: "fragment:old"}}
      - {act: assign, takes: {owner: "variable:symbol", text: "code:value"}, may: {item: "file:path", old: "fragment:old"}}
      - act: replace
        takes: {old: "indexed_variable:symbol", text: "code:value"}
        may: {item: "file:path", symbol: "owner:owner", owner: "owner:owner", at: "line:line"}
      - {act: replace, takes: {symbol: "variable:symbol", text: "code:value"}, may: {item: "file:path", owner: "owner:owner", at: "line:line"}}
    asks: set {{ arguments.symbol or 'the value on line %s' % arguments.line }} to {{ arguments.value }} in {{ arguments.path }}
    says: &now >-
      {% if not result.receipt %}{{ result.path }} has that already.
      {% elif result.places | length > 3 %}Changed {{ result.places | length }} lines of {{ result.path }}.
      {% else %}{{ result.places | lines | capitalize }} of {{ result.path }}
      {{ 'are' if '\n' in result.content else 'is' }} now{{ ': ' ~ result.content | excerpt(200) if result.content.strip() else ' blank.' }}{% endif %}

  replace_text:
    risk: medium
    changes: [path]
    # Whether it works tells whether the old text is there.
    reveals: [path]
    undo: *by_receipt
    reconcile: *by_call_id
    preview:
      tool: preview_replacement
      arguments: {path: "{arguments.path}", old: "{arguments.old}", new: "{arguments.new}", given: "{{ arguments.given | default('exact') }}"}
      readBack: >-
        {% if result.near %}The nearest that {{ arguments.path }} has is "{{ result.near }}".{% endif %}
        {% if result.breaks %}That would break the syntax of {{ arguments.path }}.{% endif %}
        {% if result.isSource and result.count > 1 %}That changes {{ result.count }} places in {{ arguments.path }}
        {%- if result.written != [arguments.new] %}, to "{{ result.written[:3] | join('" or "') }}"{% endif %}.{% endif %}
        {% if result.unmatchedCase %}{{ arguments.path }} has it as "{{ result.unmatchedCase[0] }}", and I would write
        "{{ arguments.new }}" in just that letter case.{% endif %}
    dictation: {given: new}
    examples: ["replace tea with coffee in notes.txt"]
    phrases:
      - "replace <each> {text:old} with [<marker>] {text:new} in {files:path}"
      - "change (<marker>|every) {text:old} to [<marker>] {text:new} in {files:path}"
      # "Change the port to 80" describes the text, and doesn't give it.
      - "change {bare_text:old} to {text:new} in {files:path}"
      - "in {file:path} (replace <each> {text:old} with|change (<marker> {text:old}|{bare_text:old}) to) [<marker>] {text:new}"
    frames:
      - {act: replace, takes: &swapped {item: "files:path", old: "text:old", text: "text:new"}}
      # These come after the lines that were just read.
      - {act: replace, takes: *swapped, asks: {item: "In which file?", old: "What should I replace?", text: "With what?"}, cost: 0.1}
      - {act: replace, takes: {symbol: "file:path", old: "text:old", text: "text:new"}, readBack: true, cost: 0.1}
      - {act: replace, takes: {old: "text:old", text: "text:new"}, implies: {path: file}, readBack: true, cost: 0.1}
    asks: >-
      replace "{{ arguments.old }}" with {{ 'the words ' if ' ' in arguments.new | string }}"{{ arguments.new }}" in {{ arguments.path }}
    asksMany: replace "{{ calls[0].arguments.old }}" in {{ calls | map(attribute='arguments.path') | listed }}
    says: Replaced "{{ arguments.old }}" in {{ result.count | counted('place') }} in {{ result.path }}.
    saysMany: Replaced "{{ calls[0].arguments.old }}" in {{ calls | length | counted('file') }}.

  replace_in_lines:
    <<: *edit
    preview: {tool: preview_edit, arguments: {tool: replace_in_lines, arguments: "{arguments}"}, readBack: *warnings}
    dictation: {given: new}
    examples: ["on line 2 of app.js, change 3 to 4"]
    phrases:
      - "[on|in] <span> [<of_file>] (change {fragment:old} to|replace {fragment:old} with) {code:new}"
      - {say: "(change {fragment:old} to|replace {fragment:old} with) {code:new} (on|in) (<span> [<of_file>]|<pointed>)", cost: -0.3}
      - "(on|in) <pointed> (change {fragment:old} to|replace {fragment:old} with) {code:new}"
      - "(in|inside) {indexed_symbol:symbol} (change {fragment:old} to|replace {fragment:old} with) {code:new}"
      - "(change {fragment:old} to|replace {fragment:old} with) {code:new} (in|inside) {indexed_symbol:symbol}"
      - say: "((remove|delete|drop) [the [word]] {fragment:old} (from|on|in)|take [the [word]] {fragment:old} (out of|off)) (line {line:line} [<of_file>]|<pointed>)"
        sets: &nothing {new: "", given: typed}
      - {say: "(on|in|from) (line {line:line} [<of_file>]|<pointed>) (remove|delete|drop|take out) [the [word]] {fragment:old}", sets: *nothing}
    frames:
      - act: replace
        takes: {at: "line:line", old: "fragment:old", text: "code:new"}
        may: &scope {item: "file:path", in: "item:path", until: "line:until", anchor: "fragment:anchor", symbol: "symbol:symbol", owner: "owner:owner"}
        asks: &swap {old: "What should I replace?", text: "With what?"}
      - {act: replace, takes: {anchor: "fragment:anchor", old: "fragment:old", text: "code:new"}, may: *scope, asks: *swap}
      - {act: replace, takes: {symbol: "symbol:symbol", old: "fragment:old", text: "code:new"}, may: *scope, asks: *swap}
      - {act: replace, takes: {owner: "symbol:symbol", old: "fragment:old", text: "code:new"}, may: {item: "file:path"}}
      - {act: replace, takes: {item: "indexed_symbol:symbol", old: "fragment:old", text: "code:new"}}
      - {act: replace, takes: {old: "fragment:old", text: "code:new"}, implies: {line: that_line}}
      - {act: assign, takes: {old: "fragment:old", text: "code:new"}, may: *scope}
      - {act: erase, takes: {at: "line:line", old: "fragment:old"}, may: *scope, asks: &what {old: "What should I take out?"}, sets: *nothing}
      - {act: erase, takes: {old: "fragment:old"}, may: *scope, asks: *what, sets: *nothing}
    asks: >-
      {{ 'replace "%s" with "%s"' % (arguments.old, arguments.new) if arguments.new else 'remove "%s"' % arguments.old }}
      {{ 'on' if arguments.line or arguments.anchor else 'in' }} {{ arguments | selected }}

  replace_lines:
    <<: *edit
    preview: {tool: preview_edit, arguments: {tool: replace_lines, arguments: "{arguments}"}, readBack: *warnings}
    dictation: {given: text}
    examples: ["replace line 2 of app.js with return true"]
    phrases:
      - {say: "(replace (<span> [<of_file>]|<pointed>) with|(change|set) <span> [<of_file>] to) {code:text}", cost: -0.3}
    frames:
      - act: set_line
        takes: {at: "line:line", text: "code:text"}
        may: &rest {item: "file:path", in: "item:path", until: "line:until", anchor: "fragment:anchor", number: "number:count"}
        cues: &edges {top: {edge: top}, bottom: {edge: bottom}}
        asks: &say {text: "What should it say?"}
      - {act: set_line, takes: {anchor: "fragment:anchor", text: "code:text"}, may: *rest, cues: *edges, asks: *say}
      - {act: set_line, takes: {top: "", text: "code:text"}, may: *rest, cues: *edges, asks: *say}
      - {act: set_line, takes: {bottom: "", text: "code:text"}, may: *rest, cues: *edges, asks: *say}
      - {act: set_line, takes: {text: "code:text"}, implies: {line: that_line}, readBack: true}
      - {act: set_line, takes: {at: "line:line", text: "code:text"}, may: {item: "file:path"}, asks: {at: "Which line?", text: "What should it say?"}}
    asks: replace {{ arguments | selected }} with "{{ arguments.text | excerpt(120) }}"

  insert_lines:
    <<: *edit
    preview: {tool: preview_edit, arguments: {tool: insert_lines, arguments: "{arguments}"}, readBack: *warnings}
    dictation: {given: text}
    examples: ["insert return true after line 2 of app.js"]
    phrases:
      - {say: "(insert|add) [the line] {code:text} after (line {line:line} [<of_file>]|<pointed>)", sets: {side: after}, cost: -0.3}
      - {say: "(insert|add) [the line] {code:text} before (line {line:line} [<of_file>]|<pointed>)", sets: {side: before}, cost: -0.3}
      - {say: "(insert|add) [the line] {code:text} (at|to) the top of {file:path}", sets: {edge: top}, cost: -0.3}
    frames:
      - act: insert
        takes: {at: "line:line", text: "code:text"}
        may: &beside {item: "file:path", in: "item:path", anchor: "fragment:anchor", symbol: "symbol:symbol", owner: "owner:owner"}
        cues: &sides {before: {side: before}, after: {side: after}, top: {edge: top}, bottom: {edge: bottom}, remark: &comment {comment: true}}
        asks: *say
      - {act: insert, takes: {anchor: "fragment:anchor", text: "code:text"}, may: *beside, cues: *sides, asks: *say}
      - {act: insert, takes: {symbol: "symbol:symbol", text: "code:text"}, may: *beside, cues: *sides, asks: *say}
      - {act: insert, takes: {top: "", text: "code:text"}, may: *beside, cues: *sides, asks: *say}
      - {act: insert, takes: {bottom: "", text: "code:text"}, may: *beside, cues: *sides, asks: *say}
      - {act: insert, takes: {after: "", text: "code:text"}, cues: *sides, implies: {line: that_line}}
      - {act: insert, takes: {before: "", text: "code:text"}, cues: *sides, implies: {line: that_line}}
      - {act: insert, takes: {at: "line:line", text: "code:text"}, may: {item: "file:path"}, cues: *sides, asks: {at: "At which line?", text: "What should it say?"}}
    asks: >-
      insert {{ 'the comment' if arguments.comment }} "{{ arguments.text | excerpt(120) }}" {{ arguments.side or 'at' }} {{ arguments | selected }}

  extend_lines:
    <<: *edit
    preview: {tool: preview_edit, arguments: {tool: extend_lines, arguments: "{arguments}"}, readBack: *warnings}
    dictation: {given: text}
    examples: ["add comma to the end of line 2 of app.js"]
    phrases:
      - {say: "(add|append|put) [a] {code:text} (to|at|on) the end of (<span> [<of_file>]|<pointed>)", cost: -0.3}
      - {say: "(add|put) [a] {code:text} (to|at) the (start|beginning) of (<span> [<of_file>]|<pointed>)", sets: &start {at_start: true}, cost: -0.3}
    frames:
      - act: extend
        takes: {at: "line:line", text: "code:text"}
        may: &there {item: "file:path", in: "item:path", until: "line:until", anchor: "fragment:anchor"}
        cues: &how {top: *start, remark: *comment}
        asks: *say
      - {act: extend, takes: {anchor: "fragment:anchor", text: "code:text"}, may: *there, cues: *how, asks: *say}
      - {act: extend, takes: {text: "code:text"}, cues: *how, implies: {line: that_line}, readBack: true}
    asks: >-
      add "{{ arguments.text | excerpt(120) }}" to the {{ 'start' if arguments.at_start else 'end' }} of {{ arguments | selected }}

  delete_lines:
    <<: *edit
    preview: {tool: preview_edit, arguments: {tool: delete_lines, arguments: "{arguments}"}, readBack: *warnings}
    dictation: {}
    examples: ["delete lines 2 to 3 of app.js"]
    phrases:
      - {say: "(delete|remove) (<span> [<of_file>]|<pointed>)", cost: -0.3}
      - "(delete|remove) [the] <definition> {indexed_symbol:symbol} [<of_file>]"
    frames:
      - act: delete_lines
        takes: {at: "line:line"}
        may: &some
          {item: "file:path", in: "item:path", until: "line:until", number: "number:count", anchor: "fragment:anchor",
           symbol: "symbol:symbol", owner: "owner:owner"}
        cues: *edges
      - {act: delete_lines, takes: {anchor: "fragment:anchor"}, may: *some, cues: *edges}
      - {act: delete_lines, takes: {symbol: "symbol:symbol"}, may: *some, cues: *edges}
      - {act: delete_lines, takes: {top: ""}, may: *some, cues: *edges}
      - {act: delete_lines, takes: {bottom: ""}, may: *some, cues: *edges}
      - {act: delete_lines, takes: {item: "that_line:line"}}
      - {act: delete_lines, takes: {at: "line:line"}, may: {item: "file:path"}, asks: &which {at: "Which lines?"}}
      - {act: delete, takes: {item: "that_line:line"}, readBack: true}
      - {act: delete, takes: {item: "indexed_symbol:symbol"}, readBack: true}
    asks: delete {{ arguments | selected }}
    says: "Deleted {{ result.symbol ~ ', ' if result.symbol }}{{ result.old | lines }} of {{ result.path }}."

  comment_lines:
    <<: *edit
    preview: {tool: preview_edit, arguments: {tool: comment_lines, arguments: "{arguments}"}, readBack: *warnings}
    dictation: {}
    examples: ["comment out line 2 of app.js"]
    phrases:
      - "(comment out (<span> [<of_file>]|<pointed>)|comment <pointed> out)"
      - {say: "uncomment (<span> [<of_file>]|<pointed>)", sets: &off {uncomment: true}}
    frames:
      - {act: comment, takes: {at: "line:line"}, may: *some, cues: *edges}
      - {act: comment, takes: {anchor: "fragment:anchor"}, may: *some, cues: *edges}
      - {act: comment, takes: {symbol: "symbol:symbol"}, may: *some, cues: *edges}
      - {act: comment, takes: {top: ""}, may: *some, cues: *edges}
      - {act: comment, takes: {bottom: ""}, may: *some, cues: *edges}
      - {act: uncomment, takes: {at: "line:line"}, may: *some, cues: *edges, sets: *off}
      - {act: uncomment, takes: {anchor: "fragment:anchor"}, may: *some, cues: *edges, sets: *off}
      - {act: uncomment, takes: {symbol: "symbol:symbol"}, may: *some, cues: *edges, sets: *off}
      - {act: uncomment, takes: {top: ""}, may: *some, cues: *edges, sets: *off}
      - {act: uncomment, takes: {bottom: ""}, may: *some, cues: *edges, sets: *off}
      - {act: comment, takes: {item: "that_line:line"}}
      - {act: comment, implies: {line: that_line}}
      - {act: comment, takes: {at: "line:line"}, may: {item: "file:path"}, asks: *which}
      - {act: uncomment, takes: {item: "that_line:line"}, sets: *off}
      - {act: uncomment, implies: {line: that_line}, sets: *off}
      - {act: uncomment, takes: {at: "line:line"}, may: {item: "file:path"}, asks: *which, sets: *off}
    asks: "{{ 'uncomment' if arguments.uncomment else 'comment out' }} {{ arguments | selected }}"
    says: >-
      {{ 'Uncommented' if arguments.uncomment else 'Commented out' }} {{ result.places | lines }} of {{ result.path }}
      {{- '.' if '\n' in result.content else ': ' ~ result.content | excerpt(160) }}

  indent_lines:
    <<: *edit
    preview: {tool: preview_edit, arguments: {tool: indent_lines, arguments: "{arguments}"}, readBack: *warnings}
    dictation: {}
    examples: ["indent lines 2 to 3 of app.js"]
    phrases:
      - "indent (<span> [<of_file>]|<pointed>)"
      - {say: "(dedent|unindent|outdent) (<span> [<of_file>]|<pointed>)", sets: &out {dedent: true}}
    frames:
      - {act: indent, takes: {at: "line:line"}, may: *some, cues: *edges}
      - {act: indent, takes: {anchor: "fragment:anchor"}, may: *some, cues: *edges}
      - {act: indent, takes: {symbol: "symbol:symbol"}, may: *some, cues: *edges}
      - {act: indent, takes: {bottom: ""}, may: *some, cues: *edges}
      - {act: indent, implies: {line: that_line}}
      - {act: dedent, takes: {at: "line:line"}, may: *some, cues: *edges, sets: *out}
      - {act: dedent, takes: {anchor: "fragment:anchor"}, may: *some, cues: *edges, sets: *out}
      - {act: dedent, takes: {symbol: "symbol:symbol"}, may: *some, cues: *edges, sets: *out}
      - {act: dedent, takes: {bottom: ""}, may: *some, cues: *edges, sets: *out}
      - {act: dedent, implies: {line: that_line}, sets: *out}
    asks: "{{ 'dedent' if arguments.dedent else 'indent' }} {{ arguments | selected }}"
    says: "{{ 'Dedented' if arguments.dedent else 'Indented' }} {{ result.places | lines }} of {{ result.path }}."

  # It names no `changes`, since it may change any file.
  rename_symbol:
    risk: medium
    reveals: [path]
    deniedWith: [replace_text]
    undo: *by_receipt
    reconcile: *by_call_id
    preview:
      tool: preview_edit
      arguments: {tool: rename_symbol, arguments: "{arguments}"}
      readBack: >-
        {% if result.taken %}{{ result.name }} is in use already, in {{ result.taken[:4] | join(', ') }}.{% endif %}
        {% if result.unsure %}I can't be sure that {{ result.unsure }} of the places {{ 'is' if result.unsure == 1 else 'are' }} this {{ result.old }}.{% endif %}
        {% if result.unchanged %}I would leave {{ result.old }} as it is in {{ result.unchanged[:4] | join(', ') }}{{ ' and more' if result.unchanged[4:] }}.{% endif %}
        {% if result.breaks %}That would break the syntax.{% endif %}
    yields: {places: places, keepsList: true}
    inFile: path
    dictation: {given: name}
    examples: ["rename the function brew to steep"]
    phrases:
      - "rename [the] <definition> {indexed_symbol:symbol} to {code_name:name} [<all_over>|in {file:path}]"
      - "(rename|change the name of) {indexed_symbol:symbol} to {code_name:name} [<all_over>|in {file:path}]"
    frames:
      - act: rename_symbol
        takes: {symbol: "symbol:symbol", as: "code_name:name"}
        may: {item: "item:path", in: "item:path", owner: "owner:owner"}
        asks: {symbol: "What should I rename?", as: "What should it be called?"}
      - {act: rename, takes: {item: "indexed_symbol:symbol", as: "code_name:name"}, cues: {root: {}}}
    asks: rename {{ arguments.symbol }} to {{ arguments.name }}
    says: >-
      Renamed {{ result.old }} to {{ result.name }}, on {{ result.count | counted('line') }} in {{ result.paths | map('name') | listed }}.
      {% if result.left %}The old name is still in {{ result.left | listed }}.{% endif %}
      {% if result.unread %}I couldn't look in {{ result.unread | listed('or') }}.{% endif %}
