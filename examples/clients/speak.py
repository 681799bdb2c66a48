"""Stream a recording to Saychain's voice socket, and save its spoken reply. It needs `pip install websockets`.

SAYCHAIN_TOKEN=... python speak.py clip.wav reply.wav
"""

import json
import os
import sys
import wave

from websockets.sync.client import connect

URL = os.environ.get("SAYCHAIN_URL", "http://127.0.0.1:8765").replace("http", "ws", 1)
HEADERS = {"Authorization": f"Bearer {os.environ['SAYCHAIN_TOKEN']}"}
FRAME_SAMPLES = 1600

reply, rate = bytearray(), 22050
with wave.open(sys.argv[1]) as clip, connect(f"{URL}/v1/voice", additional_headers=HEADERS) as socket:
    if (clip.getframerate(), clip.getnchannels(), clip.getsampwidth()) != (16000, 1, 2):
        sys.exit("The socket takes 16 kHz mono PCM16. For other audio, upload the file to /v1/commands.")
    socket.send(json.dumps({"type": "start", "mode": "push"}))
    while frame := clip.readframes(FRAME_SAMPLES):
        socket.send(frame)
    socket.send(json.dumps({"type": "stop"}))

    for message in socket:
        if isinstance(message, bytes):
            reply += message
            continue
        event = json.loads(message)
        if event["type"] in ("transcript", "narration"):
            print(event["type"], json.dumps(event["text"]))  # As JSON, so that a name can't steer the terminal.
        elif event["type"] == "speech_start":
            rate = event["sampleRate"]
        elif event["type"] == "speech_end":  # A client that plays the reply sends this once it has been heard.
            socket.send(json.dumps({"type": "playback_done", "replyId": event["replyId"]}))
        elif event["type"] == "error":
            sys.exit(event["error"]["message"])
        elif event["type"] == "turn_result":
            break

with wave.open(sys.argv[2], "wb") as saved:
    saved.setparams((1, 2, rate, 0, "NONE", ""))
    saved.writeframes(reply)
sys.exit(event["status"] != "completed")
