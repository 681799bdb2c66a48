# Whole utterances about listening and speaking. Each changes something for one connection only.
orders:
  - {say: "(stop listening|go to sleep)", sleep: true}
  - {say: "(speak|talk) [a bit|a little] faster", pace: 1.15}
  - {say: "((speak|talk) [a bit|a little] (slower|more slowly))", pace: 0.87}
  - {say: "(tones only|only tones|just beep)", verbosity: tones}
  - {say: "(be brief|say less|talk less)", verbosity: brief}
  - {say: "((speak|talk) normally|normal verbosity)", verbosity: normal}
  - {say: "(tell me every step|be verbose)", verbosity: verbose}
  - {say: "(be quiet|quiet|shush|hush|stop talking|that is enough)", hush: true}
around: {before: "[okay|ok|please|(can|could) you|[hey] (saychain|say chain)]", after: "[now] [please|thanks|thank you]"}

# The pause that ends a turn, as a share of speech.silence_seconds.
pauses:
  cancel: 0.25
  complete: 0.4
  # "Yes" and "no" may go on: "no, I meant the other one".
  answer: 0.7
  change: 1
  unclear: 1.7
  unfinished: 3.5
