# Replies to a request for consent that name another value. `new` takes the place of `old`, or of whatever it is most like.
rules:
  rue: "(no|nope|nah|wait|hang on|sorry|oops|whoops|actually|my (bad|mistake)|silly me)"
  lead: "[oh] [<rue>] <rue>"
  meant: "(i meant|i mean|i said|make (it|that)|it should be|that should be)"

# These say outright that a correction follows.
explicit:
  - "[<lead>] <meant> {text:new} [instead|please]"
  - "[<lead>] [<meant>] {text:new} (not|instead of|rather than) {text:old}"
  - "[<lead>] not {text:old} (but|<meant>) {text:new}"

# "No way" has this shape too, so it only counts when it names something that exists.
bare:
  - "<lead> {text:new} [instead|please]"

# These name no new value. "But not a.log" narrows the command instead.
refusals: ["no", nope, nah, wait, sorry, oops, whoops, actually, but]
# After one of these, "not" negates a verb: "don't ask".
auxiliaries: [do, does, did, is, are, was, were, am, have, has, can, shall]
