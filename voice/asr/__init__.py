"""What the language knows that helps Whisper: the words to expect, and which of several transcripts is likeliest.

`biasing.py` writes the prompt, and `doubt.py` says whether to listen again. `rescoring.py` then weighs the beam, and
the `edits.py` and `repairs.py` made from it, by their sound, by `language_model.py` and by `prior.py`. `verdict.py`
says whether to ask. `endpointing.py` says when a turn is over, and `waking.py` whether it opens with the wake phrase.
"""
