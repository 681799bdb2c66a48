"""One turn after another: what an utterance means now, running it, and telling how it goes."""
