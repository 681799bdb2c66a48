# @playwright/mcp. Nothing in a browser has an inverse, and the server calls every action destructive. Moving about and
# filling in a form run unasked. Whatever may send something is asked about: a button, Enter, a link that acts.
# A phrase with no word of the browser's `follows` another command for it, so that it never starts one for nothing.
# An element's `ref` only holds for the page as it is, so each action takes a snapshot and picks its element from that.
server: playwright
launches: ["@playwright/mcp", playwright-mcp, mcp-server-playwright, playwright/mcp]
heardAs: [play right, playwrite]
routed: false
vocabulary: [click a link]

rules:
  browser: "(in|with) (the|my|a) browser"
  page: "(the|this) [current|web] page"
  noun: "(button|link|checkbox|check box|box|option|tab|field|menu item|icon)"
  field: "(field|box|input|text box|text area|bar)"
  list: "(list|dropdown|drop down|drop-down|menu|field|box)"
  type: "(type|enter)"
  choose: "(choose|select|pick)"

tools:
  browser_snapshot:
    # Given a file's name, these reads write to it.
    readOnlyIf: &no_file "{{ 'filename' not in arguments }}"
    confined: true
    hides: &passwords '(?im)^ *- .?textbox "[^\n]*?\b(?:pass(?:word|code|phrase)|pin|secret|token|api key|cv[cv]|card number)\b[^\n]*?\[ref=\w+\][^:\n]*:(?:\n *- /placeholder:.*\n *- text:)? (.+)$'
    offers:
      element: &on_the_page
        entries: "{{ result.content | aria | selectattr('usable') | reshaped(name='name', kind='role', value='ref', same='url') }}"
        place: on the page
        label: element
        fleeting: true
        kinds:
          link: [link]
          button: [button, icon]
          checkbox: [checkbox, box]
          switch: [switch, checkbox, box]
          radio: [option, button]
          option: [option]
          tab: [tab]
          menuitem: [item, menu]
          textbox: &field [field, box, input, text, bar]
          searchbox: *field
          spinbutton: *field
          combobox: &list [list, dropdown, menu, field, box]
          listbox: *list
      field:
        <<: *on_the_page
        entries: >-
          {{ result.content | aria | selectattr('usable') | selectattr('role', 'in', ['textbox', 'searchbox', 'spinbutton', 'combobox'])
          | reshaped(name='name', kind='role', value='ref') }}
        place: among the page's fields
        kinds: {textbox: *field, searchbox: *field, spinbutton: *field, combobox: *field}
      list:
        <<: *on_the_page
        entries: >-
          {{ result.content | aria | selectattr('usable') | selectattr('role', 'in', ['combobox', 'listbox'])
          | reshaped(name='name', kind='role', value='ref') }}
        place: among the page's lists
      # A click turns a box over, so "tick" must not see one that is ticked.
      unticked:
        <<: *on_the_page
        entries: >-
          {{ result.content | aria | selectattr('usable') | selectattr('role', 'in', ['checkbox', 'switch', 'radio'])
          | rejectattr('checked') | reshaped(name='name', kind='role', value='ref') }}
        place: among the boxes that aren't ticked
      ticked:
        <<: *on_the_page
        entries: >-
          {{ result.content | aria | selectattr('usable') | selectattr('role', 'in', ['checkbox', 'switch'])
          | selectattr('checked') | reshaped(name='name', kind='role', value='ref') }}
        place: among the boxes that are ticked
      option:
        entries: "{{ result.content | aria | selectattr('owner') | list }}"
        place: in the page's lists
        fleeting: true
      option_with_list:
        entries: "{{ result.content | aria | selectattr('owner') | reshaped(name='name', target='owner') }}"
        place: in the page's lists
        also: [target]
        label: element
        fleeting: true
    phrases: ["(what is on <page>|(read|describe|show [me]) <page>|what does <page> say) [<browser>]"]
    examples: ["what's on the page?"]
    frames: [{act: page}]
    asks: read the page
    says: >-
      {% set nodes = result.content | aria %}
      {% set text = nodes | rejectattr('usable') | rejectattr('nested') | map(attribute='text') | select | list %}
      {% set fields = nodes | selectattr('usable') | rejectattr('role', 'in', ['link', 'button', 'generic', 'option']) | map(attribute='name') | select | list %}
      {% set title = result.content | found('^- Page Title: (.+)') %}
      {% if title %}The page is {{ title | excerpt(80) | sentence }}{% elif not nodes %}The page is blank.{% endif %}
      {% set words = text[:60] | reject('in', fields) | map('sentence') | join(' ') %}
      {% if words %}It says: {{ words | excerpt(200) }}{% endif %}
      {% if fields %}It has the fields {{ fields | map('truncate', 30) | listed }}.{% endif %}
      {% for role in ['button', 'link'] %}
      {% set names = nodes | selectattr('usable') | selectattr('role', 'eq', role) | map(attribute='name') | select | unique | list %}
      {% if names %}{{ role | capitalize }}s: {{ names | map('truncate', 24, true, '…') | listed('and', 3) }}.{% endif %}
      {% endfor %}

  browser_navigate:
    lowRiskIf: "{{ arguments.url | found('(?i)\\\\Ahttps?://') }}"
    phrases: ["(open [up]|go to|visit|browse to|navigate to) [the (page|site|website)] {url:url} [<browser>]"]
    examples: ["open https://example.com in the browser"]
    frames: [{act: open_page, takes: {url: "url:url"}, asks: {url: "Which address?"}}]
    asks: open {{ arguments.url }}
    says: &arrival >-
      {% if arguments.target %}Clicked {{ arguments.element | default('it') | excerpt(60) }}.
      {% elif arguments.key %}Pressed {{ arguments.key }}.{% elif 'accept' in arguments %}Answered the dialog.{% endif %}
      {% set where = result.content | found('^- Page Title: (.+)') or result.content | found('^- Page URL: (.+)') %}
      {% set status = result.content | found('^- HTTP status: ([45].+)') %}
      {% set dialog = result.content | found('^- \\["\\w+" dialog with message "(.*)"\\]') %}
      {% if dialog is not none %}The page says "{{ dialog | excerpt(160) }}". Say "accept the dialog" or "dismiss the dialog".
      {% elif status %}The site answered {{ status | excerpt(60) | sentence }}
      {% elif where %}The page is {{ where | excerpt(80) | sentence }}{% endif %}

  browser_navigate_back:
    lowRiskIf: &always "{{ true }}"
    phrases:
      - "go back ((a|one) page|to the (previous|last) page|<browser>)"
      - {say: "go back [again]", follows: true}
    examples: [go back a page]
    frames: [{act: page_back, follows: true}]
    asks: go back a page
    says: *arrival

  browser_click:
    # The preview looks at what the ref really is, whatever the caller calls it.
    lowRiskIf: "{{ arguments.target | found('\\\\A(f[0-9]+)?e[0-9]+\\\\Z') }}"
    preview:
      tool: browser_snapshot
      readBack: >-
        {% set it = result.content | aria | selectattr('ref', 'eq', arguments.target) | first %}
        {% set site = result.content | found('^- Page URL: \\w+://(?:[^/@\\n]*@)?([^/?#\\n]+)') %}
        {% set leads_on = it.url and not it.url | found('(?i)\\A(?!https?:)[a-z][a-z0-9+.-]*:') %}
        {% set acts = (it.name ~ ' ' ~ it.url) | found('(?i)(?<![a-z])(delete|remove|destroy|erase|cancel|unsubscribe|confirm|approve|accept|buy|pay|purchase|send|submit|publish|revoke|reset|vote|(log|sign).?(out|off))(?![a-z])') %}
        {% if acts or not (leads_on or it.role in ['checkbox', 'radio', 'tab', 'textbox', 'searchbox', 'combobox']) %}
        That is {% if arguments.element | default('') not in [it.name, it.name ~ ' ' ~ it.role] %}"{{ it.name | truncate(80) }}"{% endif %}
        on {{ site or 'the page' }}.{% endif %}
    # An approval is for this page only.
    changes: [target]
    unchanged: {tool: browser_snapshot, part: "{{ now.content | found('^- Page URL: (.+)') }}"}
    phrases:
      - "(click|tap) [on] [the] {live_element:target} [<noun>]"
      - "((press|hit) [the] {live_element:target} button|(follow|open) [the] {live_element:target} link)"
      - {say: "(press|hit) {known_element:target}", cost: 0.5, follows: true}
      - "(tick [the] {live_unticked:target} [box|checkbox]|check the {live_unticked:target} (box|checkbox))"
      - "(untick|uncheck) [the] {live_ticked:target} [box|checkbox]"
    examples: [click sign in]
    frames:
      - {act: click, takes: {element: "live_element:target"}, asks: {element: "What should I click?"}}
      - {act: press, takes: {key: "known_element:target"}, cost: 0.5, follows: true}
    asks: click {{ arguments.element | default(arguments.target) }}
    says: *arrival

  browser_type:
    secretIf:
      text: >-
        {{ [arguments.element | default(''), arguments.target] | join(' ')
        | found('(?i)(?<![a-z])(pass(word|code|phrase)|pin|secret|token|api.?key|cv[cv]|card.?number)(?![a-z])') }}
    lowRiskIf: "{{ not arguments.submit | default(false) and '\\n' not in arguments.text and '\\r' not in arguments.text }}"
    phrases:
      - "(<type>|put) {text:text} (in|into) [the] {live_field:target} <field>"
      - {say: "<type> {text:text} (in|into|as) [the] {known_field:target}", cost: 0.5, follows: true}
      - "fill [in|out] [the] {live_field:target} <field> with {text:text}"
      - {say: "fill [in|out] [the] {known_field:target} with {text:text}", cost: 0.5, follows: true}
    examples: [type alice in the username field]
    frames:
      - act: fill
        takes: {text: "text:text", element: "live_field:target"}
        asks: {text: "What should I type?", element: "In which field?"}
    asks: type in {{ arguments.element | default(arguments.target) }}{{ ' and send it' if arguments.submit }}
    # The text isn't said back, since it may be a password.
    says: Filled in {{ arguments.element | default('the field') | excerpt(60) }}.

  browser_select_option:
    lowRiskIf: *always
    phrases:
      - "<choose> {live_option:values} (from|in) [the] {live_list:target} <list>"
      - {say: "<choose> {known_option:values} (from|in|as|for) [the] {known_list:target}", cost: 0.5, follows: true}
      - "<choose> {live_option_with_list:values} from the <list>"
      - {say: "<choose> {known_option_with_list:values}", cost: 1, follows: true}
    examples: [choose France from the country list]
    frames:
      - {act: choose, takes: {text: "live_option:values", element: "live_list:target"}, asks: {text: "Which option?"}}
      - {act: choose, takes: {text: "live_option_with_list:values"}}
    asks: choose from {{ arguments.element | default(arguments.target) }}
    says: Chose {{ arguments['values'] | listed }}.

  browser_press_key:
    lowRiskIf: "{{ arguments.key in ['Tab', 'Shift+Tab', 'Escape', 'ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight', 'PageUp', 'PageDown', 'Home', 'End'] }}"
    phrases:
      - say: "(press|hit) [the] {text:key} [key]"
        builds: &key
          key: >-
            {% set keys = dict(enter='Enter', return='Enter', tab='Tab', escape='Escape', esc='Escape', space='Space', spacebar='Space',
            backspace='Backspace', delete='Delete', home='Home', end='End', up='ArrowUp', down='ArrowDown', left='ArrowLeft',
            right='ArrowRight', pageup='PageUp', pagedown='PageDown', control='Control', ctrl='Control', shift='Shift', alt='Alt',
            command='Meta') %}
            {%- for word in (slots.key | lower | replace('page ', 'page') | replace(' bar', 'bar') | replace('arrow', '')
            | replace('+', ' ') | replace('-', ' ') | matching('^\\s*((control|ctrl|shift|alt|command) +)*\\w+\\s*$')).split() -%}
            {{ word if word | length == 1 else keys[word] }}{{ '' if loop.last else '+' }}{%- endfor %}
      - {say: "scroll down [the page]", sets: {key: PageDown}}
      - {say: "scroll up [the page]", sets: {key: PageUp}}
    examples: [press enter]
    frames: [{act: press, takes: {key: "text:key"}, builds: *key}]
    asks: press {{ arguments.key }} in the browser
    says: *arrival

  browser_tabs:
    readOnlyIf: "{{ arguments.action == 'list' }}"
    lowRiskIf: >-
      {{ arguments.action == 'select' or arguments.action == 'new' and arguments.url | default('http://') | found('(?i)\\Ahttps?://') }}
    offers:
      tab:
        arguments: {action: list}
        entries: >-
          {{ result.content | found_all('^- (?P<value>[0-9]+): (?:\\(current\\) )?\\[(?P<name>.*)\\]\\((?P<kind>)') }}
        place: among the tabs
        kinds: {"": [tab]}
        fleeting: true
    phrases:
      - {say: "((list|show [me]) [all] [the|my] [open|browser] tabs|(what|which) tabs are open)", sets: &lists {action: list}}
      - {say: "(open (a new|another|a) tab [(at|with|on) {url:url}]|open {url:url} in (a new|another) tab)", sets: &opens {action: new}}
      - say: "(switch|go) to tab [number] {number:place}"
        sets: &selects {action: select}
        builds: &numbered {index: "{{ (slots.place | string | matching('^[1-9][0-9]*$') | int) - 1 }}"}
      - {say: "(switch|go) [back] to the {live_tab:index} tab", sets: *selects}
      - {say: "close (the|this) [current] tab", sets: &closes {action: close}}
      - {say: "close tab [number] {number:place}", sets: *closes, builds: *numbered}
      - {say: "close the {live_tab:index} tab", sets: *closes}
    examples: [list the tabs, open a new tab, switch to tab 2, close this tab]
    frames:
      - {act: tabs, sets: *lists}
      - {act: new_tab, may: {url: "url:url"}, sets: *opens}
      - {act: switch_tab, takes: {number: "number:place"}, sets: *selects, builds: *numbered}
      - {act: switch_tab, takes: {number: "live_tab:index"}, sets: *selects}
      - {act: switch_tab, takes: {element: "live_tab:index"}, asks: {element: "Which tab?"}, sets: *selects}
      - {act: close_tab, takes: {number: "number:place"}, sets: *closes, builds: *numbered}
      - {act: close_tab, takes: {number: "live_tab:index"}, sets: *closes}
      - {act: close_tab, may: {element: "live_tab:index"}, sets: *closes}
    asks: >-
      {{ dict(list='list the tabs', new='open a tab', select='switch to', close='close')[arguments.action] }}
      {%- if arguments.action in ['select', 'close'] %}
      {{ 'tab %d' % (arguments.index + 1) if arguments.index is number else 'that tab' if 'index' in arguments else 'this tab' }}{% endif %}
      {{- ' at ' ~ arguments.url if arguments.url }}
    says: >-
      {% set tabs = result.content.partition('\n###')[0] | found_all('^- [0-9]+: (?P<now>\\(current\\) )?\\[(?P<name>.*)\\]\\(') %}
      {% set now = tabs | selectattr('now') | map(attribute='name') | first | default('') | excerpt(80) or 'a blank one' %}
      {% if arguments.action == 'list' %}{{ tabs | length | counted('tab') | capitalize }}{{ ':' if tabs else '.' }}
      {% for one in tabs[:8] %}{{ loop.index }}, {{ one.name | truncate(40) or 'blank' }}{{ ' (this one)' if one.now }}. {% endfor %}
      {% else %}{{ dict(new='Opened a tab.', select='Switched tabs.', close='Closed the tab.')[arguments.action] }}
      {% if tabs %}The page is {{ now | sentence }}{% endif %}{% endif %}

  browser_take_screenshot:
    readOnlyIf: *no_file
    confined: true
    phrases:
      - {say: "(take a (screenshot|screen shot)|screenshot <page>) [of <page>]", sets: &picture {scale: css}}
      - {say: "take a (screenshot|screen shot) of the (whole|full) page", sets: {scale: css, fullPage: true}}
    examples: [take a screenshot]
    frames: [{act: screenshot, sets: *picture}]
    asks: take a screenshot{{ ', and write it to ' ~ arguments.filename if arguments.filename }}
    says: Took a screenshot.

  browser_close:
    phrases: ["(close|quit) (the|my) browser"]
    examples: [close the browser]
    frames: [{act: close_browser}]
    asks: close the browser, with all its tabs
    says: Closed the browser.

  browser_handle_dialog:
    lowRiskIf: "{{ not arguments.accept }}"
    phrases:
      - {say: "accept the (dialog|alert)", sets: {accept: true}}
      - {say: "(dismiss|close) the (dialog|alert)", sets: {accept: false}}
    examples: [dismiss the dialog]
    asks: "{{ 'accept' if arguments.accept else 'dismiss' }} the page's dialog"
    says: *arrival

  browser_hover:
    lowRiskIf: *always
    phrases: ["hover (over|on) [the] {live_element:target} [<noun>]"]
    examples: [hover over the help link]
    asks: hover over {{ arguments.element | default(arguments.target) }}
    says: The pointer is on {{ arguments.element | default('it') | excerpt(60) }}.

  browser_find:
    readOnlyIf: *no_file
    confined: true
    hides: *passwords
    phrases: ["(search <page> for {text:text}|(find|search for) {text:text} on <page>)"]
    examples: [search the page for opening hours]
    asks: search the page
    says: >-
      {% set count = result.content | found('^Found ([0-9]+) match') %}
      {% if count %}The page has "{{ arguments.text or arguments.regex }}" in {{ count | int | counted('place') }}.
      {% elif result.content | found('^No matches found') %}"{{ arguments.text or arguments.regex }}" isn't on the page.{% endif %}

  browser_wait_for:
    readOnly: true
    risk: low
    confined: true
    phrases: ["wait (for|until) <page> (to say|says) {text:text}"]
    examples: [wait until the page says done]
    asks: wait for the page
    says: "{{ 'The page says that now.' if arguments.text else 'Waited.' }}"

  browser_console_messages:
    readOnlyIf: *no_file
    confined: true
    phrases: [{say: "(show [me]|read) the (browser|page's) console", sets: {level: info}}]
    examples: [show the browser console]
    asks: read the browser's console

  browser_network_requests:
    readOnlyIf: *no_file
    confined: true
    phrases: [{say: "(show [me]|list) the [page's] network requests", sets: {static: false}}]
    examples: [list the network requests]
    asks: list the page's requests

  browser_resize:
    lowRiskIf: *always
    phrases: ["resize the (browser|window) to {number:width} by {number:height}"]
    examples: [resize the browser to 800 by 600]
    says: Resized the browser.

  browser_emulate_media:
    lowRiskIf: *always
    phrases:
      - {say: "show <page> in dark mode", sets: {colorScheme: dark}}
      - {say: "show <page> in light mode", sets: {colorScheme: light}}
    examples: [show the page in dark mode]
    says: Changed how the page is shown.

  # These are always asked about. A request's headers hold cookies.
  browser_network_request:
    phrases: ["show [me] network request {number:index}"]
    examples: [show network request 2]
  browser_drag:
    phrases: ["drag [the] {known_element:startTarget} (to|onto) [the] {known_element:endTarget} on <page>"]
    says: Dragged it.
  browser_evaluate:
    phrases: ["evaluate {text:function} on <page>"]
    examples: ['evaluate "() => document.title" on the page']
  browser_run_code_unsafe:
    phrases: ["run the playwright code {text:code}"]
  browser_file_upload:
    reveals: [paths]
    phrases: [{say: "upload {file:path} to <page>", builds: {paths: ["{{ slots.path | under(workspace) }}"]}}]
    asks: upload {{ arguments.paths | listed }} to the page
    says: Uploaded it.
  browser_drop: {reveals: [paths]}
  browser_fill_form:
    secretIf:
      fields: >-
        {{ arguments.fields | string
        | found('(?i)(?<![a-z])(pass(word|code|phrase)|pin|secret|token|api.?key|cv[cv]|card.?number)(?![a-z])') }}

