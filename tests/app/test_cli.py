import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from inspect import signature

import numpy as np
import pandas as pd
import pytest

from kmeot_core import read_pair, read_points
from kmeot_ui.cli import main
from kmeot_ui.cli.commands import parse
from kmeot_ui.cli.flags import as_flags, reading_options

import harness
from survey import as_csv, parsed, survey


@pytest.fixture
def files(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n0,0\n2,0\n")
    (tmp_path / "b.csv").write_text("Y;X\n0;1\n0;5\n")
    return [str(tmp_path / "a.csv"), str(tmp_path / "b.csv")]


@pytest.mark.parametrize(
    "flags", ["--method emd", "--method sinkhorn --epsilon 0.01", "--sigma 0.1 --lam 1e6"]
)
def test_solve_prints_one_json_object(files, flags, capsys):
    main(["solve", *files, *flags.split()])
    result = json.loads(capsys.readouterr().out)
    assert result["transport_cost"] == pytest.approx(5, rel=1e-3)
    assert result["converged"]


def test_solve_names_a_stray_row_and_is_not_thrown_by_it(tmp_path, capsys):
    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for path, offset in zip(paths, (0, 2), strict=True):
        path.write_text("\n".join(map(str, ["x", *range(offset, offset + 19), 99999999])))
    main(["solve", *map(str, paths)])
    result = json.loads(capsys.readouterr().out)
    assert result["converged"]
    assert 19 / 20 * 2**2 - 0.5 < result["transport_cost"] < 6
    assert "Row 20 of the target" in result["notes"][-1]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--sigma -1", "sigma is -1"),
        ("--method magic", "invalid choice"),
        ("--epsilon 1", "does not apply to kme"),
        ("--weights mass", "a.csv: it has no column 'mass'"),
    ],
)
def test_bad_input_is_one_line_and_status_2(files, flags, message, capsys):
    with pytest.raises(SystemExit) as stop:
        main(["solve", *files, *flags.split()])
    printed = capsys.readouterr()
    assert (stop.value.code, printed.out, printed.err.count("\n")) == (2, "", 1)
    assert message in printed.err


@pytest.fixture
def table(tmp_path):
    (tmp_path / "survey.csv").write_text(as_csv(survey(700)))
    return [str(tmp_path / "survey.csv")]


def solved(capsys, *words):
    main(["solve", *map(str, words)])
    return json.loads(capsys.readouterr().out)


def test_a_sample_is_solved_and_every_row_is_written(table, tmp_path, capsys):
    flags = "--split 4 north south --skip-missing --coordinates 2 3 --scale standardise --rows 40"
    result = solved(
        capsys, *table, *flags.split(), "--assess", "--form", "separable", "--out", tmp_path / "new"
    )
    moved, plan = (
        parsed((tmp_path / "new" / name).read_bytes()) for name in ("moved.csv", "plan.csv")
    )
    north = survey(700).query("site == 'north'").dropna()
    assert (result["points"], result["columns"]) == ([40, 40], ["mass", "length"])
    assert moved["tree id"].tolist() == north["tree id"].tolist()
    assert moved["moved mass"].between(3000, 5000).all()
    assert plan.iloc[:, 2:].values.sum() == pytest.approx(1)
    ours, unmoved = (result["assessment"][name] for name in ("kme", "none"))
    assert len(ours["held_out_fit"]) == len(unmoved["held_out_fit"]) == 5
    assert min(ours["instability"]) > max(unmoved["instability"]) == 0


