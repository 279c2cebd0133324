"""Paths and helpers that tests of every layer use."""

import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from kw2rdf.cli import main

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
SHARED = ROOT.parent / "shared"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the third-party samples in ../shared are absent")


def run(*arguments, status=0, **options):
    """Run the command as a user does, and check its exit status."""
    command = [sys.executable, "-m", "kw2rdf", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)
    assert "Traceback" not in result.stderr, result.stderr
    assert result.returncode == status, result.stderr
    return result


def invoke(*arguments, status=0, **options):
    """The same in this process, which is quicker."""
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)
    assert result.exit_code == status, result.stderr
    return result
