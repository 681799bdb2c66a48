# What can be said about workflows, and what is said back.

# Whole utterances. "Save that as notes.txt" makes a copy, so a loose one doesn't count if its name is a file's.
save:
  - "(save|remember|keep|store) (that|this|it|the last (command|chain)) as [a|the] [new] <workflow> [called|named] {text:name}"
  - "(save|remember|keep|store) (that|this|the|the last) (<workflow>|chain) (as|under) [the name] {text:name}"
  - "(save|remember|keep|store) (that|this|it) as a [new] <workflow>"
  - "(make|create) a [new] <workflow> (called|named) {text:name} (from|out of) (that|this|it)"
  - "(make|turn) (that|this|it) [into] a <workflow> (called|named) {text:name}"
saveLoosely: ["save (that|this|(that|this) command|the last (command|one)) as {text:name}"]
list:
  - "(list|show [me]|tell me|what are) [all] [of] [the|my] [saved] <workflows>"
  - "(what|which) <workflows> (are there|do (i|we|you) have|have i (got|saved))"
show:
  - "(show [me]|describe|explain|what is in) <named>"
  - "what does <named> do"
delete: ["(delete|remove|forget|get rid of) <named>"]
rename:
  - "(rename|change the name of) <named> (to|as) {text:new}"
  - "call <named> {text:new} (instead|from now on)"
edit: ["(edit|change|modify) <named>"]
run: ["(run|start|execute) <named>"]
runLoosely: ["(run|start|execute) {text:name}"]
rules:
  workflow: "(workflow|work flow)"
  workflows: "(workflows|work flows)"
  named: "([the|my] <workflow> [called|named] {text:name}|[the|my] {text:name} <workflow>)"

# The phrases that each workflow gets. NAME is its name, or a parameter's.
verb: run
call: "(run|start|do|execute) ([the|my] NAME [workflow|work flow]|[the|my] (workflow|work flow) [called] NAME)"
lead: "(with|and|and with|but with|using|and use|but use) [the]"
given: "NAME [set to|as|being|equal to] VALUE"
fileTypes: "VALUE [files]"
# Before a value that has no name: for the first parameter, and for one that states its type.
first: [with, "on", for, in]
alone:
  text: [with, for, saying, as]
  file: [with, "on", for, in, using]
  path: [with, "on", for, in, using]
  folder: [with, "on", for, in, inside, into, to, using]
  new_path: [with, "on", for, as, called, named]
  name: [with, as, called, named]
  url: [with, "on", for, at, using]
  list: [with, "on", for]
  number: [with, "on", for, in]
  integer: [with, "on", for, in]
# These take nearly any words, so a value with no name is read back.
openTypes: [text, new_path, name, list]
# These can also come last.
after: (on|in)
afterTypes: [file, path, folder]
# A text in which this is found may have taken in what was meant to follow it.
runsOn: '\b(?:(?:and|with|using)\s+(?:the\s+)?(?:NAMES)|and\s+then|and\s+also)\s+\S'
# Other words for a parameter: by its type, by its name, and by the number that its name ends in.
nouns:
  file: [file, path]
  folder: [folder, directory]
  path: [file, folder, path]
  new_path: [name, new name, file, folder]
  url: [address, link, page]
synonyms:
  content: [contents, text, line, words]
  message: [commit message]
  patterns: [pattern, type, types, file type, file types, extension, extensions]
  text: [word, words, search, term]
  old: [old text]
  new: [new text]
  name: [new name]
numbered:
  "2": [NAME two, NAME 2, second NAME]
  "3": [NAME three, NAME 3, third NAME]
  "4": [NAME four, NAME 4, fourth NAME]
ask: What is the NAME?
then: with NAME {answer}
# The user chose the name, so it wins over a program or a task that is called the same.
cost: -1
aloneCost: 0.9
askCost: 0.4
slots:
  {file: file, folder: folder, path: item, new_path: any_new_path, name: new_name, url: url, number: number, integer: number, list: list}
flags: {"(yes|true|on)": true, "(no|false|off)": false}

replies:
  saveWhat: Give the command first, and then say "save that as" and a name.
  nameIt: It needs a name. Say "save that as" and the name.
  holdsASecret: That had a secret in it, and secrets aren't stored. Write the workflow with a parameter for it.
  unsavable: "That can't be saved as a workflow. {{ reason }}"
  nameTaken: There is a {{ kind }} called {{ name }}. Choose another name.
  onlyAPerson: Only a person can save, change or delete a workflow.
  shipped: "{{ name }} comes with Saychain. To replace it, save your own under that name."
  namedInSettings: The settings name that workflow, so change them first.
  editThere: To change {{ name }}, press Edit under Workflows on the page, or open {{ file }} in the workflows folder.
  nameInFile: That changes its name. Keep the name here, and rename it afterwards.
  tookFor: I took "{{ value | excerpt(120) }}" for the {{ name | replace('_', ' ') }}.
  workflows: >-
    {% if names %}You have {{ names | length | counted('workflow') }}: {{ names | listed('and', 12) }}.
    {% else %}You have no workflows. After a command, say "save that as" and a name.{% endif %}
    {% if problems %}{{ problems | length | counted('file') }} can't be used. {{ problems[0] }}{% endif %}
  shown: >-
    {{ name }}{{ ': ' ~ description | excerpt(160) | sentence if description else '.' }}
    {% if parameters %}It takes {{ parameters | map(attribute='name') | map('replace', '_', ' ') | listed('and', 8) }}.{% endif %} It runs: {{ text | excerpt(400) }}
  handedOver: The chain is waiting for the MCP client that started it.
