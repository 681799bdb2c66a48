# What Saychain says, apart from what packs say about their own tools. Each is a Jinja template.

# Pieces
counted: "{{ number or 'no' }} {{ noun }}{% if number != 1 %}{{ 'es' if noun.endswith(('s', 'ch')) else 's' }}{% endif %}"
noun: "{{ group }} {{ kind or 'item' }}"
more: "{{ number }} more"
cutShort: "{{ text }}… The rest is on screen."
checking: check whether
root: the workspace
ago: "{{ number | counted(unit) }} ago"
justNow: just now
timeUnits: {minute: 60, hour: 3600, day: 86400, month: 2629800, year: 31557600}
sizeUnits: [bytes, kilobytes, megabytes, gigabytes, terabytes]

# Whisper's prompt. If Whisper echoes it, the most that any part of it can do is stop a chain.
# Commas in it make Whisper write them everywhere, and run words together. Only `choices` are said as a list.
vocabulary: >-
  {{ 'We have ' ~ names | join(' and ') ~ '.' if names }}
  I can {{ words | join(' or ') }}{{ ' things such as ' ~ choices | join(', ') if choices }}. Or I can pause, cancel or abort.

# Not understood
empty: I didn't catch a command.
silence: I didn't hear anyone speak.
unintelligible: I couldn't make that out. Please say it again.
unclearYes: I couldn't tell if that was a yes. To go ahead, say "confirm please".
unknown: >-
  I didn't understand "{{ doubt.heard | excerpt(120) }}"{{ ', so I did none of it' if partial }}.
  {% if again %}You can say just that part again.{% endif %}
  {% if example %}Something like "{{ example }}" would work.{% endif %}
negated: All right, I did nothing.
clipped: That sounded unfinished, so I did none of it.
symbolic: A symbolic chain can't be used here. Say it in words.
tooComplex: That is too long for me to follow. Say it in parts, or put dictated text in quotes.
invalid: "{{ problems | join(' ') }} I did none of it."
noReferent: >-
  I don't know what "{{ doubt.heard }}" should apply to.
unclearCorrection: I couldn't tell what you took back, so I did nothing. Please say the whole command again.
namesPosition: Say which line it goes before or after. If all of those words are the text, put them in quotes.
describesCode: I compose nothing. Dictate it word for word, or put it in quotes.
noLine: I don't know which line "{{ doubt.heard }}" is, so I did nothing.
noSymbol: I don't know what "{{ doubt.heard }}" is in the code, so I did nothing. Say its name.
noNextPlace: That was the last one.
noPreviousPlace: That was the first one.
namesCharacters: I replace words, as they are given. For characters, type them in quotes.
notForWorkflow: >-
  {{ doubt.heard }} is a workflow, and I can't fit the rest to it, so I did nothing. For a program, say "run the command".
reported: That didn't sound like a request, so I did nothing.
qualifier: >-
  I can't honour "{{ doubt.heard | excerpt(120) }}", so I did none of it.
unsayable: "{{ tool | capitalize }} needs its {{ name }} in a form that I can't take from words, so I did nothing."
routerLoading: >-
  I didn't understand "{{ doubt.heard | excerpt(120) }}". I'm still loading the model that reads other servers' commands, so try again in a moment.
routerFailed: >-
  I didn't understand "{{ doubt.heard | excerpt(120) }}". The model that reads other servers' commands couldn't be loaded. The log says why.

# Questions
whatValue: >-
  {% if flag %}{{ name | capitalize }}: yes or no?
  {% elif choices %}Which {{ name }}: {{ choices | listed('or') }}?
  {% else %}What is the {{ name }}, for {{ tool }}?{% endif %}
caveat: >-
  {% if left_out %}I can't use "{{ left_out[0] }}".{% else %}I'm not sure that I understood.{% endif %}
isThisIt: >-
  {% if left_out %}I can't use "{{ left_out[0] }}".{% endif %}
  Do you mean {{ tool }}{% for name, value in values %}{{ ', with' if loop.first else ' and' if loop.last else ',' }}
  {{ name }} {{ value | listed if value is sequence and value is not string else value | string | excerpt(120) }}{% endfor %}?
