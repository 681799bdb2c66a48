# Written by `python -m training.rescoring`. See training/README.md.
choice: {change: 4.55, close_rivals: -0.47, reading: -0.06, rivals: -0.41, sentence: -1.03, space: -0.37, stray: -1.16,
  stretch: -0.62, tagger: -0.8, unconfirmed: -0.96}
first: {command: 4.39, new_words: -0.63, rarity: -0.4, reading: -0.12, sentence: -1.95, sentence_with_new_words: -0.41,
  tagger: -2.09, words: -0.0}
transcript: {beam: -0.92, first_in_beam: -0.62, mended: -1.51, not_understood: -7.68, parted: -2.42,
  question: -6.4, rarity: -0.21, reach: -0.44, reading: -1.09, recalled: -0.22, respelled: -0.84, space: -1.5, stray: -3.67,
  stray_in_question: -0.51, tagger: -3.17, unconfirmed: -1.65, unfinished: -2.87, unvouched: -0.35, wording: -0.3,
  written_in: -0.45}
