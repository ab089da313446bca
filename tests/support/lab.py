"""A JupyterLab of its own on loopback, and notebooks in it. The benchmarks use this too."""

import json
import secrets
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import nbformat

from harness import serving

TOKEN = secrets.token_hex()
FLAGS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--expose-app-in-browser",
    "--log-level=ERROR",
    f"--IdentityProvider.token={TOKEN}",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.news_url=None",
    '--ServerApp.tornado_settings={"page_config_data": {"buildCheck": False}}',
]
NO_NEWS = "settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings"


@contextmanager
def serving_lab():
    """Yields its address, its folder and its process."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, ".jupyter")
        (home / NO_NEWS).parent.mkdir(parents=True)
        (home / NO_NEWS).write_text(json.dumps({"fetchNews": "false"}))
        kinds = "JUPYTER_CONFIG", "JUPYTER_DATA", "JUPYTER_RUNTIME", "JUPYTERLAB_WORKSPACES"
        places = {f"{kind}_DIR": str(home / kind) for kind in kinds}
        places |= {"JUPYTERLAB_SETTINGS_DIR": str(home / "settings"), "IPYTHONDIR": str(home)}
        command = [sys.executable, "-m", "jupyterlab", *FLAGS, "--port"]
        with serving(command, cwd=folder, health="api", **places) as (address, process):
            yield address, Path(folder), process


def command(page, name, **arguments):
    page.evaluate(
        "async (given) => void (await jupyterapp.commands.execute(...given))", [name, arguments]
    )


def open_notebook(page, lab, *cells):
    address, folder, _ = lab
    name = f"{secrets.token_hex(4)}.ipynb"
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    notebook.metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / name)
    page.goto(f"{address}/lab/workspaces/{name[:8]}/tree/{name}?token={TOKEN}")
    page.get_by_text("| Idle").wait_for(timeout=120_000)


def run_cell(page, number):
    """Runs a cell to its end, and returns its output."""
    page.evaluate(
        "(at) => { jupyterapp.shell.currentWidget.content.activeCellIndex = at; }", number
    )
    command(page, "notebook:run-cell")
    return output_of(page, number)


def output_of(page, number):
    return page.locator(f'.jp-Cell[data-windowed-list-index="{number}"] .jp-OutputArea')


def board_in(output):
    """The frame of the board in a cell's output, once it is in view."""
    holder = output.locator("iframe")
    holder.wait_for(timeout=60_000)
    holder.evaluate("(node) => node.scrollIntoView({ block: 'center' })")
    return holder.element_handle().content_frame()