shallI: Shall I {{ action }}?
# The filters of a search for files.
sought: >-
  {% if filters.keys() | reject('in', ['path', 'recursive']) | list %}{{ lead }}
  {{ 'the' if filters.order and lead != 'the' }} {{ filters.limit if filters.limit and filters.limit > 1 }} {{ filters.order }}
  {{ {true: 'empty', false: 'non-empty'}.get(filters.empty, '') }} {{ filters.patterns | default([]) | listed('or') }}
  {{ {'folder': 'folder', 'any': 'item'}.get(filters.kind, 'file') }}{{ 's' if filters.limit != 1 }}
  {% for name, words in {'names': 'named', 'starts_with': 'that start with', 'ends_with': 'that end with', 'name_contains': 'whose names have',
  'except_patterns': 'but not', 'except_paths': 'other than'}.items() if filters[name] %}{{ words }} {{ filters[name] | listed('or') }} {% endfor %}
  {% for name, words in {'older_than_days': 'older', 'newer_than_days': 'newer'}.items() if filters[name] -%}
  {{ words }} than {{ '%g days' % filters[name] if filters[name] > 1 else '%g hours' % (filters[name] * 24) }} {% endfor %}
  {% for name, words in {'larger_than': 'over', 'smaller_than': 'under'}.items() if filters[name] %}{{ words }} {{ filters[name] | size }} {% endfor %}
  {{ 'changed since %s began' % filters.since if filters.since }} {{ "but not today's" if filters.except_today }}{% endif %}
whichFile: "{{ 'Which file is %s in?' % symbol if symbol else 'In which file?' }}"
linesOf: >-
  {% set one = ranges | length == 1 and ranges[0][0] >= ranges[0][1] %}{{ 'line' if one else 'lines' }}
  {% for first, last in ranges %}{{ '' if loop.first else ' and ' if loop.last else ', ' }}{{ first }}{{ ' to %s' % last if last > first }}{% endfor %}
# Where an edit's arguments point.
selected: >-
  {% if line and line is sequence and line is not string %}lines {{ line | listed }} of
  {% elif line %}{{ [[line, until or (line + count - 1 if count else 0)]] | lines if line is number else 'that line' }} of
  {% elif anchor %}the line with "{{ anchor }}" in
  {% elif until %}the lines up to {{ until }} of
  {% elif edge %}the {{ edge }} {{ '%s lines' % count if count else 'line' }} of{% endif %}
  {{ (symbol or owner) ~ ' in' if symbol or owner }} {{ path }}
notAnUndo: To take the last change back, say "undo that".
whichTool: "Which one: {{ tools | listed('or') }}?"
whichServer: "On which server: {{ servers | listed('or') }}?"
unsure: "{{ doubt.ask }}"
twoMeanings: "{{ doubt.ask }}"
warmUp: Could you find 2 things for me in South Africa on Friday at 3 pm, and then tell me about them?
sentOn: "{{ verb }} it to {{ place }}"
incomplete: "{{ doubt.ask }}"
which: "Which one: {{ doubt.options | listed('or') }}?"
whichHeard: >-
  Did you say "{{ options[0] | excerpt(400) }}"{% if options[1:] %} or "{{ options[1] | excerpt(120) }}"{% endif %}?
didYouMean: "I can't find {{ doubt.heard }}. Did you mean {{ doubt.options | listed('or') }}?"
twin: >-
  I can't find {{ doubt.heard }}. Do you mean {{ doubt.options[:-1] | listed('or') }}, or a new one?
notHere: "{{ doubt.heard }} isn't in {{ doubt.working_directory | place }}. Do you mean the one in {{ doubt.options | map('folder') | map('place') | listed('or') }}?"
wrongKind: "{{ doubt.heard }} isn't the kind of thing that I can do that to, so I did nothing."
noFile: "I can't find {{ doubt.heard }}{{ '. Which one do you mean?' if doubt.answerable else ', so I did nothing.' }}"
noFolder: >-
  I can't find a folder called {{ doubt.heard }}{{ '. Which one do you mean?' if doubt.answerable else ', so I did nothing.' }}
whichListed: "That could be {{ doubt.options | listed('or') }}, so I did nothing. Say it again with the whole name."
notListed: >-
  {% if doubt.ask %}{{ doubt.ask }}{% else %}I don't know "{{ doubt.heard }}", so I did nothing.
  {% if doubt.options %}I know {{ doubt.options | listed }}.{% else %}The project names nothing of that sort.{% endif %}{% endif %}
notOffered: >-
  I can't find "{{ heard | excerpt(80) }}"{{ ' ' ~ place if place }}, so I did nothing.
  {% if labels %}It has {{ labels | map('excerpt', 40) | listed }}.{% endif %}
serverDown: "The {{ server }} server isn't available, so I did nothing. {{ problem | excerpt(160) | sentence }}"
serversDown: "If that was for {{ servers | listed('or') }}: {{ 'it is' if servers | length == 1 else 'they are' }} down."
whatIs: >-
  What do you mean by "{{ doubt.heard }}"?
