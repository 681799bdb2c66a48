"""Adapt Whisper's decoder to commands, on synthetic speech. `make speech-model` runs this."""
