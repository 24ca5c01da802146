"""A real `goose-markov serve`, on a free port of the loopback address, which keeps its work in a given folder."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

import goose_markov as gm

PATIENCE_SECONDS = 60


@dataclass
class Server:
    process: subprocess.Popen
    address: str
    """With no slash at its end, and so also the page's origin."""
    query: str
    """With the token."""

    @property
    def page(self):
        """The address as it was printed."""
        return f"{self.address}/?{self.query}"

    @property
    def port(self):
        return int(self.address.rpartition(":")[2])

    def workers(self):
        return psutil.Process(self.process.pid).children()


@contextmanager
def served(folder, *arguments, port=0, cwd=None):
    """It must stop on Ctrl-C, and have printed nothing unexpected."""
    command = [sys.executable, "-m", "goose_markov", "serve", *map(str, arguments), "--no-browser", "--port", str(port)]
    environment = os.environ | {"GOOSE_MARKOV_WORKBENCH": str(folder), "PYTHONPATH": str(Path(gm.__file__).parents[1])}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment, cwd=cwd, **pipes) as process:
        try:
            first_line = process.stdout.readline()
            assert first_line.startswith("The workbench is at http://127.0.0.1:"), process.stderr.read()
            yield Server(process, *first_line.split()[-1].split("/?"))
            process.send_signal(signal.SIGINT)
            # Its workers hold the same pipe, so this also waits for them.
            complaints = process.communicate(timeout=PATIENCE_SECONDS)[1].splitlines()[1:]
            assert complaints in ([], ["Interrupted."]), "\n".join(complaints)
        finally:
            process.kill()
