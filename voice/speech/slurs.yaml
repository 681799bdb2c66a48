# Whisper can hear these in plain words, such as "make a", and a reply would then say them back. Regular expressions.
['nigg(?:er|a)s?', 'faggots?', 'kikes?', 'cunts?']
