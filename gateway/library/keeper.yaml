# Saving and deleting workflows. Only a person can ask for these, so no sentence, chain or agent can name them.
server: saychain-library
routed: false
tools:
  save_workflow:
    internal: true
    confined: true
    refusesCleanly: true
    risk: low
    undo: {tool: delete_workflow, arguments: {name: "{result.name}", digest: "{result.digest}"}}
    asks: save the workflow {{ arguments.name }}
    says: Saved. Say "run {{ arguments.name }}" to run it.
  delete_workflow:
    internal: true
    confined: true
    refusesCleanly: true
    destructive: true
    risk: high
    undo: {tool: restore_workflow, arguments: {name: "{result.name}", place: "{result.place}"}}
    asks: delete the workflow {{ arguments.name }}
    says: Deleted the workflow {{ arguments.name }}.
  restore_workflow:
    internal: true
    confined: true
    risk: low
