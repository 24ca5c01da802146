"""The installed `goose-markov serve` has every file of its page, and its workers solve a board."""

import json
import os
import subprocess
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

STATIC = Path(__file__).parents[1] / "goose_markov" / "workbench" / "static"

command = ["goose-markov", "serve", "french-kings", "--port", "0", "--no-browser"]
environment = os.environ | {"GOOSE_MARKOV_WORKBENCH": "workbench"}
with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
    try:
        origin, _, token = server.stdout.readline().split()[-1].partition("/?")

        def fetch(path, body=None):
            request = Request(f"{origin}/{path}?{token}", body and json.dumps(body).encode(), {"Origin": origin})
            with build_opener(ProxyHandler({})).open(request, timeout=300) as response:
                return response.read()

        for file in STATIC.iterdir():
            assert fetch(file.name) == file.read_bytes(), file.name
        draft = json.loads(fetch(f"api/drafts/{json.loads(fetch('api/start'))['given']}"))
        assert b"22.15%" in fetch("api/tasks/figures", {"draft": draft["id"], "version": draft["version"]})
    finally:
        server.terminate()
