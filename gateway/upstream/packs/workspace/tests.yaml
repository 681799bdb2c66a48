# A project's tests. find_tests only gives the program line, which execute_command runs, asks about and tells of.
# Its phrases cost a little, so that a task or a service of the same name comes first.
server: workspace

rules:
  pytest: "(pytest|pie test|py test)"

tools:
  test_results:
    risk: low
    readOnly: true
    reads: []
    deniedWith: [execute_command]
    keeps: {tests: testRun}
    yields: {places: places}
    phrases:
      # Once anything has changed, the last run no longer answers this, and find_tests offers a new one.
      - {say: &results "([tell me] (how many|which) [tests|ones] (pass|passed|fail|failed|are failing))", recalls: &fresh_run {run: {of: tests, until: change}}}
    frames:
      - {act: test_results, may: &about_tests {failed: ""}, recalls: *fresh_run}
    asks: tell how the tests went
    says: >-
      {% set tests = result.tests %}
      In the last run, {{ tests.passed or 'none' }} passed{{ ', %d %s skipped' % (tests.skipped, 'was' if tests.skipped == 1 else 'were') if tests.skipped }}
      and {{ tests.failed or 'none' }} failed
      {%- if tests.failed %}: {{ tests.failures[:8] | map(attribute='name') | join(', ') }}{{ ' and %d more' % (tests.failed - 8) if tests.failed > 8 }}{% endif %}.

  test_failure:
    risk: low
    readOnly: true
    reads: []
    deniedWith: [execute_command, read_file]
    keeps: {tests: testRun, failure: failing}
    yields: {content: content, places: places}
    phrases:
      - {say: "why [did it fail]", recalls: {run: {of: tests, until: turn}}}
      - {say: "why did (the|that) test fail", recalls: &last_run {run: {of: tests}}}
      - {say: "why did the {ordinal:number} (one|test) fail", recalls: *last_run}
      - {say: "why did {called_tests:tests} fail", recalls: *last_run, cost: 0.1}
    frames:
      - {act: test_failure, may: {test: "test_name:tests", number: "ordinal:number", failed: ""}, recalls: *last_run}
      - {act: test_failure, takes: {test: "pointer:tests"}, recalls: *last_run}
      - {act: test_failure, takes: {item: "test_name:tests"}, recalls: *last_run}
    asks: tell why
    says: >-
      {% set failure = result.failure %}
      {% if not failure %}No test failed in the last run.{% else %}
      {{ failure.name }} failed{{ ' to load' if not failure.loaded }}
      {%- for place in failure.places[:1] %} on line {{ place.line }} of {{ place.path | name }}{% endfor %}
      {%- if failure.message %}: {{ failure.message | excerpt(200) | sentence }}{% else %}.{% endif %}
      {% if failure.source %}The line is: {{ failure.source | excerpt(120) | sentence }}{% endif %}
      {% if result.count > 1 %}That is failure {{ result.number }} of {{ result.count }}.{% endif %}{% endif %}

  find_tests:
    risk: low
    readOnly: true
    here: [directory]
    examples: ["run the tests"]
    phrases:
      - {say: "(run|rerun) {suite:groups}", <<: &run {feeds: execute_command, cost: 0.2}}
      - {say: "run {suite:groups} in the background", feeds: start_job, cost: 0.2}
      - {say: "(run|rerun) [just|only] the (failed|failing) (test|tests|ones)", <<: *run, recalls: &failed {failed_in: {of: failures}}}
      - {say: "(run|rerun) [just|only] the (failed|failing) (test|tests|ones)", cost: 0.3, refuse: &none_run "I know of no test that has failed. Say \"run the tests\"."}
      - {say: "run [just|only] the tests (in|for) {paths:paths}", <<: *run}
      - {say: "run [just|only] the test (called|named|for) {test_title:tests}", <<: *run}
      - {say: "run [just|only] the {test_title:groups} tests", <<: *run, cost: 0.5}
      - {say: "([(fire up|launch|start)] <pytest>|retest)", <<: *run}
      - {say: "<pytest> [on] {paths:paths}", <<: *run}
      - {say: "<pytest> {called_tests:tests}", <<: *run, cost: 0.5}
      - {say: "(run|rerun) (it|them) again", <<: *run, recalls: &same {same_as: {of: tests}}}
      - {say: "(again|once more|one more time)", <<: *run, recalls: {same_as: {of: program, until: turn}}}
      - {say: "(again|once more|one more time)", <<: *run, recalls: {same_as: {of: tests, until: turn}}, cost: 0.3}
      - {say: *results, <<: *run}
    conditions:
      - {say: "[all] the (tests|[test] suite) (pass|passes|passed|(is|are) (green|passing))", <<: *run, test: {}}
      - {say: "the (tests|[test] suite) (fail|fails|failed|(is|are) (red|failing)|(do|does) not pass)", <<: *run, test: {negate: true}}
    # With a `test`, a frame serves as a command and as a condition.
    frames:
      - {act: run, takes: {task: "suite:groups"}, <<: &tests {feeds: execute_command, test: {}}}
      - {act: run, takes: {task: "suite:groups", in: "paths:paths"}, <<: *tests}
      - {act: run, takes: {task: "suite:groups", background: ""}, feeds: start_job}
      - {act: run, takes: {task: "pointer:same_as"}, recalls: *same, <<: *tests}
      - {act: run, takes: {task: "called_tests:groups"}, <<: *tests}
      - {act: run, takes: {line: "suite:groups"}, <<: *tests}
      - {act: run, takes: {line: "called_tests:groups"}, <<: *tests}
      - {act: test, takes: {test: "test_name:tests"}, may: {item: "test_name:groups", in: "paths:paths"}, <<: *tests}
      - {act: test, takes: {test: "test_name:tests", item: "paths:paths"}, <<: *tests}
      - {act: test, takes: {test: "pointer:tests"}, recalls: {tests: {of: failure}, failed_in: {of: failures}}, <<: *tests}
      - {act: test, takes: {test: "pointer:same_as"}, recalls: *same, <<: *tests}
      - {act: test, takes: {test: "paths:paths"}, <<: *tests}
      - {act: test, takes: {item: "test_name:groups"}, may: {in: "paths:paths"}, <<: *tests}
      - {act: test, takes: {item: "paths:paths"}, <<: *tests}
      - {act: test, takes: {item: "pointer:same_as"}, recalls: *same, <<: *tests}
      - {act: test, takes: {item: "suite:groups"}, <<: *tests}
      - {act: test, takes: {in: "paths:paths"}, may: {task: "suite:groups"}, <<: *tests}
      - {act: test, takes: {failed: ""}, may: {item: "test_name:groups", test: "test_name:tests", in: "paths:paths"}, recalls: *failed, <<: *tests}
      - {act: test, takes: {failed: "", item: "paths:paths"}, recalls: *failed, <<: *tests}
      - {act: test, takes: {failed: "", task: "suite:groups"}, recalls: *failed, <<: *tests}
      - {act: run, takes: {failed: ""}, may: {task: "suite:groups"}, recalls: *failed, <<: *tests}
      - {act: test, takes: {failed: ""}, refuse: *none_run}
      - {act: test, takes: {test: "test_name:tests"}, asks: {test: "Which test?"}, <<: *tests}
      # No run answers these, so one is offered.
      - {act: test_results, may: *about_tests, <<: *tests}
      - {act: test_failure, may: {test: "test_name:tests", failed: ""}, feeds: execute_command}
    asks: run the tests
    says: "{{ result.command }} would run them."
