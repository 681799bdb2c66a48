# A remark that only explains a command: "the flight is off, so delete flight.txt". Any change is then read back.

templates:
  # How one starts, before the command.
  before:
    - "(i|we|it|that|this|they|those|these|there|he|she|somebody|someone|time for|[all] done with|(looks|seems) like|turns out)"
    - "(the|my|our) {name:subject} <finite>"
  # After the command, "the ones that are old" would narrow it, so the subject must be a pronoun.
  after: ["(i|we|(it|that|this|they|those|these) <finite>|nobody|no one)"]
  # These say outright that it is a reason.
  therefore: ["[and] so"]
  because: ["(because|cause|since|as|so [that])"]
  # These start a command as surely as a pause does.
  asking: ["((can|could|would|will) you|please)"]
  # These bring in a second thing, which a later "it" could as well mean.
  rival:
    - "((has|have|had|got|found|saw|see|noticed|made|left|put|added|with) (a|an|some|one|another)|there (is|are|was|were)|contains|holds|includes)"
    - "(the|that|this|a|an) {name:part} (in|inside)"
  # These are plainly reasons, whatever words they have.
  reasons:
    - "(i|we) (do not|no longer|never|will not) (need|use|want) (it|them|that|those) [anymore|any more|any longer|now|again]"
    - "(i|we) (do not want|would hate) to lose {name:thing}"
    - "(nobody|no one) (needs|uses) (it|them) [anymore|any more]"
    - "(it|that|this|they|those|these) [one|file|folder] can go"
    - "(it|that|they) (is|are) (not|no longer) (needed|used) [anymore|any more]"

finite: [is, are, was, were, has, have, had, got, gets, keeps, went, came, looks, look, seems, seem, does, did, takes]

# With one of these, it says when or whether to act, and is no mere remark.
conditions:
  [if, when, whenever, unless, until, till, once, after, before, while, tomorrow, tonight, later, someday,
   suppose, supposing, imagine, pretend, whether, wonder, wondering, maybe, might, perhaps, kidding, joking, joke,
   except, only, but, though, instead, rather, mean, meant, mind, wait, first, "yet"]
# In the command, these make it wait for what the remark tells of.
sequels: [afterwards, afterward]
# Without "so" or "because", these may also forbid, report or ask for something else.
doubts:
  [soon, next, already, ask, asking, said, say, says, saying, told, tell, tells, asked, asks, wrote, writes, read, reads, typed, heard, shouted, yelled,
   want, wants, need, needs, like, would, should, must, could, can, will, going, gonna, keep, still, think, guess, hope, "no", not,
   never, nobody, "won't", "wouldn't", "shouldn't"]