noContent: >-
  I have no text for "{{ doubt.heard }}". What should it say?

# About commands
help: >-
  {% for server, sayings in servers.items() %}For {{ {'workspace': 'your files', 'workflow': 'your workflows'}.get(server, server) }}, say
  {{ sayings[:3 if loop.first else 1] | listed('or') }}. {% endfor %}
  Join commands with "and then", or say "undo that". For more, ask "what can I do with
  {{ {'workspace': 'files', 'workflow': 'workflows'}.get(servers | list | last, servers | list | last | default('files')) }}".
helpWith: "For {{ topic }}, say {{ sayings | listed('or', 8) }}."
aliases: >-
  {% for name, path in aliases.items() %}"{{ name }}" means {{ path | place }}. {% else %}You have no aliases.{% endfor %}
would: >-
  {% if actions %}That would {{ actions | listed('and', 8) }}.{% else %}As things are, that would do nothing.{% endif %}
  {{ "It couldn't all be undone." if irreversible }} {{ 'I would ask first.' if asks }} I did none of it.
wouldAsk: "I would have to ask: {{ question }}"
wouldBeDenied: "It would be refused. {{ reason }}"
undo: undo
undoHowFar: I can't tell how far back that goes. Say "undo that", once for each sentence.
restLeft: I did none of the rest.
alreadyRan: >-
  That has already run. To change it, say "undo that, I meant {{ words | excerpt(80) }}".
repeatWhat: Nothing has just run. Say the command itself, or "redo" to take back an undo.

# Consent
confirm: >-
  {% if request.stale %}Something has changed since you confirmed.{% endif %}
  This will {{ actions | listed('and', 6) }}.
  {{ notes[:4] | join(' ') }}{% if notes[4:] %} The like goes for {{ notes[4:] | length }} more.{% endif %}
  {% if irreversible %}{{ 'That' if actions | length == 1 else 'Not all of that' }}
  {{ "can't" if actions | length == 1 else 'can' }} be undone.{% endif %}
  {% if request.mode == 'critical' %}It is marked critical: it may affect the whole machine.{% endif %}
  {% if wiring %}That can change which programs run.{% endif %}
  {% if secret %}That may reveal a secret.{% endif %}
  Say "{{ request.phrase }}" to go ahead{% if later %}, or "confirm all" to also {{ later | listed('and', 6) }}{% endif %}.
conditionally: "{{ action }} if the condition holds"
upTo: "{{ action }} up to {{ tries }} times"
genericAction: >-
  use {{ tool | replace('_', ' ') }} on {{ server }}
  {%- if count > 1 %} {{ count }} times{% endif %}{{ ', with ' ~ values | listed('and', 8) if values }}
argument: "{{ name | replace('_', ' ') }} {{ value | string | excerpt(80) }}"
tooWeak: >-
  For this one, say "{{ request.phrase }}", or say "cancel".
stillWaiting: >-
  I'm still waiting: say "{{ request.phrase }}" or "cancel".
otherTalk: >-
  I've heard other talk since I asked. If you mean yes, say "{{ phrase }}".
affirmative: "yes"
partAgain: >-
  I didn't understand "{{ doubt.heard | excerpt(80) }}". You can say just that part again.
leftOut: "…"
nothingToLeaveOut: There is no part that I can leave out. Please say the whole command.
mayLimit: >-
  I can't leave out "{{ words | excerpt(80) }}", since it may limit the rest. Say that part again, or the whole command.
nowhereBack: There is no folder to go back to. To take back a change, say "undo that".
noLongerOpen: That question is no longer open.
expired: That question has expired, so I didn't go ahead.
anotherQuestion: That answer was for an earlier question.
nothingToConfirm: Nothing is waiting to be confirmed.
noSay: Only a person can approve, on the page or with a token that allows it.
notYours: That chain was started with another token, or by another way in.
notYourSession: That session belongs to another token.
notAmended: >-
  I couldn't fit "{{ words | excerpt(80) }}" into that command.
notAlways: >-
  "Always" only covers one tool that reads, or one program line of your own: never a critical one, and a dangerous one only after you confirm it.
nowAllowed: >-
  I'll run {{ line | excerpt(120) }} here without asking, until you say "stop allowing that".
allowed: "{% if lines %}I run {{ lines | listed('and', 8) }} without asking.{% else %}Nothing is always allowed here.{% endif %}"
noLongerAllowed: I'll ask again before I run {{ lines | listed('or', 8) }}.
placed: "{{ action }}{{ ' in ' ~ places | listed if places }}{{ ' on the %s server' % server if server }}"
holding: "{{ action }} ({{ files | counted('file') }}{{ ' or more' if files >= 10000 }})"
denied: "{{ error | sentence }} I did none of it."
superseded: I dropped the command that was waiting.

