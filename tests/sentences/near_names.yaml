# A typed or quoted name is exact. A near match is asked about before it is changed, and so is a twin before it is made.

- files: &files
    1-11.txt: old
    config.yaml: old
    v1.2.txt: old
    todo.md: old
    settings.txt: "old\n"
    day1.txt: old
    my_notes.txt: old
    Dockerfile.dev: old
    reports/a.txt: old
  each: [write hi to 11-1.txt, add hi to 11-1.txt, rename 11-1.txt to x.txt, delete 11-1.txt]
  status: &asks [needs_input, needs_confirmation]
  says: 1-11.txt
- files: *files
  each: [write hi to config.yml, overwrite config.yml with hi, move config.yml to reports]
  status: *asks
  says: config.yaml
- {files: *files, each: [write hi to v12.txt, replace old with new in v12.txt], status: *asks, says: v1.2.txt}
- {files: *files, each: ['write hi to "Todo.md"', write hi to Todo.md, write hi to todo], status: *asks, says: todo.md}
- {files: *files, each: [write hi to my-notes.txt, write hi to my notes.txt], status: *asks, says: my_notes.txt}
- files: *files
  each:
    - write hi to Dockerfile
    - write hi to the file Dockerfile
    - overwrite Dockerfile with hi
    - replace old with new in Dockerfile
    - rename Dockerfile to base
  status: *asks
  says: Dockerfile.dev
- {files: *files, say: write hi to 11-1.txt, spoken: true, status: *asks, says: 1-11.txt}
- files: *files
  each: [write hello to config dot yml, Overwrite config.yml with hello., write hello to konfig dot yaml]
  spoken: true
  status: *asks
  says: config.yaml

# Twins.
- files: *files
  each: [add dark to setting.txt, write dark to setitngs.txt, write dark in setting.txt, put the word dark in setting.txt]
  status: needs_input
  says: settings.txt
- {files: *files, say: add dark to setting dot txt, spoken: true, status: *asks, says: settings.txt}
- {files: *files, say: write hi to report/b.txt, status: needs_input, says: reports/b.txt}

# Either answer works.
- files: *files
  each:
    - [add dark to setting.txt, settings.txt]
    - [add dark to setting.txt, the existing one]
  status: completed
  changes: {settings.txt: "old\ndark\n"}
- files: *files
  each:
    - [add dark to setting.txt, setting.txt]
    - [add dark to setting.txt, a new one]
    - add dark to ./setting.txt
  status: completed
  changes: {setting.txt: "dark\n"}
- {files: *files, say: [write hi to v12.txt, v12.txt], status: completed, changes: {v12.txt: hi}}
- {files: *files, say: [write hi to v12.txt, v1.2.txt], confirm: true, status: completed, changes: {v1.2.txt: hi}}
- {files: *files, say: [write hi to v12.txt, "yes"], status: needs_input}
- {files: *files, say: [write hi to v12.txt, "no"], status: cancelled}

# No question is needed.
- {files: *files, say: write hi to config.yaml, status: completed, changes: {config.yaml: hi}}
- {files: *files, say: write hi to config dot yaml, spoken: true, status: completed, changes: {config.yaml: hi}}
- {files: *files, say: write hi to day2.txt, status: completed, changes: {day2.txt: hi}}
- {files: *files, say: write hi to todo.txt, status: completed, changes: {todo.txt: hi}}
- {files: *files, say: create setting.txt, status: completed, changes: {setting.txt: ""}}
- {files: *files, say: add dark to the settings, status: completed, changes: {settings.txt: "old\ndark\n"}}
- {files: *files, say: read Todo.md, status: completed, says: todo.md}
