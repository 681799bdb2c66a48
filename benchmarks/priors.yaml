# What each sign is expected to count for. Fitting starts here, is drawn back here, and doesn't change a sign's direction.
# One that isn't listed may go either way.
number:
  <<: &cues
    {name_left0: 2, name_left1: 0.8, name_left2: 0.3, name_right0: 2, name_right1: 0.5, gist_left: 1, gist_far_left: 0.3,
     gist_right0: 1, gist_right1: 0.3, name_linked: 1.5, name_around: 1, context: 1, role_cue: 1.5, role_near: 0.3,
     role_clash: -1, sort_cue: 1, described_cue: 0.7, name_said: 1, required: 3, field: 1.5}
  dimension: 2.5
  same_unit: 1
  wrong_dimension: -2
  unwanted_unit: -0.5
  no_unit: -0.3
  year: 3
  not_a_year: -2
  unwanted_year: -0.7
  count: 1
  ordinal: -1
  ordinal_word: -2
  implied: -2
  in_words: -0.3
  odd_suffix: -1
  in_name: -0.5
  in_date: -3
  cuts_known_name: -3
  counts_other: -1
  word_counts_other: -3
  after_name: 1
  list: 2
  list_length: 2
  scalar_in_list: -0.3
string: &words
  <<: *cues
  bias: -2
  quoted: 3
  capitals: 1
  mixed_case: -2
  small: -0.7
  cuts_capitals: -3
  cuts_linked_name: -2
  word_before: -1
  word_after: -1.5
  after_colon: 1
  after_pointer: -2
  unusual: 1
  leaves_word_before: -1
  leaves_word_after: -1
  after_naming: 2.5
  opens_weakly: -0.5
  ends_weakly: -1
  function_words: -0.7
  holds_and: -2
  holds_verb: -3
  holds_cue: -3
  fillers: -2
  inflected: -1
  in_date: -2
  list: 2
  list_length: 2
  known_name: 2
  cuts_known_name: -3
  meaning: 3
  name_first: -2
  name_last: -2.5
  name_alone: -3
  after_relative: -1.5
  other_tools_word: -1
  name_last_capital: 2
  tool_words: -1.5
  near_tool_words: -2
  parameter_words: -1
  tool_word_first: -2
  tool_word_last: -2
  tool_word_before: 0.7
  tool_word_after: 1
  proper_capitals: 1
  proper_small: -1.5
  place_comma: 1
  sampled_comma: 1.5
  sort: 5
  sort_lead: 5
  sample: 3
  near_sample: 3
  shaped: 3
  misshapen: -2
  moment: 4
  no_moment: -2
  moment_length: 3
passage:
  <<: *words
  after_dictation_cue: 3
  opens_with_cue: -3
  capitals: -1
  after_relative: 0
  other_tools_word: -0.2
  length: 1
  ends_all: 1
  ends_piece: 1.5
  opens_weakly: -0.1
  ends_weakly: -0.5
  function_words: 0
  mixed_case: -0.3
  small: -0.1
  holds_and: -0.3
  holds_verb: -2
  fillers: -0.2
  inflected: -0.1
  leaves_article: -1
choice: &choice
  <<: *cues
  bias: -2.5
  strength: 3
  exact: 3
  words: 1
  tool_word: -1
  is_verb: -1.5
flag: {<<: *choice, bias: -2, exact: 1}
pair: {number_swapped: -0.7, string_swapped: -0.2, twins_swapped: -2, twins_joined: 1.5, twins_alike: 2}
command:
  <<: &fit
    {name_fit: 3, description_fit: 3, whole_fit: 3, first_piece_fit: 0.5, overlap: 1, same_verb: 1.5, verb_described: 0.3,
     like_verb: 0.5, other_verb: -1.5, acts_unasked: -1, acts_on_question: -2, looks_on_order: -0.7, subject: 1,
     subject_best: 0.5, subject_worst: 0.5, head: 0.7, own_words: 0.3, parameter_words: 0.3, filling: 0.5,
     weakest_pick: 0.3, missing: -1.5, unexplained: -0.3, unexplained_share: -1, unexplained_head: -0.2,
     unused_names: -0.7, unused_numbers: -0.7, best_word: 0.5,
     object: 0.5, object_best: 0.5, all_explained: 1, bare_words_fit: 2, subject_unsaid: -0.5, focus: 0.7, focus_end: 0.7,
     foreign_words: -0.5, opposite: -4, weak_picks: -0.7}
  regret: -2
  request_regret: -2
  missing_shared: -0.7
  no_request: -1
  tiny: -1
  cut_firm: 2
  cut_none: -1
  cut_none_politely: 2
  cuts_list: -2
  cut_unmarked_in_prose: -2
  cut_weakly_in_prose: -1.5
  cut_fragment_in_prose: -1.5
  ends_with_scene: -0.5
  preamble: -1
  command: -4
certainty: {<<: *fit, bare_words_fit: 4, no_word_in_common: -1, command: -5}
exactness:
  {command: 2, rivals: -2, unexplained: -0.2, unused_names: -0.5, unused_numbers: -0.5, weak_picks: -0.5, weakest_pick: 0.5,
   strings: -0.1, lists: -0.3, long: -0.1}
