# What can be said about an agent, and what is said back.

rules:
  agent: "[the|my|our|that|this] [coding|ai] agent"
  agents: "[the|my|our|that|this|all [the|my]] [coding|ai] (agent|agents)"
  # Whisper may drop the apostrophe.
  its: "[the|my|our|that] [coding|ai] (agent's|agents|agents'|agent)"
  undo: "[<regret>] (undo|revert|reverse|take back|roll back)"
  made: "[just] (did|made|changed|has (done|made|changed))"
  lately: "(in|over|during|from|for|within|of) the (last|past) <time>"
  time: "({duration:time}|{roughly})"
  deeds: "(<deed>|ones|things|steps|changes|commands|chains|actions|edits|operations|calls)"
  line: "(that|it|this|(that|this) (command|line|program))"
lists:
  roughly:
    "(half hour|half-hour)": {seconds: 1800}
    "[a] few minutes": {seconds: 300}
    "couple [of] minutes": {seconds: 120}
    "couple [of] hours": {seconds: 7200}
# In minutes.
units: {second: 0.016666666666666666}

wants:
  - "what (does|did|do) (<agents>|it) (want|need) [to (do|know|say|run|delete|change)|from me]"
  - "what (is|was) <agent> (asking [me] [for|to do]|waiting (for|on)|saying)"
  - "what did <agent> [just] (ask [me] [for]|say)"
  - "(does <agent> (want|need) (anything|something|me)|is <agent> waiting [for (me|anything|something)])"
  - "([read|say|repeat|show [me]|tell me|what is|what was] <its> (question|request|message)|any (questions|messages) from <agents>)"
did:
  - "what did <agents> [just] (do|change|run) [last|just now|<lately>]"
  - "what (has|have) <agents> [just] (done|changed|been doing|been up to) [<lately>]"
  - "what is <agent> (doing|up to|working on)"
  - "(what (is|was)|tell me|show [me]) <its> (last|latest) <deed>"
  - "(tell|show) me what <agent> <made>"
undoLast:
  - "<undo> <its> (last|latest|previous|most recent) <deed>"
  - "<undo> (the (last|latest) <deed> [that]|what) <agent> <made> [last]"
  - "<undo> <its> (change|edit)"
undoSeveral:
  - "<undo> <its> (last|latest|previous|most recent) {number:count} <deeds>"
  - "<undo> the (last|latest|previous|most recent) {number:count} <deeds> [that] <agent> <made>"
undoSince:
  - "<undo> (everything|all|all [of] the changes|anything|whatever|what|the changes) [that] (<agents>|it) <made> <lately>"
  - "<undo> (everything|all|all [of] the changes|the changes) [that] (<agents>|it) <made>"
  - "<undo> [all [of]] <its> (changes|edits|work) [<lately>]"
  - "<undo> <its> (last|past) <time>"
# It accepts the offer to.
undoThem: ["undo (them|those|these) [all|changes]", "undo all of them"]
stop: ["[no] (stop|cancel|abort|halt|pause|kill) <agents>", "(make|tell) <agents> [to] stop"]
goOn: ["(let <agents> (go on|carry on|continue|resume|work)|(resume|unpause) <agents>|<agent> (can|may) (go on|carry on|continue))"]
# These approve, so they count only where an approval would.
allow:
  - "(let <agent> (run|do)|allow <agent> to (run|do)|<agent> (can|may) run|let it run) <line> [without asking] for [the next] <time> [without asking]"
  - "(let <agent> run|allow <agent> to run) <line>"
listAllowed:
  - "what (can|may) <agents> run [without asking]"
  - "([list|show [me]|tell me] what (is <agent>|<agent> is) allowed to (run|do)|what (have|did) i let <agent> run)"
disallow:
  - "(stop letting|do not let) <agents> run (<line>|anything|things) [anymore|any more|without asking|for <time>]"
  - "(stop allowing <agents> [to run (<line>|anything)]|revoke <its> (allowance[s]|permission[s]))"
# The rest of the utterance is dictation.
tell: "((tell|ask|answer|remind|message) <agent>|(say|reply) to <agent>|let <agent> know|have the agent|get the agent to|hey agent)"
afterThat: [the, i, we, it, you, my, our, there, this, they]
# A sentence with one of these openings and one of these mentions is about an agent, even if no phrase fits it. No parser
# gets it, since "undo everything the agent did today" is no reason to throw away all uncommitted changes.
unclear:
  opens: "(<undo>|discard|throw (away|out)|get rid of|delete|remove|reset|restore|put back|wipe|let|allow)"
  mentions: >-
    ((the|my|that) [coding|ai] (agent's|agents')|(everything|anything|whatever|what|all|changes|files) [that] (<agents>|it) [just|has|have]
    (did|done|made|changed|wrote|written|created|added|touched|edited|deleted)|(let|allow) the agent)
# While a `listen` waits, only these requests are for Saychain.
whileListening: {cancel: cancel, sayAgain: again}

