# How the capitals of a text are asked for. These are regular expressions, tried in this order.
lower: 'lower[ -]?case|\bno cap|without cap|small letters|all (lower|small)'
letter: '(?:capital|upper[ -]?case|big) ([a-z])\b'
upper: '\bcaps\b|capitals|capital letters|upper'
first: capital
# At the end of a dictated value, only these are no part of it.
ending: ',? (with (a |an )?(capital|upper[ -]?case) [a-z]|(in|all|all in|in all) (caps|capitals|capital letters|(upper|lower|snake|camel|pascal|kebab)[ -]?case))$'