signatures:
  browser_snapshot:
    description: Capture accessibility snapshot of the current page
    optional: {target: string, filename: string, depth: number, boxes: boolean}
  browser_navigate: {description: Navigate to a URL, required: {url: string}}
  browser_navigate_back: {description: Go back to the previous page}
  browser_click:
    description: Perform click on a web page
    required: {target: string}
    optional: {element: string, doubleClick: boolean, button: left|right|middle, modifiers: [Alt|Control|ControlOrMeta|Meta|Shift]}
  browser_type:
    description: Type text into editable element
    required: {target: string, text: string}
    optional: {element: string, submit: boolean, slowly: boolean}
  browser_select_option:
    description: Select an option in a dropdown
    required: {target: string, values: [string]}
    optional: {element: string}
  browser_press_key: {description: Press a key on the keyboard, required: {key: string}}
  browser_tabs:
    description: "List, create, close, or select a browser tab"
    required: {action: list|new|close|select}
    optional: {index: number, url: string, isolatedContext: string}
  browser_take_screenshot:
    description: Take a screenshot of the current page
    required: {scale: css|device}
    optional: {element: string, target: string, type: png|jpeg|webp, filename: string, fullPage: boolean}
  browser_close: {description: Close the browser}
  browser_handle_dialog: {description: Handle a dialog, required: {accept: boolean}, optional: {promptText: string}}
  browser_hover: {description: Hover over element on page, required: {target: string}, optional: {element: string}}
  browser_find:
    description: Search the accessibility snapshot of the current page
    optional: {text: string, regex: string, maxResults: number, filename: string}
  browser_wait_for: {description: Wait for text to appear, optional: {time: number, text: string, textGone: string}}
  browser_console_messages:
    description: Returns all console messages
    required: {level: error|warning|info|debug}
    optional: {all: boolean, filename: string}
  browser_network_requests:
    description: Returns a numbered list of network requests
    required: {static: boolean}
    optional: {filter: string, all: boolean, filename: string}
  browser_network_request:
    description: Returns full details (headers and body) of a single network request
    required: {index: integer}
    optional: {part: request-headers|request-body|response-headers|response-body, filename: string}
  browser_resize: {description: Resize the browser window, required: {width: number, height: number}}
  browser_emulate_media:
    description: Emulate CSS media features for the page
    optional: {colorScheme: light|dark, reducedMotion: reduce|no-preference, forcedColors: active|none, contrast: more|no-preference, media: screen|print}
  browser_drag:
    description: Perform drag and drop between two elements
    required: {startTarget: string, endTarget: string}
    optional: {startElement: string, endElement: string}
  browser_evaluate:
    description: Evaluate JavaScript expression on page or element
    required: {function: string}
    optional: {element: string, target: string, filename: string}
  browser_run_code_unsafe: {description: Run a Playwright code snippet, optional: {code: string, filename: string}}
  browser_file_upload: {description: Upload one or multiple files, optional: {paths: [string]}}
  browser_drop:
    description: Drop files or MIME-typed data onto an element
    required: {target: string}
    optional: {element: string, paths: [string], data: object}
  browser_fill_form:
    description: Fill multiple form fields
    required: {fields: [{element: string, target: string, name: string, type: textbox|checkbox|radio|combobox|slider, value: string}]}

tests:
  - {say: go to localhost port 3000, calls: [{tool: browser_navigate, arguments: {url: "http://localhost:3000"}}]}
  - {say: press control a, calls: [{tool: browser_press_key, arguments: {key: Control+a}}]}
