"""`kw2rdf serve` as a process of its own."""

import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def server(*arguments):
    """It is killed, not stopped, so whatever it confirmed must have been on disk."""
    command = [sys.executable, "-m", "kw2rdf", "serve", *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            lines = (re.search(r"at (http://127\.0\.0\.1:\d+)", line) for line in process.stderr)  # after any warnings
            yield next(filter(None, lines))[1]
        finally:
            process.kill()
