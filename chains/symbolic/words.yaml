# The words of the symbolic language, and what it says of a fault.

# Each test is a regular expression over one criterion. SUBJECT stands for an optional reference that leads it.
tests:
  succeeded: '(?:(?P<subject>step\d+|REFERENCE)\s+|it\s+)?(?:succeeded|succeeds|worked)'
  failed: '(?:(?P<subject>step\d+|REFERENCE)\s+|it\s+)?(?:failed|fails)'
  empty: 'SUBJECT(?:is\s+)?empty'
  exists: 'exists\s+(?![=!<>]=|[<>=]\s)(?P<operand>.+)'
  existsAfter: '(?P<operand>QUOTED|REFERENCE\S*+|[^\s./]*+[./]\S*+)\s+exists'
  satisfies: 'SUBJECTsatisfies\s+(?P<operand>QUOTED|REFERENCE)'
  lacks: 'SUBJECT(?:does\s+not|doesn[''’]t)\s+contain\s+(?P<operand>.+)'
  contains: '(?:(?P<subject>REFERENCE|step\d+[\w.]*|previous[\w.]*)\s+)?contains\s+(?P<operand>.+)'
  matches: '(?:(?P<subject>REFERENCE|step\d+[\w.]*|previous[\w.]*)\s+)?matches\s+(?P<operand>.+)'
  quotedContains: '(?P<subject>QUOTED)\s+contains\s+(?P<operand>.+)'
  quotedMatches: '(?P<subject>QUOTED)\s+matches\s+(?P<operand>.+)'
  compare: '(?P<subject>REFERENCE|QUOTED|[^\W\d][\w.-]*)\s*(?P<operator>[=!<>]=|[<>=])\s*(?P<operand>REFERENCE|QUOTED|[^\s<>=]+)'
# Without straight quotation marks, these spell out an operand: the word done, “done” or `done`.
spelledOut: '(?:the\s+(?:word|words|phrase|text|string)\s+)?(?:[“‘«`](?P<marked>[^“”«»`]+)[”’»`]|(?P<rest>.+))'
# "Contains no errors" and "does not contain any secrets" describe a text. Searching for those words would be no test.
described: '(?:an?|any|no|some|only|enough|every|at\s+(?:least|most)|(?:more|fewer|less)\s+than)\s.+'
# An operand that starts like this would be taken more literally than it was meant. Each has its fault below.
doubtful:
  contains: {halfQuoted: '["''].*'}
  matches: {slashedPattern: '/.+/[a-z]{0,3}$', halfQuoted: '(?P<mark>["'']).*(?P=mark)[.!]$'}
  exists: {wildcard: '.*\*', halfQuoted: '["''].*'}
joiners: {all: and, any: or, not: not}
# A | parts criteria. In an operand with no quotation marks, it only does so between spaces, or before another test.
bars:
  openOperand: '\s*+(?:not\s+)*(?:\S+\s+)?(?:contains|matches|exists|(?:does\s+not|doesn[''’]t)\s+contain)\s++(?!["''“‘«`])'
  nextTest: '\s*+(?:contains|matches|exists|does\s+not\s+contain)\s'

# How "exists X" is found out.
exists: {server: workspace, tool: path_exists, argument: path, field: exists}
# A tool that needs one of these, and isn't given it, gets the text of the step before.
piped: [content, text, input]
# What can be measured of any text, a prompt's answer too.
measures: [length, count]
# Text that is JSON has fields. A file that ends in one of these is taken to hold none.
plainFiles: [txt, md, log, csv, py, js, ts, go, rs, html, css, toml, yaml, yml, sh]

expected:
  {NAME: a name, STRING: a quoted text, WORD: a value, COLON: '":"', CLOSE: '")"', RSQB: '"]"', RBRACE: '"}"', THEN: '"-->"', PART: a name}
