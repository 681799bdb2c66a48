"""From words to Plans, and from results to words. No I/O, and no tool is named in the code."""
