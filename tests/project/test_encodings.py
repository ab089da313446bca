"""On Windows a pipe or a file takes cp1252, which has no Greek."""

import io
import os
import subprocess
import sys
from contextlib import redirect_stdout

import pytest

from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.menu import PAGES

from harness import KMEOT, ROOT
from survey import as_csv, survey, uploaded

TABLE = survey(12).replace({"ash": "ясень", "elm": "вяз"})


def run_on_cp1252(command, folder):
    variables = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(ROOT)}
    return subprocess.run(
        command, cwd=folder, env=variables, capture_output=True, encoding="cp1252"
    )


def escaped(text):
    return ascii(text)[1:-1]


def test_the_command_prints_its_help(tmp_path):
    done = run_on_cp1252([*KMEOT[:-1], "solve", "--help"], tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert "--sigma" in done.stdout


def test_the_command_names_the_file_that_it_refuses(tmp_path):
    done = run_on_cp1252([*KMEOT[:-1], "solve", "σ.csv"], tmp_path)
    assert done.returncode == 2
    assert escaped("σ.csv") in done.stderr


@pytest.mark.parametrize(
    ("page", "values", "word"),
    [("transport", {"picture": "compare"}, "σ"), ("adaptation", {"curve": False}, "ясень")],
    ids=["a setting", "a label"],
)
def test_a_script_prints_any_letter_to_a_pipe_and_in_a_notebook(
    page, values, word, tmp_path, monkeypatch
):
    frame = PAGES[page].frame({"data": "own", **values}, Workbench(uploaded(TABLE)))
    script = PAGES[page].exports(frame).script
    (tmp_path / "survey.csv").write_text(as_csv(TABLE), encoding="utf-8")
    (tmp_path / "script.py").write_text(script, encoding="utf-8")
    done = run_on_cp1252([sys.executable, "script.py"], tmp_path)
    assert done.returncode == 0, done.stderr
    assert escaped(word) in done.stdout

    monkeypatch.chdir(tmp_path)
    with redirect_stdout(io.StringIO()) as cell:
        exec(script, {})
    assert word in cell.getvalue()
