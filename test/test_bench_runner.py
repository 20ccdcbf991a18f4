"""`make bench` points at what exists, and says what it could not run."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
RUNNER = ROOT / "benchmarks/run.py"


def bench(*arguments):
    return subprocess.run([sys.executable, RUNNER, *arguments], capture_output=True, text=True)


def test_each_entry_has_its_scripts_and_its_page():
    for benchmark in runpy.run_path(RUNNER)["BENCHMARKS"].values():
        assert (ROOT / f"docs/{benchmark.page}.md").is_file()
        assert all((RUNNER.parent / line.split()[0]).is_file() for line in benchmark.lines)


def test_missing_data_is_skipped_and_bad_data_fails(tmp_path):
    (tmp_path / "interaction").mkdir()
    ended = bench("costs,symbols", "--data", tmp_path)
    assert re.search(r"costs +skipped: .* has no pddl/", ended.stdout)
    assert re.search(r"symbols +FAILED in \d+ s", ended.stdout) and ended.returncode == 1


def test_an_unknown_name_lists_the_known():
    assert "known: speed, growth" in bench("sped").stderr
