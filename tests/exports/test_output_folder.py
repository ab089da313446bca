"""`--out` replaces only what kmeot wrote, and a failure leaves the folder as it was."""

import errno
import json
import os
import signal

import pytest

from kmeot_ui.cli import main, solve


@pytest.fixture
def command(tmp_path):
    (tmp_path / "a.csv").write_text("x\n0\n2\n")
    points = str(tmp_path / "a.csv")
    return ["solve", points, points, "--method", "sinkhorn", "--out", str(tmp_path / "out")]


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def status(command):
    with pytest.raises(SystemExit) as stopped:
        main(command)
    return stopped.value.code


def test_a_second_run_replaces_its_own_files(command, tmp_path):
    main(command)
    first = contents(tmp_path)
    main([*command, "--epsilon", "9"])
    assert contents(tmp_path).keys() == first.keys()
    assert contents(tmp_path)[tmp_path / "out" / "plan.csv"] != first[tmp_path / "out" / "plan.csv"]


@pytest.mark.parametrize("is_edited", [False, True], ids=["foreign", "edited"])
def test_a_users_file_stops_it_before_it_solves(command, tmp_path, monkeypatch, capsys, is_edited):
    if is_edited:
        main(command)
    (tmp_path / "out").mkdir(exist_ok=True)
    with (tmp_path / "out" / "plan.csv").open("a") as file:
        file.write("mine\n")
    before = contents(tmp_path)
    monkeypatch.delattr(solve, "read_pair")
    assert (status(command), contents(tmp_path)) == (2, before)
    assert "plan.csv" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["moons-quick.html", "dimension-quick.csv"])
def test_a_users_file_stops_a_reproduction(tmp_path, capsys, name):
    (tmp_path / name).write_text("mine")
    assert status(["reproduce", name.partition("-")[0], "--quick", "--out", str(tmp_path)]) == 2
    assert contents(tmp_path) == {tmp_path / name: b"mine"}
    assert capsys.readouterr().err.count("\n") == 1


def full_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize("is_first_run", [False, True])
@pytest.mark.parametrize(
    ("mishap", "code"), [(full_disk, 2), (lambda: signal.raise_signal(signal.SIGINT), 130)]
)
def test_a_mishap_in_the_second_file_leaves_all_as_it_was(
    command, tmp_path, monkeypatch, mishap, code, is_first_run
):
    def cut_short(*_):
        yield ["source row"]
        mishap()

    if not is_first_run:
        main(command)
    before = contents(tmp_path)
    monkeypatch.setattr(solve, "plan_rows", cut_short)
    assert (status([*command, "--epsilon", "9"]), contents(tmp_path)) == (code, before)


def test_the_json_has_null_for_what_is_no_number(tmp_path, capsys):
    (path := tmp_path / "a.csv").write_text("x\n" + "\n".join(map(str, range(9))))
    main(["solve", str(path), str(path), "--method", "emd", "--assess"])
    printed = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert printed["assessment"]["emd"]["accuracy"] == [None] * 5
