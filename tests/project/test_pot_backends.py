"""POT imports the array libraries that it finds, unless the process is one of kmeot's own."""

import os
import subprocess
import sys

import psutil
import pytest

from harness import KMEOT, ROOT, Guest, serving

LIBRARIES = {"cupy", "jax", "tensorflow", "torch"}
STREAMLIT = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.port"]


@pytest.fixture
def imported(tmp_path, monkeypatch):
    """Puts fake libraries on the path. The function tells which of them any process imported."""
    for name in LIBRARIES:
        (tmp_path / f"{name}.py").write_text("open(__file__ + '.seen', 'w')\nraise ImportError")
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}{os.pathsep}{ROOT}")
    for name in [name for name in os.environ if name.startswith("POT_BACKEND")]:
        monkeypatch.delenv(name)  # Other tests run the command in this process.
    return lambda: {path.name.split(".")[0] for path in tmp_path.glob("*.seen")}


def test_the_command_imports_none(imported, tmp_path):
    (points := tmp_path / "a.csv").write_text("x,y\n0,0\n2,1\n")
    subprocess.run([*KMEOT[:-1], "solve", points, points, "--method", "emd"], check=True)
    assert not imported()


def test_the_server_and_its_workers_import_none(imported):
    with serving(STREAMLIT) as (address, process):
        guest, values = Guest(address), {"size": 8}
        guest.frame(values, "adaptation")
        while guest.frame(values, "adaptation", refine=True)["progress"] is not None:
            pass
        guest.leave()
        assert psutil.Process(process.pid).children()
    assert not imported()


def test_a_users_own_program_keeps_them_all(imported):
    program = "import kmeot_core, kmeot_ui.notebook, ot"
    subprocess.run([sys.executable, "-c", program], check=True)
    assert imported() == LIBRARIES