# Results
unperformed: No language model is set up, so {{ tool | replace('_', ' ') }} gave only its prompt.
# The name as it is, a colon and the quotation marks are what a secret is known by.
dataField: >-
  {{ name }}: {{ ('yes' if value else 'no') if value is boolean
  else '"%s"' % (value | excerpt(80)) if ' ' in value | string else value | string | excerpt(80) }}
dataList: >-
  {{ name ~ ':' if name }} {{ count | counted('item') }}
  {%- if labels %} ({{ labels[:3] | map('excerpt', 60) | join(', ') }}{{ ' and more' if count > labels[:3] | length }}){% endif %}
dataValue: "{{ ('yes' if value else 'no') if value is boolean else value }}"
dataTable: >-
  {% if count != 1 or partial or not rows[0] %}{{ 'More than ' if partial }}{{ count | counted('row') | capitalize }}{{ '. ' if count }}{% endif %}
  {%- if 0 < rows | length < count %}The first has {% endif %}{{ rows | map('join', ', ') | select | join('; ') }}
dataColumn: >-
  {{ 'More than ' if partial }}{{ values | length | counted('row') }} of {{ name }}:
  {{ values[:5] | map('string') | map('excerpt', 40) | join(', ') }}{{ ' and more' if values[5:] }}
whichSearch: >-
  It can search {{ nouns | listed }}. Say which, as in "search {{ server }} {{ nouns | first }} for" and your words.
searchElsewhere: >-
  I can also search {{ servers | listed }}: say "search {{ servers[0] }} for {{ text | excerpt(60) }}".
genericResult: >-
  {% if gist %}{{ tool | replace('_', ' ') | replace('-', ' ') | capitalize }}: {{ gist | excerpt | sentence }}
  {% else %}Finished {{ tool | replace('_', ' ') | replace('-', ' ') }}{{ ' ' ~ count ~ ' times' if count > 1 }}.{% endif %}
  {% if attached %}It gave {{ attached | length | counted(attached[0] if attached | unique | list | length == 1 else 'attachment') }}.{% endif %}
failed: >-
  I couldn't {{ action }}. {{ error | excerpt(400) | sentence }}
failedMany: >-
  {{ count }} of them failed. {{ error | excerpt | sentence }}
stopped: "{{ error | sentence }}"
stoppedAtWork: >-
  I stopped "{{ text | excerpt(80) }}".
unknownOutcome: >-
  I tried to {{ action }}, but can't tell whether it happened. {{ error | sentence }} I won't try it again.
skipped: >-
  I skipped {{ texts | listed }}.
quoted: >-
  "{{ text | excerpt(80) }}"
moreOnScreen: There is more on screen.
moreText: "{{ text }}{{ '…' if left }}"
moreItems: "{{ items | listed('and', 10) }}.{{ ' %d to go.' % left if left }}"
noMore: That was all of it.
notHeld: That was a secret, so I haven't kept it. Read it again.
nothingSaid: I haven't said anything yet.
stepBegins: "Next: {{ text | excerpt(80) | sentence }}"
slowStep: "Step {{ number }} of {{ total }}: {{ text | excerpt(80) | sentence }}"
stepsDone: "{{ count | counted('step') | capitalize }} done."
done: Done.
cancelled: Cancelled.
keptChanges: >-
  I kept what was already done. Say "undo that" to take it back.
crashed: Something went wrong inside Saychain, and the chain stopped.

# A server's own question
serverAsks: "The {{ server }} server asks: {{ message | excerpt(300) | sentence }}"
field: >-
  {{ label | excerpt(160) | sentence }}
  {% if options %}{{ options | listed('or', 8) }}?{% elif yes_or_no %}Yes or no?{% endif %}
  {% if optional %}Or say "skip".{% endif %}
fieldRefused: That doesn't fit. {{ reason | excerpt(120) | sentence }}
unanswered: No answer came, so I declined the server's question.
answerElsewhere: That question is for the user, so it can't be answered here.
stillStarting: "{{ servers | listed }} {{ 'is' if servers | length == 1 else 'are' }} still starting."

# Undo
rolledBack: I put back what had been changed.
undone: >-
  Undid {{ texts | listed }}.
left: "I left {{ count | counted('change') }} in place. {{ reasons | join(' ') }}"
irreversible: >-
  I can't undo {{ texts | listed }}.
