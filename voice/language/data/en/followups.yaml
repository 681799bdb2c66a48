# Whole turns that give only what differs from the last command.
rules:
  too: "(too|as well|also)"
ellipses:
  same:
    - >-
      (do ([just|exactly] the [very] same [thing]|that|likewise) [again|also] (with|for|to|on)|repeat (that|it) (with|for|on)|
      [the] same [thing|deal] [again|also|please|but] (with|for)|likewise (with|for)|ditto [with|for]) {name:x}
  # It may be a new name.
  named: ["{name:x} <too>", "another [one] {name:x}"]
  # Anyone may say these, so it must be a file's name or something that exists.
  known: ["(and|also|plus|then|now|(what|how) about) {name:x}", "{name:x} [to|in|into] [the] same (place|folder)"]
  place: ["(to|into|in) {name:x} [<too>]"]

# Exact phrases that lean on the turn before.
phrases:
  goBack:
    - "(go|take me|head|switch) back [again|to the (previous|last) (folder|directory)|to where (i was|we were) [before]]"
    - "((go|switch|return) to|back to) the previous (folder|directory)"
  leaveOut:
    - "(skip|ignore|drop|leave out|forget [about]|never mind) ((that|this|the unclear) (part|bit)) [[and] [just] (do|run) the rest]"
    - "(skip (that|it)|leave (that [part|bit]|it) out) [[and] [just] (do|run) the rest]"
    - "(do|run|go ahead with|carry on with) (the rest [of it]|everything else|the other (part|parts)) [anyway]"
# A part with one of these can't be left out: it may spare something that the rest would change.
sparing: [keep, keeping, leave, leaving, spare, sparing, skip, skipping, ignore, ignoring, preserve, retain, exclude, omit, than, ones]

# "Undo the rename". A deed is done by the tools that have a frame for one of its acts.
undo:
  say: "[<regret>] (undo|revert|reverse|take back|roll back) (the|that|my|your) [last|latest|previous] <named> [(i|you|we) [just] (did|made)]"
  # A remark before "undo that" may have these verbs.
  noDeeds: [say, tell, ask, see, look, cancel, wait, go, get, let]
  deeds:
    rename: {say: "(rename|renaming)", acts: [rename]}
    move: {say: "(move|moving)", acts: [move]}
    copy: {say: "(copy|copying)", acts: [copy]}
    deletion: {say: "(delete|deletion|removal)", acts: [delete]}
    backup: {say: "(backup|back up)", acts: [backup]}
    replacement: {say: "(replace|replacement)", acts: [replace, write]}
    overwrite: {say: "overwrite", acts: [write, clear]}
    append: {say: "(append|addition)", acts: [append]}
    commit: {say: commit, acts: [git_commit], isACommand: true}
    merge: {say: merge, acts: [git_merge], isACommand: true}
    switch: {say: "(switch|checkout)", acts: [git_checkout]}
    stash: {say: stash, acts: [git_stash]}
    discard: {say: discard, acts: [git_discard]}
    amendment: {say: "(amend|amendment)", acts: [git_amend]}
    pull: {say: pull, acts: [git_pull]}
    creation: {say: "(create|creation)", acts: [create, mkdir]}
