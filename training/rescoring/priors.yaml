# Where fitting starts. A sign that the conversations seldom show stays near its prior, and none changes its direction.

# Which transcript was said.
transcript:
  {first_in_beam: -0.3, unconfirmed: -1.5, beam: -1, parted: -2.3, mended: -1.5, respelled: -1, reach: -0.5,
   written_in: -0.4, unvouched: -1, recalled: -0.22, not_understood: -9, question: -6.5, stray_in_question: -0.5, unfinished: -3,
   reading: -0.6, tagger: -3, stray: -3.5, space: -1.5, rarity: -1, wording: -0.2}
# Whether the first hearing is right.
first:
  {command: 4, sentence: -1, words: 0.1, new_words: -0.3, sentence_with_new_words: -0.5, rarity: -0.3, reading: -0.1, tagger: -1}
# Whether the chosen transcript is.
choice:
  {change: 4, rivals: -0.3, close_rivals: -1, sentence: -0.3, stretch: -0.2, unconfirmed: -0.5, reading: -0.1, tagger: -0.5,
   stray: -0.5, space: -0.5}