undoneInDoubt: >-
  I can't tell whether {{ texts | listed }} {{ 'was' if texts | length == 1 else 'were' }} undone, and won't try that again.
undoOlder: >-
  Your last command left nothing to undo. Shall I undo the earlier "{{ chain.transcript | excerpt(80) }}"?
undoThat: >-
  Shall I undo "{{ chain.transcript | excerpt(80) }}"?
undoOwn: >-
  Shall I undo your own "{{ chain.transcript | excerpt(80) }}"?
undoDeed: >-
  {% if not found %}I found no {{ deed }} to undo.{% elif not whole %}The {{ deed }} came with other changes.
  {% else %}The {{ deed }} wasn't your last command.{% endif %} Shall I undo "{{ chain.transcript | excerpt(80) }}"?
nothingDone: That had changed nothing.
partOf: part of {{ text }}
wouldUndo: >-
  Undo would take back {{ texts | listed }}.
wouldLeave: "It would leave {{ count | counted('change') }} in place. {{ reasons | join(' ') }}"

# Listening
asleep: >-
  Sleeping. Say "{{ phrase }}" to wake me.
okay: Okay.
badWakePhrase: >-
  "{{ phrase }}" can't be the wake phrase:
  {% if why == 'short' %}it is too short to tell from other talk.
  {% elif why == 'meaningful' %}it already means something to me.
  {% else %}it is too hard for me to hear.{% endif %}
  Try two or three plain words, such as "hello computer".
wakePhraseInstead: Say "{{ phrase }}" for now.
cutOff: Part of what you said was lost, so nothing was done. Say it again.
saidOverReply: >-
  "{{ text }}" came while I was speaking, so it may have been my own voice. Say it again when I am quiet.
microphoneTaken: Another tab or device took the microphone, so what you were saying was dropped.
# Made ready at the start, so that they are said at once.
frequent: [okay, done, cancelled, paused, unintelligible, silence, rolledBack, nothingToConfirm]

# Steering
nothingTo: >-
  {% if request == 'status' %}Nothing has run yet.
  {% else %}There is nothing to {{ {'previewUndo': 'undo', 'askAgain': 'ask again'}.get(request, request) }}.{% endif %}
busy: That chain is still at work. Wait for it, or say "cancel".
alreadyEnded: That chain has already ended.
elsewhere: That chain belongs to another workspace.
stillSettling: >-
  I can't call back {{ texts | listed }}, which {{ 'is' if texts | length == 1 else 'are' }} under way.
  Nothing more will run, and I'll tell you how it ends.
pausing: I'll pause after this step.
lastStep: This is the last step, so there is nothing to pause before. Say "cancel" to stop it.
paused: Paused. Say "resume" or "cancel".
passingOver: >-
  Going on without {{ texts | listed }}.
goingOn: Going on.
skipping: >-
  I'll skip "{{ text | excerpt(80) }}".
status: >-
  {% if status == 'running' %}On command {{ number }} of {{ total }}{{ ', "%s"' % text | excerpt(80) if text }}.
  {% if seconds > 1 %}About {{ seconds | counted('second') if seconds < 120 else (seconds // 60) | counted('minute') }} to go.{% endif %}
  {% elif status == 'paused' %}Paused{{ ' before "%s"' % text | excerpt(80) if text }}.
  {% elif status == 'needs_confirmation' %}Waiting for you to say "{{ chain.consent.pending.phrase }}".
  {% else %}Nothing is running. "{{ chain.transcript | excerpt(80) }}"
  {% if undone == 'not' %}{{ {'completed': 'is done', 'failed': 'failed', 'cancelled': 'was cancelled'}[status] }}.
  {% else %}{{ 'failed, and' if status == 'failed' }} was {{ 'partly' if undone == 'partly' }} undone.{% endif %}{% endif %}
interrupted: >-
  {% if chain.undoing %}Undoing "{{ chain.transcript | excerpt(80) }}" was interrupted. {{ undone_in_doubt | join(' ') }} Say "undo" to finish.
  {% else %}"{{ chain.transcript | excerpt(80) }}" was interrupted with {{ done | counted('step') }} done.
  {% if in_doubt %}I can't tell how {{ in_doubt | listed }} ended, and won't run it again.{% endif %}
  Say "resume" for the rest, or "undo".{% endif %}
unrecorded: >-
  I can't write to my journal: {{ reason | sentence }}
  {% if paused %}I have paused. Once that is put right, say "resume" or "undo".{% endif %}
takenOver: I lost my hold on that chain, so I did no more of it here. Ask for its status.
