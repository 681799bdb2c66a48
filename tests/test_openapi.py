"""Schemathesis makes up requests from our own OpenAPI description."""

import subprocess
import sys
from pathlib import Path


def test_no_request_gets_a_server_error(server, tmp_path):
    program = Path(sys.executable).with_name("schemathesis")
    options = {
        "--checks": "not_a_server_error",
        "--phases": "coverage,fuzzing",
        "--max-examples": "25",
        "--seed": "1",
        "--header": f"Authorization: {server.token('--user', 'fuzzer')['Authorization']}",
        "--rate-limit": "90/s",
    }
    command = [program, "run", f"{server.url}/openapi.json", *(part for option in options.items() for part in option)]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300, check=False)
    operations = sum(map(len, server.http.get("/openapi.json").json()["paths"].values()))
    assert run.returncode == 0, run.stdout[-6000:]
    assert f"Tested: {operations}" in run.stdout
    assert "Traceback" not in server.log.read_text()