def test_a_sample_stands_for_its_file_whatever_its_remarks_or_weights(tmp_path, capsys):
    paths = tmp_path / "a.csv", tmp_path / "b.csv"
    for path, points in zip(paths, np.random.default_rng(0).normal(size=(2, 4000, 2)), strict=True):
        frame = pd.DataFrame(points, columns=["x", "y"])
        remarks = [f"seen {row}" for row in frame.index]
        frame["remarks"] = np.where(frame.x > frame.x.quantile(0.9), remarks, "")
        frame.to_csv(path, index=False)
    for flags in ([], ["--labels", "remarks"]):
        result = solved(capsys, *paths, "--method", "emd", "--rows", 300, *flags)
        assert result["transport_cost"] == pytest.approx(0.1, abs=0.05)
    paths[0].write_text("x,w\n10,900\n" + "0,1\n" * 100)
    paths[1].write_text("x,w\n0,1\n")
    result = solved(capsys, *paths, "--method", "emd", "--rows", 20, "--weights", "w")
    assert result["transport_cost"] == pytest.approx(90)


def test_following_each_refusal_leads_to_a_result(table, capsys):
    words = [*table, "--method", "kme"]
    for expected in ("--skip-missing", "--split COLUMN SOURCE_VALUE TARGET_VALUE", "--rows 300"):
        with pytest.raises(SystemExit):
            main(["solve", *words])
        assert f"pass {expected}." in capsys.readouterr().err
        words += expected.replace("COLUMN SOURCE_VALUE TARGET_VALUE", "site north south").split()
    notes = solved(capsys, *words, "--form", "separable")["notes"]
    assert "pass --scale standardise." in notes[-1]


def test_every_keyword_of_the_reader_is_a_flag_that_reads_back():
    keywords = {
        name
        for each in (read_pair, read_points)
        for name, p in signature(each).parameters.items()
        if p.kind is p.KEYWORD_ONLY
    }
    assert keywords <= vars(parse(["solve", "a.csv"])).keys()
    options = {
        "header": False,
        "decimal": ",",
        "separator": ";",
        "skip_columns": ["a b"],
        "skip_target_rows": [4],
    }
    given = parse(["solve", "a.csv", *shlex.split(as_flags(options))])
    assert options.items() <= reading_options(given).items()


def test_out_never_overwrites_what_was_read(tmp_path, capsys):
    (path := tmp_path / "moved.csv").write_text("x\n1\n")
    with pytest.raises(SystemExit):
        main(["solve", str(path), str(path), "--out", str(tmp_path)])
    assert "would overwrite" in capsys.readouterr().err


COMMAND = [*harness.KMEOT[:-1], "solve"]


@pytest.mark.skipif(os.name != "posix", reason="It needs a pseudo-terminal")
def test_a_terminal_sees_progress_and_ctrl_c_ends_it_quietly(table):
    screen, terminal = os.openpty()
    flags = ["--split", "site", "north", "south", "--skip-missing", "--rows", "600"]
    process, shown = subprocess.Popen([*COMMAND, *table, *flags], stderr=terminal), b""
    os.close(terminal)
    while b"Solving" not in shown:
        shown += os.read(screen, 1000)
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=20) == -signal.SIGINT
    with suppress(OSError):  # Nothing more was written.
        shown += os.read(screen, 1000)
    os.close(screen)
    assert b"Traceback" not in shown


def test_a_closed_pipe_ends_it_quietly(files):
    process = subprocess.Popen([*COMMAND, *files], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_an_installed_wheel_serves_the_app(tmp_path, visit, monkeypatch):
    unwanted = shutil.ignore_patterns(
        ".venv", ".git", "node_modules", "build", "*.egg-info", ".*_cache", "__pycache__"
    )
    source, site = (
        shutil.copytree(harness.ROOT, tmp_path / "source", ignore=unwanted),
        tmp_path / "site",
    )
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, source], check=True)
    assert {name for name in os.listdir(site) if "-info" not in name} == {
        "bin",
        "kmeot_core",
        "kmeot_ui",
    }
    monkeypatch.setenv("PYTHONPATH", str(site))
    with harness.serving([site / "bin" / "kmeot", "--port"], cwd=tmp_path) as (address, _):
        assert visit(address).get_by_test_id("live-panel").count() == 6
