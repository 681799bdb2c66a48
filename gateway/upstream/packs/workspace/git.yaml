# Git. A tool that may wait for a hook or the network counts as a program, and so has that deadline.
server: workspace
vocabulary: [git stage, stash, commit]

rules:
  # Whisper often writes it so.
  git: "(git|get)"
  git_message: "((with|using) [the|a] [commit] message [of]|message|saying|as|-m)"
  git_everything: "(everything|it all|all [of] [the|my] [changes|files|changed files])"
  git_changes: "[the|my] [uncommitted|local] changes"
  git_branch: "([the] {loosely_named_branch:branch} [branch]|[the] branch {loosely_named_branch:branch})"
  git_new_branch: "[a|the] [new] [git] branch [called|named] {loose_name:branch} [(from|off [of]) {loosely_named_branch:base}]"
  git_last_commit: "[the|my] (last|latest|previous) commit"

tools:
  git_status:
    risk: low
    readOnly: true
    yields: {content: content, things: paths}
    examples: [show git status]
    phrases:
      - "([<show>] [the] (git|repo|repository) status|<show> the status of (git|the (repo|repository))|get status)"
      - "((what|which) files have changed|what has changed)"
    conditions:
      - {say: "((anything|something) has changed|there are [any] [uncommitted] changes)", test: &changed {field: changed}}
    frames: [{act: git_status, test: *changed}]
    asks: check git's status
    says: >-
      {% set conflicts = result.files | selectattr('change', '==', 'conflict') | map(attribute='path') | list %}
      {% set rest = result.files | rejectattr('change', '==', 'conflict') | list %}
      {% set staged = rest | selectattr('staged') | map(attribute='path') | list %}
      {% set new = rest | selectattr('change', '==', 'new') | map(attribute='path') | list %}
      {% set gone = rest | selectattr('unstaged') | selectattr('change', '==', 'deleted') | map(attribute='path') | list %}
      {% set edited = rest | selectattr('unstaged') | rejectattr('change', '==', 'deleted') | map(attribute='path') | list %}
      {{ 'On ' ~ result.branch if result.branch else 'On no branch, at ' ~ result.commit }}
      {{- ', in a merge' if result.merging }}, with
      {{ result.paths | length | counted('changed file') if result.changed else 'no changes' }}.
      {% if conflicts %}In conflict: {{ conflicts | listed }}.{% endif %}
      {% if staged %}Staged: {{ staged | listed }}.{% endif %}
      {% if edited %}{{ 'Not staged' if staged else 'Modified' }}: {{ edited | listed }}.{% endif %}
      {% if gone %}Deleted: {{ gone | listed }}.{% endif %}
      {% if new %}New: {{ new | listed }}.{% endif %}
      {% if result.outside %}Outside the workspace, the repository has {{ result.outside | counted('changed file') }}.{% endif %}
      {% if result.ahead %}{{ result.ahead | counted('commit') }} to push.{% endif %}
      {% if result.behind %}{{ result.behind | counted('commit') }} to pull.{% endif %}

  git_current_branch:
    risk: low
    readOnly: true
    yields: {content: branch}
    examples: [what branch am I on]
    phrases: ["(what|which) branch ((am i|are we) on|is this)"]
    frames: [{act: git_current}]
    asks: check the branch
    says: >-
      {{ "You're on " ~ result.branch if result.branch else "You're on no branch, at the commit " ~ result.commit }}
      {{- ', which has no commits yet' if not result.commit }}.
      {% if result.ahead %}{{ result.ahead | counted('commit') }} to push.{% endif %}
      {% if result.behind %}{{ result.behind | counted('commit') }} to pull.{% endif %}

  git_branches:
    risk: low
    readOnly: true
    yields: &content {content: content}
    examples: [list the branches]
    phrases: ["(<show> [all] [the|my] [git] branches|(what|which) branches (are there|do (i|we) have))"]
    frames: [{act: git_branches}]
    asks: list the branches
    says: >-
      {% if not result.branches %}There are no branches yet.
      {% elif result.branches == [result.current] %}The only branch is {{ result.current }}.
      {% else %}{{ result.branches | length }} {{ 'branches' if result.branches[1:] else 'branch' }}: {{ result.branches | listed('and', 8) }}.
      {% if result.current %}You're on {{ result.current }}.{% endif %}{% endif %}
      {% if result.remote %}Only on a remote: {{ result.remote | listed }}.{% endif %}

  git_diff:
    risk: low
    readOnly: true
    deniedWith: [read_file]
    yields: {content: diff}
    examples: [show the diff, show the staged changes]
    phrases:
      - "([<show>] [the|my] git diff|<show> the diff|what (have i|did i) (changed|change))"
      - "(<show> the (diff (of|for)|changes (to|in))|git diff|what did i change in) {items:path}"
      - {say: "(<show> [the|my] staged (changes|diff)|[show [me]] what is staged)", sets: &staged {staged: true}}
      - "(compare|[<show>] [the] [git] diff (of|between)) {loosely_named_branch:branch} (and|with|against) {loosely_named_branch:against}"
      - "([<show>] [the] [git] diff|compare) (against|with) [[the] branch] {loosely_named_branch:against}"
    frames:
      - {act: git_diff, may: {in: "folder:path", things: "", branch: "loosely_named_branch:against"}}
      - {act: git_diff, takes: {base: "loosely_named_branch:against"}, may: {branch: "loosely_named_branch:branch", item: "items:path"}}
      - {act: git_diff, takes: {item: "items:path"}, may: {branch: "loosely_named_branch:against"}}
      - {act: git_diff, takes: {item: "absent_file:path"}, may: {branch: "loosely_named_branch:against"}}
      - {act: git_diff, takes: {item: "pronoun:it"}}
      - {act: git_staged, may: {in: "folder:path", things: ""}, sets: *staged}
      - {act: git_staged, takes: {item: "items:path"}, sets: *staged}
      - {act: git_staged, takes: {item: "absent_file:path"}, sets: *staged}
    asks: "show the {{ 'staged' if arguments.staged }} changes{{ ' to ' ~ arguments.path if arguments.path }}"
    says: >-
      {% set added = result.lines | selectattr('sign', '==', '+') | list %}
      {% set removed = result.lines | selectattr('sign', '==', '-') | list %}
      {% if not (result.files or result.secrets) %}
      {% if arguments.staged %}Nothing is staged{{ ' for ' ~ arguments.path if arguments.path }}.
      {% else %}There are no changes{{ ' to ' ~ arguments.path if arguments.path else ' to tracked files' if result.untracked }}
      {{- ' against ' ~ arguments.against if arguments.against }}.{% endif %}
      {% elif result.lines and result.files[0].change == 'modified' and result.lines | selectattr('text') | list %}
      {{ 'Staged in' if arguments.staged else 'In' }} {{ result.files[0].path }}:
      {% if added | length == removed | length %}{% for one in added %}
      Line {{ one.line }} was "{{ removed[loop.index0].text | excerpt(100) }}", and is now "{{ one.text | excerpt(100) }}".{% endfor %}
      {% else %}{% for one in result.lines if one.text %}
      {% if one.sign == '+' %}Line {{ one.line }} is new: "{{ one.text | excerpt(100) }}".
      {% else %}"{{ one.text | excerpt(100) }}" is gone from line {{ one.line }}.{% endif %}{% endfor %}{% endif %}
      {% elif result.files %}{{ 'Staged:' if arguments.staged }}
      {% for one in result.files[:5] %}{{ one.path }}
      {% if one.change == 'added' %}is new{{ ', with ' ~ one.added | counted('line') if one.added }}.
      {% elif one.change != 'modified' %}is {{ one.change }}.
      {% elif one.added and one.removed %}has {{ one.added | counted('line') }} added and {{ one.removed }} removed.
      {% elif one.added or one.removed %}has {{ (one.added or one.removed) | counted('line') }} {{ 'added' if one.added else 'removed' }}.
      {% else %}has changed.{% endif %}{% endfor %}
      {% if result.files[5:] %}And {{ result.files[5:] | length | counted('more file') }}.{% endif %}{% endif %}
      {% if result.untracked %}New, and not in the diff: {{ result.untracked | listed }}.{% endif %}
      {% if result.secrets %}I left out the changes to {{ result.secrets | listed }}, which may be secret.{% endif %}

  git_log:
    risk: low
    readOnly: true
    yields: *content
    examples: [show the git log, show the last three commits]
    phrases:
      - "([<show>] [the] git (log|history)|<show> [the] (commit (log|history)|(recent|latest) commits))"
      - {say: "<show> the (log|history)", cost: 1}
      - "(<show>|what were) the (last|latest) {number:count} commits"
    frames:
      - {act: git_log, may: {number: "number:count", in: "folder:path", branch: "loosely_named_branch:branch"}}
      - {act: git_log, takes: {item: "item:path"}, may: {number: "number:count"}}
      - {act: git_log, takes: {number: "words:few"}, may: {item: "item:path"}, builds: {count: "{{ 2 if 'couple' in slots.few | matching('(?i)^(a )?(few|couple)( of)?$') else 3 }}"}}
    asks: read git's log
    says: >-
      {% set of = (' of ' ~ arguments.path if arguments.path else '') ~ (' on ' ~ arguments.branch if arguments.branch else '') %}
      {% set count = result.commits | length %}
      {% if not count %}There are no commits{{ of or ' yet' }}.
      {% else %}{% set all = count < (arguments.count or 5) %}
      {% if count == 1 %}The {{ 'only' if all else 'last' }} commit{{ of }} is
      {% else %}{{ 'There are' if all else 'The last' }} {{ count }} commits{{ of }}, latest first:{% endif %}
      {% set alone = result.commits | map(attribute='author') | unique | list | length == 1 %}
      {% for one in result.commits[:10] %}"{{ one.subject | excerpt(100 if count < 4 else 60) }}"
      {{- ' by ' ~ one.author if not alone }}{{ '.' if loop.last else ';' }} {% endfor %}
      {% if count > 10 %}The rest are on the screen.{% endif %}
      {{ 'It' if count == 1 else 'The latest' }} was made {{ result.commits[0].ageSeconds | ago }}{{ ', by ' ~ result.commits[0].author if alone }}.{% endif %}

  git_show:
    risk: low
    readOnly: true
    deniedWith: [read_file]
    yields: {content: diff}
    examples: [show the last commit]
    phrases:
      - "(<show>|what was|who made) <git_last_commit>"
      - "(show [me] [the] commit|git show) {term:revision}"
    frames:
      - {act: git_show}
      - act: git_show
        takes: &said {revision: "words:said"}
        builds: {revision: "{{ 'HEAD~' if slots.said | matching('(?i)(before (the )?last|last but one|second.(to.)?last|penultimate)') }}"}
      - act: git_show
        takes: *said
        builds:
          revision: >-
            {{ 'HEAD' if slots.said | matching('(?i)^(head|(the |my |our |that |this )?(very )?(last|latest|newest|previous|(most )?recent|top|current|)
            ?(git )?(commit|one|change|)( (that )?(i|we|you) (just )?(made|did|committed))?|it|that)$') }}
      - {act: git_show, takes: *said, builds: {revision: "{{ slots.said | matching('^\\\\S+$') }}"}}
      # A hash that is said letter by letter.
      - act: git_show
        takes: {revision: "words:said"}
        builds:
          revision: >-
            {% set digits = 'zero one two three four five six seven eight nine'.split() %}{% for word in (slots.said.lower() |
            matching('^(([0-9a-f]+|zero|one|two|three|four|five|six|seven|eight|nine)( |$))+$')).split() -%}
            {{ digits.index(word) if word in digits else word }}{% endfor %}
    asks: show the {{ 'last commit' if arguments.revision | default('HEAD') == 'HEAD' else 'commit ' ~ arguments.revision }}
    says: >-
      {{ 'The last commit' if arguments.revision | default('HEAD') == 'HEAD' else 'That commit' }} is
      "{{ result.subject | excerpt(160) }}", by {{ result.author }}, {{ result.ageSeconds | ago }}.
      {% if result.files %}It changed {{ result.files | map(attribute='path') | listed }}.{% endif %}
      {% if result.secrets %}I left out the changes to {{ result.secrets | listed }}, which may be secret.{% endif %}

  git_stashes:
    risk: low
    readOnly: true
    yields: *content
    examples: [list the stashes]
    phrases: ["(<show> [the|my] (stashes|stash list)|[<git>] stash list|what is (in (the|my) stash|stashed))"]
    frames: [{act: git_stashes, test: {field: count, operator: ">", value: 0}}]
    asks: list the stashes
    says: >-
      {% if not result.count %}Nothing is stashed.{% else %}
      {{ 'There is 1 stash, which' if result.count == 1 else 'There are %d stashes. The latest' % result.count }}
      is "{{ result.stashes[0].message | excerpt(80) }}"{{ ', with ' ~ result.stashes[0].paths | listed if result.stashes[0].paths }}.{% endif %}

  git_add:
    <<: &change
      risk: medium
      refusesCleanly: true
      failsPartway: true
      undo: {tool: undo_git, arguments: {receipt: "{result.receipt}"}}
      reconcile: {tool: find_git_change, arguments: {call_id: "{callId}"}}
    preview: &preview
      tool: preview_git
      deniedWith: {execute_command: "{{ result.programs }}"}
      arguments: {tool: git_add, arguments: "{arguments}"}
      readBack: >-
        {% if result.programs %}That runs the repository's {{ result.programs | join(' and ') }}.{% endif %}
        {% if result.secrets %}It takes in {{ result.secrets[:4] | join(', ') }}{{ ' and more' if result.secrets[4:] }}, which may be secret.{% endif %}
        {% if result.outside %}It reaches files outside the workspace, such as {{ result.outside[0] }}.{% endif %}
        {% if result.pushed %}That commit has already been pushed.{% endif %}
        {% if result.unmerged %}It has commits that no other branch has.{% endif %}
        {% if result.stranded %}That leaves behind commits that are on no branch.{% endif %}
    examples: [stage everything, stage notes.txt]
    phrases:
      - "((stage|<git> add) (<git_everything>|<git_changes>)|<git> add (.|dot|-a|--all))"
      - {say: "(stage|<git> add) {items:path}", cost: 0.2}
    frames:
      - {act: git_add, takes: {things: ""}, may: {in: "folder:path"}}
      - {act: git_add, takes: {in: "folder:path"}}
      - {act: git_add, takes: {item: "items:path"}, asks: {item: "Which file?"}}
      - {act: git_add, takes: {item: "absent_file:path"}}
    asks: stage {{ arguments.path or 'everything' }}
    asksMany: stage {{ calls | map(attribute='arguments.path') | listed }}
    says: >-
      {% if result.failure %}{{ result.failure }}
      {% elif result.paths %}Staged {{ result.paths | listed }}.
      {% elif result.ignored %}Git ignores {{ arguments.path }}, so I didn't stage it.
      {% else %}There was nothing to stage{{ ' in ' ~ arguments.path if arguments.path }}.{% endif %}
    saysMany: >-
      {% set paths = calls | sum(attribute='result.paths', start=[]) %}
      {{ 'Staged %s.' % (paths | listed) if paths else 'There was nothing to stage.' }}

  git_unstage:
    <<: *change
    preview: {<<: *preview, arguments: {tool: git_unstage, arguments: "{arguments}"}}
    examples: [unstage everything, unstage notes.txt]
    phrases: ["unstage (<git_everything>|<git_changes>)", {say: "unstage {items:path}", cost: 0.2}]
    frames:
      - {act: git_reset, may: {things: "", in: "folder:path"}}
      - {act: git_reset, takes: {item: "items:path"}}
      - {act: git_reset, takes: {item: "absent_file:path"}}
    asks: unstage {{ arguments.path or 'everything' }}
    asksMany: unstage {{ calls | map(attribute='arguments.path') | listed }}
    says: >-
      {% if result.failure %}{{ result.failure }}{% elif result.paths %}Unstaged {{ result.paths | listed }}.
      {% else %}{{ arguments.path ~ " wasn't" if arguments.path else 'Nothing was' }} staged.{% endif %}
    saysMany: >-
      {% set paths = calls | sum(attribute='result.paths', start=[]) %}
      {{ 'Unstaged %s.' % (paths | listed) if paths else 'None of those was staged.' }}

  # "Commit it" takes the file that was last spoken of, along with what is staged.
  git_commit:
    <<: *change
    program: true
    preview: {<<: *preview, arguments: {tool: git_commit, arguments: "{arguments}"}}
    examples: [commit everything as fix typo, commit with message fix typo]
    phrases:
      - "([git] commit [(the|my) staged changes|what is staged]|(make|create) a commit) <git_message> {message:message}"
      - {say: "commit <git_everything> <git_message> {message:message}", sets: &all {paths: ["."]}}
      - {say: "<git> commit (-am|-a -m|dash a m|dash am) {message:message}"}
      - {say: "commit <git_changes> <git_message> {message:message}"}
      - {say: "commit {pronoun:it} <git_message> {message:message}", implies: &spoken_of {path: items}, <<: &with_staged {gathers: path, builds: {paths: "{slots.path}", with_staged: true}}}
      - {say: "commit {pronoun:it} <git_message> {message:message}", cost: 0.8}
      - {say: "commit {items:path} <git_message> {message:message}", cost: 1, <<: &only {gathers: path, builds: {paths: "{slots.path}"}}}
      - {say: "[git] commit [<git_everything>|<git_changes>|it|that]", ask: &which_message "What should the message be?", then: "with message {answer}", dictated: true}
    frames:
      - {act: git_commit, takes: {text: &message "text:message"}, asks: &asks_message {text: *which_message}}
      - {act: git_commit, takes: {things: "", text: *message}, asks: *asks_message, sets: *all}
      # "All changes to a.txt", or "everything, a.txt included".
      - {act: git_commit, takes: {things: "", item: "items:path", text: *message}, asks: *asks_message, readBack: true, <<: *only}
      - {act: git_commit, takes: {in: "folder:path", text: *message}, may: {things: ""}, asks: *asks_message, <<: *only}
      - {act: git_commit, takes: {item: "pronoun:it", text: *message}, asks: *asks_message, implies: *spoken_of, <<: *with_staged}
      - {act: git_commit, takes: {item: "pronoun:it", text: *message}, asks: *asks_message}
      - {act: git_commit, takes: {item: "items:path", text: *message}, asks: *asks_message, <<: *only}
      - {act: git_commit, takes: {item: "absent_file:path", text: *message}, asks: *asks_message, <<: *only}
    asks: >-
      commit {{ 'everything' if arguments.paths == ['.'] else arguments.paths | listed if arguments.paths and not arguments.with_staged }}
      with the message "{{ arguments.message }}"
    says: >-
      {% if result.failure %}Nothing was committed. {{ result.failure }}
      {% else %}Committed {{ result.paths | listed or 'the merge' }} as "{{ result.subject | excerpt(100) }}"
      {{- ', on no branch' if not result.branch }}.
      {% if result.left %}That leaves {{ result.left | listed('and', 2) }} uncommitted.{% endif %}{% endif %}

  git_amend:
    <<: *change
    program: true
    preview: {<<: *preview, arguments: {tool: git_amend, arguments: "{arguments}"}}
    examples: [amend the last commit with message fix typo]
    phrases:
      - "amend [<git_last_commit>|the commit] [<git_message> {message:message}]"
      - "amend [<git_last_commit>|the commit] (without changing|[and|but] (keep|keeping)|with) (the|its) [same] message"
      - "(change [the] [last] commit|amend [the] [last] [commit]) message to {message:message}"
      - {say: "add {items:path} to <git_last_commit>", <<: *only}
    frames:
      - {act: git_amend, takes: {text: *message}}
      - {act: git_amend, readBack: true}
      - {act: git_amend, takes: {things: ""}, may: {text: *message}, sets: *all}
      - {act: git_amend, takes: {in: "folder:path"}, may: {things: "", text: *message}, <<: *only}
      - {act: git_amend, takes: {item: "items:path"}, may: {text: *message}, <<: *only}
      - {act: git_amend, takes: {item: "absent_file:path"}, may: {text: *message}, <<: *only}
      - {act: git_amend, takes: {item: "pronoun:it", text: *message}}
    asks: >-
      amend the last commit{{ ' with ' ~ ('everything' if arguments.paths == ['.'] else arguments.paths | listed) if arguments.paths }}
      {{- ', as "%s"' % arguments.message if arguments.message }}
    says: >-
      {% if result.failure %}Nothing was amended. {{ result.failure }}
      {% elif result.paths %}Added {{ result.paths | listed }} to the last commit, "{{ result.subject | excerpt(100) }}".
      {% else %}The last commit is now "{{ result.subject | excerpt(100) }}".{% endif %}

  git_uncommit:
    <<: *change
    riskRules: [{argument: discard, equals: true, risk: high}]
    preview: {<<: *preview, arguments: {tool: git_uncommit, arguments: "{arguments}"}}
    examples: [undo the last commit]
    phrases: ["(uncommit|(undo|take back|roll back) (<git_last_commit>|(the|that|my) commit)) [(and|but) keep (the|its|my) changes]"]
    frames: [{act: git_uncommit, cues: {hard: {discard: true}}}]
    asks: take the last commit back{{ ', and throw its changes away' if arguments.discard }}
    says: >-
      {% if result.failure %}{{ result.failure }}{% else %}Took back the commit "{{ result.subject | excerpt(100) }}".
      Its changes are {{ 'gone' if arguments.discard else 'still here, staged' }}.{% endif %}

  git_stash:
    <<: *change
    preview: {<<: *preview, arguments: {tool: git_stash, arguments: "{arguments}"}}
    examples: [stash my changes]
    phrases: ["(<git> stash|stash (<git_changes>|<git_everything>|it|that))"]
    frames: [{act: git_stash, may: {text: *message, things: "", item: "pronoun:it"}}]
    asks: stash the changes
    says: >-
      {% if result.failure %}{{ result.failure }}{% elif result.paths %}Stashed the changes to {{ result.paths | listed }}.
      {% else %}There was nothing to stash.{% endif %}
      {% if result.left %}I left the untracked {{ result.left | listed('and', 2) }}.{% endif %}

  git_pop:
    <<: *change
    program: true
    preview: {<<: *preview, arguments: {tool: git_pop, arguments: "{arguments}"}}
    examples: [pop the stash]
    phrases: ["(pop (the|my) stash|[<git>] stash pop|unstash [<git_changes>])"]
    frames: [{act: git_pop}]
    asks: pop the stash
    says: >-
      {% if result.conflicts %}The stash has a conflict in {{ result.conflicts | listed }}, so it is kept. Settle that, or back out.
      {% elif result.failure %}{{ result.failure }}
      {% else %}Brought back the stashed changes to {{ result.paths | listed }}.{% endif %}

  git_discard:
    <<: *change
    risk: high
    program: true
    changes: [path]
    preview: {<<: *preview, arguments: {tool: git_discard, arguments: "{arguments}"}}
    examples: [discard my changes to notes.txt]
    phrases:
      - "(discard|undo|revert|throw away) <git_changes> (to|in) {items:path}"
      - {say: "(discard|throw away) [all [of]] <git_changes>", sets: &everywhere {path: .}}
    frames:
      - {act: git_discard, may: {things: ""}, sets: *everywhere}
      - {act: git_discard, takes: {in: "folder:path"}, may: {things: ""}}
      - {act: git_discard, takes: {item: "pronoun:it"}, implies: {path: items}}
      - {act: git_discard, takes: {item: "items:path"}}
      - {act: git_discard, takes: {item: "absent_file:path"}}
    asks: throw away {{ 'all uncommitted changes' if arguments.path | default('.') == '.' else 'the uncommitted changes to ' ~ arguments.path }}
    asksMany: throw away the uncommitted changes to {{ calls | map(attribute='arguments.path') | listed }}
    says: >-
      {% if result.failure %}{{ result.failure }}{% elif result.paths %}Threw away the changes to {{ result.paths | listed }}.
      {% elif not result.left %}There were no changes{{ ' to ' ~ arguments.path if arguments.path | default('.') != '.' }}.{% endif %}
      {% if result.left %}I left {{ result.left | listed('and', 2) }}, which git doesn't track.{% endif %}
    saysMany: >-
      {% set paths = calls | sum(attribute='result.paths', start=[]) %}
      {% set left = calls | sum(attribute='result.left', start=[]) %}
      {{ 'Threw away the changes to %s.' % (paths | listed) if paths else 'There were no changes to throw away.' }}
      {% if left %}I left {{ left | listed('and', 2) }}, which git doesn't track.{% endif %}

  git_create_branch:
    <<: *change
    risk: low
    preview: {<<: *preview, arguments: {tool: git_create_branch, arguments: "{arguments}"}}
    examples: [create a branch called fix login]
    phrases:
      - {say: "(create|make) <git_new_branch>", builds: &hyphenated {branch: "{{ slots.branch.split() | join('-') | replace('-slash-', '/') | replace('-/', '/') | replace('/-', '/') }}"}}
    frames:
      - act: git_branch
        takes: {branch: "loose_name:branch"}
        may: {base: &base "loosely_named_branch:base", fresh: ""}
        asks: &asks_name {branch: "What should it be called?"}
        builds: *hyphenated
    asks: create the branch {{ arguments.branch }}
    says: "{{ result.failure or 'Created the branch %s.' % result.created }}"

  git_switch:
    <<: *change
    program: true
    preview: {<<: *preview, arguments: {tool: git_switch, arguments: "{arguments}"}}
    examples: [switch to the main branch]
    phrases:
      # A folder of that name comes first.
      - {say: "(switch [back] to|[<git>] (check out|checkout)|git switch) <git_branch>", cost: 0.4}
      - {say: "(switch to a new branch [called|named]|[git] (check out|checkout) -b) {loose_name:branch}", sets: &create {create: true}, builds: *hyphenated}
    frames:
      - {act: git_checkout, takes: {branch: &branch "loosely_named_branch:branch"}}
      - {act: git_checkout, implies: {branch: loosely_named_branch}}
      - {act: git_checkout, takes: {branch: *branch}, asks: &asks_branch {branch: "Which branch?"}}
      - {act: git_checkout, takes: {fresh: "", branch: "loose_name:branch"}, may: {base: *base}, asks: *asks_name, sets: *create, builds: *hyphenated}
      - {act: git_checkout, takes: {base: *base, branch: "loose_name:branch"}, sets: *create, builds: *hyphenated, readBack: true}
      - {act: goto, takes: {to: "named_branch:branch"}, readBack: true}
    asks: >-
      {{ 'create and' if arguments.create }} switch to the {{ 'previous branch' if arguments.branch == '-' else 'branch ' ~ arguments.branch }}
    says: >-
      {% if result.failure %}{{ result.failure }}{% elif not result.receipt %}You're already on {{ result.branch }}.
      {% else %}Switched to {{ 'the new branch' if result.created }} {{ result.branch }}.
      {% if result.carried %}Your changes to {{ result.carried | listed('and', 2) }} came along.{% endif %}{% endif %}

  git_delete_branch:
    <<: *change
    risk: high
    destructive: true
    preview: {<<: *preview, arguments: {tool: git_delete_branch, arguments: "{arguments}"}}
    examples: [delete the branch fix]
    phrases: ["(delete|remove) ([the] branch {loosely_named_branch:branch}|the {loosely_named_branch:branch} branch)"]
    frames:
      - {act: git_delete_branch, takes: {branch: *branch}, asks: *asks_branch}
      - {act: git_delete_branch, implies: {branch: loosely_named_branch}}
    asks: delete the {{ 'previous branch' if arguments.branch == '-' else 'branch ' ~ arguments.branch }}
    says: "{{ result.failure or 'Deleted the branch %s.' % result.branch }}"

  git_rename_branch:
    <<: *change
    preview: {<<: *preview, arguments: {tool: git_rename_branch, arguments: "{arguments}"}}
    examples: [rename this branch to fix login]
    phrases:
      - say: "rename ((this|the [current]) branch|[the] branch {loosely_named_branch:branch}|the {loosely_named_branch:branch} branch) to {loose_name:name}"
        builds: &renamed {name: "{{ slots.name.split() | join('-') | replace('-slash-', '/') | replace('-/', '/') | replace('/-', '/') }}"}
    frames: [{act: git_rename_branch, takes: {as: "loose_name:name"}, may: {branch: *branch}, asks: {as: "What should it be called?"}, builds: *renamed}]
    asks: rename {{ 'this branch' if arguments.branch | default('HEAD') == 'HEAD' else 'the branch ' ~ arguments.branch }} to {{ arguments.name }}
    says: "{{ result.failure or 'Renamed the branch %s to %s.' % (result.old, result.created) }}"

  git_merge:
    <<: *change
    program: true
    preview: {<<: *preview, arguments: {tool: git_merge, arguments: "{arguments}"}}
    examples: [merge the fix branch]
    phrases: ["[git] merge <git_branch> [into [the] {loosely_named_branch:into} [branch]]"]
    frames:
      - {act: git_merge, takes: {base: &into "loosely_named_branch:into"}, sets: &this {branch: HEAD}, readBack: true}
      - {act: git_merge, takes: {branch: *branch}, may: {base: *into}, asks: *asks_branch}
      - {act: git_merge, takes: {branch: "pronoun:it", base: *into}, sets: *this, readBack: true}
    asks: >-
      merge {{ {'-': 'the previous branch', 'HEAD': 'this branch'}.get(arguments.branch, arguments.branch) }}
      {{- ' into ' ~ arguments.into if arguments.into and arguments.into != 'HEAD' }}
    says: >-
      {% if result.switched %}Switched to {{ result.branch }}.{% endif %}
      {% if result.conflicts %}Merging {{ result.merged }} met a conflict in {{ result.conflicts | listed }}.
      Settle it and commit, or say "abort the merge".
      {% elif result.failure %}{{ result.failure }}
      {% elif result.commits %}Merged {{ result.merged }} into {{ result.branch or 'this commit' }}, with {{ result.commits | counted('commit') }}.
      {% else %}{{ result.branch or 'This commit' }} already has everything in {{ result.merged }}.{% endif %}

  git_abort:
    <<: *change
    preview: {<<: *preview, arguments: {tool: git_abort, arguments: "{arguments}"}}
    examples: [abort the merge]
    phrases: ["(abort|cancel|undo|back out of) (the|that|this) merge"]
    frames: [{act: git_abort}]
    asks: back out of the merge
    says: "{{ result.failure or 'Backed out of the merge.' }}"

  git_pull:
    <<: *change
    risk: high
    program: true
    preview: {<<: *preview, arguments: {tool: git_pull, arguments: "{arguments}"}}
    examples: [git pull]
    phrases: ["([<git>] pull|pull [the] latest [changes])"]
    frames: [{act: git_pull}]
    asks: pull from the remote
    says: >-
      {% if result.conflicts %}Pulling {{ result.merged }} met a conflict in {{ result.conflicts | listed }}.
      Settle it and commit, or say "abort the merge".
      {% elif result.failure %}{{ result.failure }}
      {% elif result.commits %}Pulled {{ result.commits | counted('commit') }} from {{ result.merged }}.
      {% else %}{{ result.branch }} is already up to date.{% endif %}

  git_push:
    risk: high
    program: true
    refusesCleanly: true
    preview: {<<: *preview, arguments: {tool: git_push, arguments: "{arguments}"}}
    examples: [git push]
    phrases: ["[<git>] push [it|that|(the|my) (changes|commit|commits|branch)]"]
    frames:
      - {act: git_push, may: {branch: "pronoun:it"}}
      - {act: git_push, takes: {branch: *branch}}
    asks: >-
      push {{ {'-': 'the previous branch', 'HEAD': 'this branch'}.get(arguments.branch | default('HEAD'), arguments.branch) }} to its remote
    says: >-
      {% if not result.changed %}{{ result.remote }} already has all of {{ result.branch }}.
      {% else %}Pushed {{ result.branch }} to {{ result.remote }}{{ ', with ' ~ result.commits | counted('commit') if result.commits }}.{% endif %}

  # Saychain calls these itself.
  undo_git: {risk: medium, internal: true}
  find_git_change: &own_read {risk: low, readOnly: true, internal: true}
  preview_git: *own_read
