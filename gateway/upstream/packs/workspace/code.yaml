# Reading code, and finding things in it.
server: workspace

vocabulary: [edit line 12, find where a function is defined]

rules:
  definition: "(function|method|class|constant|variable)"
  members: "(functions|methods|tests)"
  place: "(one|place|match|hit|result|use|caller|failure)"

tools:
  read_lines: &read
    risk: low
    readOnly: true
    reads: [path]
    reveals: [path]
    deniedWith: [read_file]
    inFile: path
    yields: {content: content, places: places, keepsList: true}
    examples: ["read lines 1 to 3 of app.js"]
    phrases:
      - {say: "<read> (<span> [<of_file>]|<pointed>)", cost: -0.3}
      - {say: "<read> the first ({number:count} lines|line) [<of_file>]", sets: {edge: top}, cost: -0.3}
      - {say: "<read> the last ({number:count} lines|line) [<of_file>]", sets: {edge: bottom}, cost: -0.3}
      - {say: "<read> the next ({number:count} lines|line)", implies: {line: following_line}, cost: -0.3}
      - {say: "([<read>|go to|and|what is] [the] next <place>|next)", implies: {line: next_line}}
      - {say: "[<read>|go [back] to] [the] previous <place>", implies: {line: previous_line}}
    frames:
      - {act: read_lines, takes: {at: "line:line", around: "", number: "number:context"}, may: {item: "file:path"}}
      - act: read_lines
        takes: {at: "line:line"}
        may: &some {item: "file:path", in: "item:path", until: "line:until", number: "number:count", symbol: "symbol:symbol", owner: "owner:owner"}
        cues: &edges {top: {edge: top}, bottom: {edge: bottom}, around: {context: 5}}
      - {act: read_lines, takes: {anchor: "fragment:anchor"}, may: *some, cues: *edges}
      - {act: read_lines, takes: {around: "", symbol: "symbol:symbol"}, may: *some, cues: *edges}
      - {act: read_lines, takes: {around: ""}, cues: *edges, implies: {line: that_line}}
      - {act: read_lines, takes: {until: "line:until"}, may: *some, cues: *edges}
      - {act: read_lines, takes: {number: "number:count"}, may: *some, cues: *edges}
      # "The top of it" is ten lines, and "the first line" one.
      - {act: read_lines, takes: {top: "extent:count"}, may: &of {item: "file:path", in: "item:path", symbol: "symbol:symbol"}, sets: {edge: top}}
      - {act: read_lines, takes: {bottom: "extent:count"}, may: *of, sets: {edge: bottom}}
      - {act: read_lines, takes: {at: "line:line"}, may: {item: "file:path"}, asks: {at: "Which lines?"}}
    asks: read {{ arguments | selected }}
    says: >-
      {% set text = (result.content | gist if result.isCode else result.content).strip() or result.content.strip() %}
      {{ result.places | lines | capitalize }} of {{ result.path }}{{ ': ' ~ text | excerpt | sentence if text else ': nothing but space.' }}

  read_symbol:
    <<: *read
    examples: ["read the function brew"]
    phrases:
      - "<read> [the] (<definition> {indexed_symbol:symbol}|{indexed_symbol:symbol} <definition>) [<of_file>]"
      - {say: "<read> {indexed_symbol:symbol}", cost: -0.1}
      - "<read> [the] {indexed_symbol:symbol} [<definition>] (of|in|from|on) [the] {owner:owner} [class]"
    frames:
      - act: read_symbol
        takes: {symbol: "symbol:symbol"}
        may: &where {item: "item:path", in: "item:path", owner: "owner:owner"}
        asks: {symbol: "Which function or class?"}
      - {act: read_symbol, takes: {owner: "symbol:symbol"}, may: {item: "item:path"}}
      - {act: show, takes: {item: "indexed_symbol:symbol"}}
    asks: read {{ arguments.symbol }}
    says: "{{ result.symbol }}, {{ result.places | lines }} of {{ result.path }}: {{ result.content | gist | excerpt | sentence }}"

  outline_file:
    <<: *read
    yields: {content: content, places: places}
    keepsFocus: true
    examples: ["outline app.js"]
    phrases:
      - "(outline|<show> (an|the) outline of) {file:path}"
      - {say: "what is in {code_file:path}", cost: -0.2}
      - {say: "((what|which) <members> are (in|defined in)|<show> the <members> (in|of)) {code_file:path}", sets: &members {only: functions}, cost: -0.2}
      - {say: "((what|which) methods (does {indexed_symbol:symbol} have|are (in|on) {indexed_symbol:symbol}))", sets: *members}
    frames:
      - act: outline
        may: {item: "file:path", in: "item:path", symbol: "symbol:symbol"}
        cues: {functions: {only: functions}, classes: {only: classes}}
    asks: outline {{ arguments.symbol or arguments.path }}
    says: >-
      {% set classes = result.symbols | selectattr('kind', '==', 'class') | map(attribute='name') | list %}
      {% set functions = result.symbols | selectattr('kind', '==', 'function') | map(attribute='name') | list %}
      {% set methods = result.symbols | selectattr('kind', '==', 'method') | map(attribute='name') | list %}
      {% set values = result.symbols | selectattr('kind', '==', 'variable') | map(attribute='name') | list %}
      {{ result.symbol or result.path }} has
      {% for noun, names in [('class', classes), ('function', functions), ('method', methods), ('variable', values)] if names -%}
      {{ '' if loop.first else 'It has ' }}{{ names | length | counted(noun) }}: {{ names | listed('and', 8) }}.
      {% else %}no {{ arguments.only or 'functions or classes' }}.{% endfor %}

  find_definition: &find
    <<: *read
    yields: {places: places}
    examples: ["where is brew defined"]
    phrases:
      - "where is [the] [<definition>] {any_symbol:symbol} (defined|declared|set) [in {item:path}]"
      - {say: "where is {indexed_symbol:symbol} [again]", cost: -0.1}
    frames:
      - {act: definition, implies: {symbol: any_symbol}}
      - {act: definition, takes: {symbol: "any_symbol:symbol"}, may: *where, asks: &name {symbol: "Which name?"}}
      - {act: definition, takes: {owner: "any_symbol:symbol"}, may: {item: "item:path"}}
      - {act: find, takes: {named: "indexed_symbol:symbol"}}
    asks: find where {{ arguments.symbol }} is defined
    says: >-
      {% for place in result.places[:3] %}
      {{ place.symbol ~ ' is' if loop.first else 'There is also ' ~ place.symbol }} in {{ place.path }}, on line {{ place.line }}.
      {% else %}I found no definition of {{ result.symbol }}{{ ' in ' ~ result.path if result.path != '.' }}.{% endfor %}
      {% if result.count > 3 %}That is 3 of {{ result.count }}.{% endif %}
      {% if result.unread %}I couldn't tell for {{ result.unread | listed('or') }}.{% endif %}
      {% if result.nearest %}There is {{ result.nearest | listed }}.{% endif %}

  find_references:
    <<: *find
    examples: ["who calls brew"]
    phrases:
      - "(who (calls|uses)|(find|<show>) [all] [the] (callers|usages) of) {any_symbol:symbol} [in {item:path}]"
    frames:
      - {act: references, implies: {symbol: any_symbol}}
      - {act: references, takes: {symbol: "any_symbol:symbol"}, may: *where, asks: *name}
    asks: find where {{ arguments.symbol }} is used
    says: >-
      {% set uses = result.places | rejectattr('imported') | list %}
      {% if uses %}{{ result.symbol }} is used in {{ uses | length | counted('place') }}{{ ', first' if uses | length > 4 }}:
      {% for place in uses[:4] %}{{ place.path }}, line {{ place.line }}{{ ', in ' ~ place.symbol if place.symbol }}{{ '.' if loop.last else ';' }} {% endfor %}
      {% set others = result.paths | reject('in', uses[:4] | map(attribute='path') | list) | list %}
      {% if others %}It is also in {{ others | listed }}.{% endif %}
      {% elif result.places %}{{ result.symbol }} is only imported, in {{ result.paths | listed }}.
      {% else %}I found no use of {{ result.symbol }}{{ ' in ' ~ result.path if result.path != '.' }}.{% endif %}
      {% if result.unread %}I couldn't look in {{ result.unread | listed('or') }}.{% endif %}
      {% if result.nearest and not result.defined %}There is {{ result.nearest | listed }}.{% endif %}
