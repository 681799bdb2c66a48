"""Fit the weights with which transcripts are rescored, on conversations in synthetic speech."""
