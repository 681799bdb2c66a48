# Programs, background jobs and services.
server: workspace

tools:
  execute_command:
    risk: high
    system: true
    program: true
    refusesCleanly: true
    programLine: command
    riskRules: &by_program
      - argument: command
        risk: critical
        matches: >-
          (?i)(^|[\s/\\"';&|(`])(sudo|doas|su|pkexec|runas|shutdown|reboot|poweroff|halt|(tel)?init\s+[016]|systemctl|loginctl|launchctl|(stop|restart)-computer|mkfs(\.\w+)?|mkswap|wipefs|[sc]?fdisk|parted|diskutil|diskpart|dd|u?mount|iptables|nft|ufw|killall|crontab\s+-r)(\.exe)?($|[\s"';&|)`])
      - argument: command
        risk: critical
        matches: >-
          (?i)\b(rm|chmod|chown|chgrp)\s(.*\s)?(/|/(bin|boot|etc|home|lib|opt|root|usr|var|Users)/?|(~|\$HOME)/?)\*?(\s|$)|\bkill\s+(-\S+\s+)*-?1(\s|$)
      - argument: command
        risk: high
        destructive: true
        matches: >-
          (?i)(^|[\s/;&|(])(rm\s(.*\s)?(-[a-z]*r[a-z]*|--recursive)(\s|$)|shred\s|find\s.*\s-delete|git\s(.*\s)?(push\s(.*\s)?(-f\b|--force|--delete|--mirror)|reset\s(.*\s)?--hard|clean\s(.*\s)?-[a-z-]*f)|drop\s+(database|table)\s|terraform\s+destroy)
    # Tests, checks, builds and looks.
    routineIf: &routine >-
      {{ arguments.command | found('(?i)^(?!.*\\s--?(fix|write|w|update\\S*|u|delete|exec\\S*|output\\S*)\\b)(\\S*/)?((uv|poetry) run |npx |python[\\d.]* -m )?(pytest|unittest|tox|jest|vitest|mypy|ruff check|flake8|pylint|eslint|tsc|node (\\S+ )*--test|(go|cargo) (test|vet|build|check|clippy)|(make|(npm|pnpm|yarn|bun)( run)?) ([\\w:-]*[:_-])?(tests?|lint|check|typecheck|build)([:_-][\\w:-]*)?(?= -|$)|git (status|log|diff|show)|ls|cat|head|tail|wc|grep|pwd|echo|date|which)( |$)') is not none }}
    # With no result, the runner couldn't be started.
    undecidedIf: "{{ result.untested if result else arguments.command | found('(?i)\\\\b((py|unit|vi)?tests?|jest)\\\\b') }}"
    keeps: {program: run, tests: testRun, failures: failedRun, failure: failing}
    here: [directory]
    keepsFocus: true
    yields: {content: content, places: places}
    examples: ["run git status"]
    phrases:
      - "(run|execute|exec) [(the|this) [following] [shell|terminal] (command|program|script)|the following] {program:command} [in {folder:directory}|{adverb:directory}|(in|from) (the|a) (terminal|shell)]"
      - "(launch|fire off|kick off) the [shell] command {program:command}"
      - "(run|execute|npm run) {named_task:command} [script|target|task]"
      - {say: "(make|create|generate|do|file) {named_task:command}", cost: 0.6}
      - {say: "{named_task:command} [the project]", cost: 0.4}
    conditions:
      - {say: "{named_task:command} (pass|passes|passed|succeed|succeeds|work|works|(is|are) (green|passing))", test: {}}
      - {say: "{named_task:command} (fail|fails|failed|(is|are) (red|failing)|(do|does) not (pass|work))", test: {negate: true}}
    frames:
      - {act: run, use: condition, takes: {task: "named_task:command"}, test: {}}
      - {act: run, use: condition, takes: {line: "program:command"}, may: {in: "folder:directory"}, test: {}}
      - {act: run, takes: {task: "named_task:command"}}
      - {act: run, takes: {line: "program:command"}, may: {in: "folder:directory"}}
    asks: run {{ arguments.command }}{{ ' in ' ~ arguments.directory if arguments.directory and arguments.directory != '.' }}
    asksMany: >-
      {% set lines = calls | map(attribute='arguments.command') | list %}
      run {% if lines | unique | list | length == 1 %}{{ lines[0] }} {{ lines | length }} times{% else %}{{ lines | listed }}{% endif %}
    says: >-
      {% set lines = (result.stderr if result.exitCode and result.stderr.strip() else result.stdout).strip().splitlines() %}
      {% set tests = result.tests if result.tests is defined else none %}
      {% if tests and tests.failed %}
        {% set first = tests.failures[0] %}
        {% if tests.failed == 1 and not first.loaded %}{{ first.name }} failed to load{{ ', and %s passed' % tests.passed | counted('test') if tests.passed }}.
        {% else %}{{ tests.failed | counted('test') | capitalize }} failed{{ ' and %d passed' % tests.passed if tests.passed }}:
          {{ tests.failures[:4] | map(attribute='name') | join(', ') }}{{ ' and %d more' % (tests.failed - 4) if tests.failed > 4 }}.{% endif %}
        {% if tests.failed == 1 and first.message %}It says: {{ first.message | excerpt(160) | sentence }}{% endif %}
      {% elif tests and not result.exitCode %}
        {% if not tests.passed %}No test ran.{% elif tests.skipped or tests.passed < 3 %}{{ tests.passed | counted('test') | capitalize }} passed.
        {% else %}All {{ tests.passed }} tests passed.{% endif %}
      {% else %}
        {% if result.exitCode %}{{ arguments.command }} failed with exit code {{ result.exitCode }}
        {{- ', though %s passed' % tests.passed | counted('test') if tests and tests.passed }}.
        {% else %}Ran {{ arguments.command }}{{ ', and it passed' if result.testRun is defined }}.{% endif %}
        {% if lines %}{{ 'It printed' if lines | length == 1 else 'Its last line was' }}: {{ lines[-1] | excerpt(160) | sentence }}{% endif %}
      {% endif %}
      {% if tests and tests.skipped %}{{ tests.skipped }} {{ 'was' if tests.skipped == 1 else 'were' }} skipped.{% endif %}

  program_output:
    risk: low
    readOnly: true
    reads: []
    deniedWith: [execute_command]
    keeps: {program: run}
    yields: {content: content}
    phrases:
      - {say: "((<show>|read [me]|what was) (the|its|that) [last|full|whole] output|what did it print)", recalls: &last_program {run: {of: program}}}
      - {say: "why [did it fail]", recalls: {run: {of: program, until: turn}}, cost: 0.1}
    texts:
      - {say: "((the|its|that) [last] output|what it (printed|said)|it|that)", recalls: {run: {of: program, until: turn}}}
    frames:
      - {act: output, may: {service: "pointer:run"}, recalls: *last_program}
      - {act: output, takes: {service: "suite:run"}, recalls: {run: {of: tests}}}
    asks: get the output
    says: >-
      {% set lines = result.content.splitlines() | map('trim', '= ') | select | list %}
      {{ result.command if result.command | length < 50 else result.command.split()[0] }}
      {% if result.exitCode is none %}was stopped. It{% elif result.exitCode %}failed with exit code {{ result.exitCode }}. It{% endif %}
      {% if not lines %}printed nothing.{% elif lines | length <= 3 %}printed: {{ lines | join(' ') | excerpt | sentence }}
      {% else %}printed {{ lines | length }} lines. The last was: {{ lines[-1] | excerpt | sentence }}{% endif %}

  start_job:
    risk: high
    system: true
    program: true
    refusesCleanly: true
    programLine: command
    riskRules: *by_program
    routineIf: *routine
    deniedWith: [execute_command]
    keeps: &job {job: name, program: null}
    here: [directory]
    examples: ["run npm install in the background"]
    phrases:
      - "(run|start) {named_task:command} [script|target|task] in the background"
      - "(run|start) {program:command} [in {folder:directory}] in the background"
    frames:
      - {act: run, takes: {task: "named_task:command", background: ""}}
      - {act: run, takes: {line: "program:command", background: ""}, may: {in: "folder:directory"}}
    asks: >-
      run {{ arguments.command }}{{ ' in ' ~ arguments.directory if arguments.directory and arguments.directory != '.' }}
      in the background
    says: >-
      {% if result.wasRunning %}{{ result.name }} is already running.
      {% elif result.running %}Started {{ result.name }} in the background.
      {% else %}{{ result.name }} {{ 'failed at once, with exit code %d' % result.exitCode if result.exitCode else 'has already finished' }}.
      {% if result.content %}Its last line was: {{ result.content.splitlines()[-1] | excerpt(160) | sentence }}{% endif %}{% endif %}

  list_jobs:
    risk: low
    readOnly: true
    reads: []
    keeps: {job: only}
    examples: ["what is running"]
    phrases: ["([<show>|check] what is [still] running [in the background]|<show> [the|my] [background] jobs)"]
    frames: [{act: jobs, may: {background: ""}}]
    asks: list what is running
    says: >-
      {% if result.running %}Running: {{ result.running | listed('and', 6) }}.{% else %}I have nothing running in the background.{% endif %}
      {% for job in result.ended[-3:] %}{{ job.name }}
      {{ 'failed with exit code %d' % job.exitCode if job.exitCode else 'has finished' }}. {% endfor %}

  start_service:
    risk: high
    system: true
    programLine: command
    riskRules: *by_program
    undo: {tool: stop_service, arguments: {name: "{arguments.name}", instance: "{result.instance}"}}
    keeps: *job
    examples: ["start the development server"]
    phrases: ["((start [up]|launch|bring up|spin up|fire up) {partly_named_service:name}|run {named_service:name})"]
    frames:
      - {act: start, takes: &service {service: "partly_named_service:name"}, may: {background: ""}}
      - {act: run, takes: {task: "named_service:name"}, may: {background: ""}}
    asks: start the {{ arguments.name }}, which runs {{ arguments.command }}
    says: "{{ ('Started the %s.' if result.instance else 'The %s is already running.') % result.name }}"

  restart_service:
    risk: high
    system: true
    programLine: command
    riskRules: *by_program
    keeps: *job
    examples: ["restart the development server"]
    phrases: ["(restart|bounce|relaunch) {partly_named_service:name}", {say: "restart {named_job:name}", cost: 0.1}]
    frames: [{act: restart, takes: *service}, {act: restart, takes: &a_job {service: "named_job:name"}}]
    asks: restart {{ 'the' if arguments.name != arguments.command }} {{ arguments.name }}
    says: "{{ 'Restarted' if result.wasRunning else 'Started' }} {{ 'the' if arguments.name != arguments.command }} {{ result.name }}."

  stop_service:
    risk: medium
    undo: {tool: start_service, arguments: {name: "{arguments.name}", command: "{result.command}", instance: "{result.instance}"}}
    keeps: {job: name}
    examples: ["stop the development server"]
    phrases:
      - "((stop|kill|shut down|bring down) {partly_named_service:name}|shut {partly_named_service:name} down)"
      - {say: "(stop|kill) {named_job:name}", cost: 0.1}
      - {say: "(stop|kill) (it|that)", recalls: &that_job {name: {of: job, until: turn}}}
    frames:
      - {act: stop, takes: *service}
      - {act: stop, takes: *a_job}
      - {act: stop, takes: &it {service: "pointer:name"}, recalls: *that_job}
    asks: stop the {{ arguments.name }}
    says: >-
      {% if result.command %}Stopped {{ 'the' if not result.job }} {{ result.name }}.
      {% else %}{{ 'The' if not result.job }} {{ result.name }} was not running.{% endif %}

  service_output:
    risk: low
    readOnly: true
    keeps: *job
    yields: {content: content}
    examples: ["show the output of the development server"]
    phrases:
      - "(<show>|read|what is) [the] [last|latest] (output|log|logs) (of|from) {partly_named_service:name}"
      - {say: "(<show>|read) {partly_named_service:name} [last|latest] output", cost: 0.3}
      - "what did {partly_named_service:name} (say|print) [last]"
      - {say: "is {partly_named_service:name} [still] (running|up)", test: &running {field: running}}
      - {say: "(<show>|read) the output (of|from) {named_job:name}", cost: 0.1}
      - {say: "is {named_job:name} [still] running", test: *running, cost: 0.1}
      - {say: "((<show>|read [me]) (the|its) output|what did it print)", recalls: &last_job {name: {of: job}}, cost: 0.1}
      - {say: "is it [still] running", test: *running, recalls: *last_job}
    conditions:
      - {say: "{partly_named_service:name} is [still] (running|up)", test: *running}
      - {say: "{partly_named_service:name} is (not running|down|stopped)", test: {field: running, negate: true}}
    frames:
      - {act: output, takes: *service}
      - {act: output, takes: *a_job}
      - {act: output, may: *it, recalls: *last_job}
      - {act: running, takes: *service, test: *running}
      - {act: running, takes: *a_job, test: *running}
      - {act: running, takes: *it, recalls: *last_job, test: *running}
    asks: check the {{ arguments.name }}
    says: >-
      {{ 'The' if not result.job }} {{ result.name }}
      {% if result.job and result.exitCode is not none %}{{ 'failed with exit code %d' % result.exitCode if result.exitCode else 'has finished' }}.
      {% else %}{{ "is" if result.running else "isn't" }} running.{% endif %}
      {% if result.content %}Its last line was: {{ result.content.splitlines()[-1] | excerpt(160) | sentence }}{% endif %}
