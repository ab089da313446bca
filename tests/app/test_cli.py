import json
import os
import shutil
import subprocess
import sys

import pytest

from kmeot_ui.cli import main

import harness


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


def test_an_installed_wheel_serves_the_app(tmp_path, visit, monkeypatch):
    unwanted = shutil.ignore_patterns(
        ".venv", ".git", "node_modules", "build", "*.egg-info", "*cache*"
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
