"""What the command does before any of its subcommands begins."""

import pytest

from kw2rdf.errors import MissingExtraError
from kw2rdf.support.extras import needs_extra
from tests.helpers import EXAMPLES, invoke

RECORDS = EXAMPLES / "papers" / "records.jsonl"


def test_help_lists_shared_options_by_section():
    own, _, shared = invoke("enrich", "--help").stdout.partition("\nOutput:\n")
    assert "--full-text" in own.partition("Options:")[2]
    assert "--max-pages" in shared.partition("\nLimits:\n")[2]


def test_a_misspelt_command_gets_a_suggestion():
    assert "Did you mean 'annotate'?" in invoke("anotate", status=2).stderr


@pytest.mark.parametrize(
    "option", ["--threshold=nan", "--max-megabytes=nan", f"--top={10**30}", "--encoding=undefined", "--year=2020-2019"]
)
def test_a_senseless_value_is_wrong_usage(option):
    assert option.partition("=")[0] in invoke("annotate", RECORDS, option, status=2).stderr


def test_two_outputs_cannot_share_a_file(tmp_path):
    same = tmp_path / "out"
    assert "two outputs" in invoke("train", RECORDS, "-o", same, "--unresolved", same, status=2).stderr
    assert not same.exists()


def test_an_output_that_cannot_be_written_is_refused_at_once(tmp_path):
    (tmp_path / "file").touch()
    result = invoke("evaluate", "missing.jsonl", "--plot", tmp_path / "file" / "curves.png", status=1)
    assert "is not a writable folder" in result.stderr


def test_a_missing_extra_is_installed_without_a_checkout():
    with pytest.raises(MissingExtraError, match=r"-m pip install 'kw2rdf\[plot\]'"), needs_extra("plot", "A plot"):
        import not_installed_anywhere  # noqa: F401