hints:
  '^(-{1,2}\s*>|=>|→|⟶|–>|—>|&&|;|\|(?!\|))': Join steps with -->.
  '^>': Join steps with -->, and put a value that has > in quotation marks.
  '^[“”‘’«»]': Use straight quotation marks.
  '^["'']': Close the quotation marks.
  '^=': Write key="value" with no space. A gate has a space before its =.
  '^@': A framework comes first, and only once.
  '^\{\{': Close it with }}.
  '^\)': Remove it, or open it with (.
  '^[,:&<{}\[\]]': Put a value that has such a sign in quotation marks.

faults:
  at: "At character {column}: {message}"
  atLine: "At line {line}, character {column}: {message}"
  inside: "In the workflow {workflow}: {message}"
  unexpected: 'I didn''t expect "{found}".'
  unfinished: The command ends too soon.
  wanted: "Put {wanted} there."
  didYouMean: "Did you mean {names}?"
  or: " or "
  enough: I stopped looking there.
  tooDeep: That is nested too deeply.
  tooMany: "That is more than {most} calls, the limit for one chain."
  badEscape: "{escape} is no character."
  openReference: "{{{{ isn't closed."
  literalBraces: 'Write \{{{{ for the signs themselves.'
  unknownName: "There is no tool, prompt or workflow called {name}."
  seeHelp: Ask "what can I say" for what there is.
  sharedName: "More than one thing is called {name}."
  unreadyName: "{name} may be a tool of {server}, which isn't ready."
  unknownFramework: "The framework {name} was not found."
  frameworks: "There are: {names}."
  unknownArgument: "{tool} has no argument called {name}."
  takes: "It takes: {names}."
  twice: "{name} is given twice."
  spareValue: "{tool} takes no further value without a name."
  nameIt: Write key="value", and put a value that has spaces in quotation marks.
  spacedKey: "{name} is an argument of {tool}, but with a space before it, = starts a gate."
  closeUp: Write {name}="…" with no space.
  missing: "{tool} needs {name}."
  giveIt: Add {name}="…".
  unknownOption: "There is no option !{name} here."
  badOption: "!{name} doesn't fit: {reason}."
  unset: "{{{{{name}}}}} has no value."
  setIt: 'Say "set the variable {name} to" and its value, or send it in `variables`.'
  noField: "What {tool} gives has no field called {name}."
  fields: "It has: {names}."
  fieldOfText: "If its text is JSON, write content.{name}."
  noList: "{name} takes one value, and the commas make a list."
  quoteIt: Put a value that has a comma in quotation marks.
  doubleBraces: "A reference has two braces on each side: {{{{{name}}}}}."
  unknownFunction: "There is no function {name} that takes those values."
  noSuchStep: "Step {number} hasn't run by then."
  noPrevious: No step before it leaves any output.
  noOutput: "Step {number} leaves no output that can be used here."
  noSubject: There is no step before it to test.
  emptyTest: It has nothing to test.
  longTest: "A condition or a gate can have {most} characters, and this has {length}."
  badPattern: "The pattern can't be used: {reason}."
  halfQuoted: "Put all of {operand} in one pair of quotation marks."
  slashedPattern: "Write {operand} without its slashes, and (?i) for any letter case. Put it in quotation marks if they belong to it."
  wildcard: '"exists" takes one path, and {operand} looks like a pattern. Use find_files, and test its count.'
  noLookup: '"exists" needs the workspace server.'
  mixedCommand: Only calls of one tool, and reads, can share a !command.
  changingLookup: Only a read can be a !lookup.
  badIndexes: Each !index must be used once, counting from 0.
  cycle: "These workflows call each other in a circle: {names}."
  depth: "Workflows are nested {depth} deep ({names}), and the limit is {most}."
  cannotChain: "{source} can't chain to {target}: its can_chain_to has {names}."
  notAllowed: "{source} can't chain to {target}, whose allow_from has {names}."
  denied: "{source} can't chain to {target}, whose deny_from names it."
  nothing: nothing
  conflict: "{one} and {other} exclude each other, so they can't be in one chain."
  unmet: "{workflow} requires {name}, and there is no workflow, prompt, tool or server of that name."
  noVersion: "No version of {name} suits {wants}. There are: {versions}."
  wants: "{workflow} ({range})"
  unversioned: one with no version
  broken: "The file of {name} can't be used. {fault}"
  chainingOff: "Chaining is turned off, so {workflow} can't call {name}."

warnings:
  chainingOff: "Chaining is turned off, so {workflow} ran without what it chains to."
  otherFramework: "{workflow} asks for {framework}, but a command has one framework, so that wasn't used."
  proseNotRun: 'The prose in {workflows} isn''t run. A file can say "prose: prompt" to run it, or "prose: notes".'
  shownReference: "{{{name}}} is plain text here. For its value, write {{{{{name}}}}} in a chain that starts with >>."
  undecided: "That check never got to a verdict, so neither side of the condition ran."
  untold: "I couldn't tell whether {test}, so neither side of that condition ran."
  frameworksOff: "Frameworks are disabled, so I went without {framework}."
