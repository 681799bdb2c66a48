"""Schemathesis makes up requests from our own OpenAPI description."""

import subprocess
import sys
from pathlib import Path

from jsonschema import Draft202012Validator

from tests.support import trees


def test_every_answer_is_as_described(server, tmp_path):
    program = Path(sys.executable).with_name("schemathesis")
    options = {
        "--checks": "not_a_server_error,status_code_conformance,response_schema_conformance",
        "--phases": "coverage,fuzzing",
        "--max-examples": "3",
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


def test_answers_that_made_up_requests_rarely_reach_are_as_described(server):
    document = server.http.get("/openapi.json").json()
    trees.lay(server.workspace, {"a.txt": "", "b.txt": ""})
    server.say("overwrite b.txt with new")
    turn = {"text": "if a.txt exists delete it and then run true"}
    for method, path, options in [
        ("post", "/v1/plans", {"json": turn}),
        ("post", "/v1/commands", {"json": turn}),
        ("get", "/v1/chains", {"params": {"detail": True, "limit": 2}}),
        ("get", "/v1/trash", {}),
    ]:
        schema = document["paths"][path][method]["responses"]["200"]["content"]["application/json"]["schema"]
        answer = server.http.request(method, path, **options).json()
        Draft202012Validator(schema | {"components": document["components"]}).validate(answer)


def test_every_route_has_a_summary_a_shape_and_its_errors(server):
    document = server.http.get("/openapi.json").json()
    for path, operations in document["paths"].items():
        for operation in operations.values():
            responses = operation["responses"]
            assert operation["summary"] and operation["tags"], path
            assert ("401" in responses) == path.startswith(("/v1", "/metrics")), path
            for status, response in responses.items():
                shape = response.get("content", {}).get("application/json")
                assert "$ref" in str(shape) or status == "204" or path.endswith(("/export", "/metrics")), (path, status)
