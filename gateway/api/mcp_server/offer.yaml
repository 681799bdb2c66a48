# What an MCP client is told about Saychain.
instructions: >-
  Saychain fronts the user's MCP servers, and gives every call confirmation, an audit record and undo. Call a tool named
  SERVER__TOOL directly, or give run_chain several commands in plain English. Only the user can approve a risky call: if
  a result says that it needs confirmation, tell them to answer on Saychain's page, then wait with get_chain. Don't make the call again.

waiting: >-
  Nothing risky has run. The user must approve this on Saychain's page. Tell them so, then call get_chain with chainId
  {chain} and waitSeconds. Don't make the call again.
undoable: "To take this back, call undo_chain with chainId {chain}."
typeThePhrase: "Type: {phrase}"
approve: Go ahead
approveAll: Also approve the later steps

tools:
  plan_chain:
    description: Show the tool calls that some commands in plain English would make, and their risk. Nothing runs.
    readOnly: true
    required: [text]
    arguments: &words
      text: {type: string, description: 'Such as "read notes.txt and then back it up in Documents".'}
      sessionId:
        type: string
        pattern: "^[A-Za-z0-9_.:-]{1,128}$"
        description: From an earlier answer, to go on with that conversation or to answer its question.
  run_chain:
    description: >-
      Run some commands in plain English as one chain, which rolls back if a step fails. The user is asked before anything risky.
    required: [text]
    arguments: *words
  get_chain:
    description: Get a chain's status, and each step's result.
    readOnly: true
    required: [chainId]
    arguments:
      chainId: &id {type: string}
      waitSeconds: {type: number, minimum: 0, maximum: 300, description: Wait up to this long for it to end.}
  list_chains:
    description: List the latest chains, newest first, without their results.
    readOnly: true
    arguments:
      limit: {type: integer, minimum: 1, maximum: 50, default: 10}
  cancel_chain:
    description: Stop a chain that is running or waiting. What it has done is kept, and can be undone.
    required: [chainId]
    arguments: {chainId: *id}
  undo_chain:
    description: Take back what a chain changed, or what a direct call did. Anything that has changed since is left.
    required: [chainId]
    arguments: {chainId: *id}
