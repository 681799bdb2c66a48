"""Rules that no parser's score overrides.

`weighty.py` finds the words that negate, limit, delay or report, and `words.py` checks that none was passed over,
unless `remarks.py` finds it to be mere talk. `dictation.py` and `queries.py` check that an open slot holds only its
text. `suspects.py` picks the template readings that deserve a second opinion. A guard can refuse, or have a change
read back. It never changes a reading.
"""