replies:
  name: "{{ 'the agent' if not name else 'the %s' % name if name.lower().endswith('agent') else 'the %s agent' % name }}"
  time: >-
    {% if seconds % 3600 == 0 %}{{ (seconds // 3600) | counted('hour') }}
    {% elif seconds % 60 == 0 %}{{ (seconds // 60) | counted('minute') }}{% else %}{{ seconds | counted('second') }}{% endif %}
  onlyAPerson: Only a person can answer for an agent, or steer one.

  unclear: >-
    I didn't understand that, so I did nothing. You can say "undo the agent's last change", "undo everything it did in the
    last ten minutes", or when it asks, "let the agent run that for an hour".

  # Its questions and its speech
  consent: "{{ agent | opening }} wants your approval. {{ question }}"
  unsayable: "{{ agent | opening }} wants your approval for something that I can't say in full. Read it on the page, and answer there."
  says: >-
    {{ agent | opening }} says: "{{ text }}"
  asks: >-
    {{ agent | opening }} asks: "{{ text }}" Your next words go to it.
  wakeFirst: >-
    I'm asleep, so start with "{{ phrase }}".
  othersWait: "{{ count }} questions are waiting. Here is one."
  withdrawn: The agent's question is no longer open, so I did nothing with that.
  toolAsks: The agent's call is under way, and its tool has a question for the agent.
  wantsNothing: No agent is waiting for you.
  ownFirst: An agent is waiting, but your own question comes first.
  notAsked: >-
    That approved nothing. An agent is waiting: ask "what does the agent want?" to hear it.
  anotherWaits: >-
    The agent has another question: ask "what does the agent want?".
  tooSoon: That came before I had finished, so I did nothing with it.
  passPhrase: >-
    That yes may have been for something else. To go ahead, say "{{ phrase }}".
  declined: I told the agent no.
  forAgent: "For the agent: {{ speech }}"
  whatToTell: What should I tell the agent?
  told: >-
    I told {{ agent }}: "{{ words | excerpt(80) }}"
  kept: >-
    No agent is listening, so I'll keep that for an hour, for the next that does.
  tooMuchKept: No agent has collected your last {{ count }} messages, so I didn't keep that one.
  gaveUp: >-
    The agent has stopped waiting, so I did nothing with that. To pass it on, start with "tell the agent".
  unanswered: I gave the agent no answer.

  # What it did
  didNothing: No agent has done anything through Saychain here.
  did: >-
    {% if status == 'running' %}{{ agent | opening }}'s call to {{ action }} is running.
    {% elif status == 'needs_confirmation' %}{{ agent | opening }} asked to {{ action }}, and is waiting for approval.
    {% else %}{{ age | ago | opening }}, {{ agent }} {{ 'had me' if status == 'completed' else 'asked to' }} {{ action }}.
    {{ {'failed': 'That failed.', 'cancelled': 'That was cancelled.', 'paused': 'That is paused.'}.get(status, '') }}{% endif %}
  lastChange: "The last change that stands, {{ age | ago }}, was {{ agent }}'s call to {{ action }}."
  didSince: >-
    From the last {{ time }}, {{ actions | length | counted('change') }} of an agent's {{ 'stand, newest first' if actions[1:] else 'stands' }}:
    {{ actions | listed('and', 8) }}.
  wasUndone: "It has been {{ 'partly' if partly }} undone."
  noChange: "No change of an agent's stands{{ ' from the last ' ~ time if time }}."
  stillAtWork: >-
    The agent is still at work on that. Wait for it, or say "stop the agent".
  noUndo: I can't undo {{ agent }}'s call to {{ actions | listed('or') }}.
  inTheWay: I can't undo {{ agent }}'s call to {{ action }}. {{ reason }}
  offerOne: Shall I undo {{ agent }}'s call to {{ action }}, from {{ age | ago }}?
  offerAll: >-
    {% if time %}In the last {{ time }}, {{ agent }} made {{ actions | length | counted('change') }} that I can undo
    {%- else %}{{ 'Fewer than that stand.' if fewer }} I can undo {{ actions | length }} of {{ agent }}'s latest changes{% endif %}{{ ', newest first' if actions[1:] }}:
    {{ actions | listed('and', 8) }}. {{ lasting }} {{ "Another agent's changes will stay." if others }}
    I'll leave anything that has changed since. Shall I undo {{ 'them' if actions[1:] else 'it' }}?
  tooMany: That is more than {{ count }} changes, so I undid none. Ask for fewer.
  undid: >-
    {% if actions[1:] %}Undid {{ actions | length }} of the agent's changes: {{ actions | listed }}.
    {% else %}Undid the agent's call to {{ actions[0] }}.{% endif %}
  notUndone: "I {{ 'undid only part of' if partly else 'left' }} its call to {{ action }}. {{ reason }}"
  lasts: "{{ 'The rest' if partly else 'That' }} can't be undone."
  moreLeft: I left {{ count }} more.
  redoOne: I can't redo those together. Each is under History.
  stopped: >-
    {% if actions %}I stopped the agent's call to {{ actions | listed }}, and kept what was done.{% endif %}
    {{ 'It' if actions else 'The agent' }} can't change anything through Saychain for {{ time }}, or until you say "let the agent go on".
    {% if lines %}It must ask again before it runs {{ lines | listed('or') }}.{% endif %}
  goesOn: The agent can go on.

  # What it may run
  howLong: >-
    For how long? Say "let the agent run that for an hour", or another time, up to a day.
  allowWhat: >-
    That only works when an agent asks to run a program, or has just run one.
  notALine: That only covers one program line, and never a dangerous one.
  allowed: >-
    For {{ time }}, {{ agent }} can run {{ line | excerpt(120) }} here without asking.
    It could change what that line does, by editing the files that it uses. To end that, say "stop letting the agent run that".
  allowance: "{{ line | excerpt(120) }} for another {{ minutes | counted('minute') }}"
  allowances: >-
    {% if lines %}The agent can run {{ lines | listed('and', 8) }}, without asking.{% else %}The agent must ask before it runs any program.{% endif %}
  disallowed: The agent must ask again before it runs {{ lines | listed('or', 8) }}.
