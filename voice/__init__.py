"""Speech in and out, and the language between words and Plans."""
