"""Saved workflows: their files, their requirements, and how they are put in place in a chain."""
