# Written by `python -m training.rescoring`. See training/README.md.
choice: {change: 4.74, close_rivals: -0.56, reading: -0.11, rivals: -0.42, sentence: -1.12, space: -0.38, stray: -1.16,
  stretch: -0.43, tagger: -0.79, unconfirmed: -0.95}
first: {command: 4.55, new_words: -0.66, rarity: -0.42, reading: -0.1, sentence: -2.03, sentence_with_new_words: -0.4,
  tagger: -1.99, words: -0.01}
transcript: {beam: -0.78, first: -0.0, first_in_beam: -0.41, mended: -1.26, not_understood: -8.49, parted: -2.38,
  question: -6.49, rarity: -0.18, reach: -0.39, reading: -0.89, recalled: -0.22, respelled: -0.93, space: -1.5,
  stray: -3.79, stray_in_question: -0.51, tagger: -3.09, unconfirmed: -1.63, unfinished: -3.18, unvouched: -0.3,
  wording: -0.29, written_in: -0.34}
