"""Audio, turn detection, Whisper and Piper. Everything here blocks: call it from a worker thread."""
