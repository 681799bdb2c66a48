"""The Plan that every front end compiles to, and the machinery that validates, runs and undoes it."""
