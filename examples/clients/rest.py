"""Give Saychain a command over REST, and put any question to the person at the terminal. It needs only Python.

SAYCHAIN_TOKEN=... python rest.py "list files in src"
"""

import json
import os
import sys
import urllib.error
import urllib.request

URL = os.environ.get("SAYCHAIN_URL", "http://127.0.0.1:8765")
HEADERS = {"Authorization": f"Bearer {os.environ['SAYCHAIN_TOKEN']}", "Content-Type": "application/json"}


def say(**turn: str | None) -> dict:
    request = urllib.request.Request(f"{URL}/v1/commands", json.dumps(turn).encode(), HEADERS)
    try:
        with urllib.request.urlopen(request) as response:
            answer = json.load(response)
    except urllib.error.HTTPError as refusal:
        sys.exit(json.load(refusal)["error"]["message"])
    except urllib.error.URLError as error:
        sys.exit(f"Saychain can't be reached at {URL}: {error.reason}. Start it, or set SAYCHAIN_URL.")
    print(json.dumps(answer["speech"]))  # As JSON, so that a file's name can't steer the terminal.
    return answer


answer = say(text=sys.argv[1])
while answer["status"] in ("needs_confirmation", "needs_input"):
    words = input("> ") if sys.stdin.isatty() else "cancel"  # Only a person should approve.
    question = answer["confirmation"] and answer["confirmation"]["id"]
    answer = say(text=words or "cancel", sessionId=answer["sessionId"], confirmationId=question)

for step in answer["steps"]:
    print(step["status"], step["tool"], json.dumps(step["arguments"]))
sys.exit(answer["status"] != "completed")
