"""`kmeot` serves the app. Its commands solve for files, rerun a paper, and record the course."""

import argparse
import json
import os
import runpy
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from kmeot_core import InputError
from kmeot_core.basics.advice import advice_of

from .. import ROOT
from ..catalog.own_methods import VARIABLE
from ..views.dimension.stored import reproduce_dimension
from ..views.papers.reproduce import REPRODUCTIONS, reproduce
from .flags import add_solve_flags, as_flags
from .solve import solve

_ABOUT_METHODS = "a Python file of your own methods, which is run"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"kmeot: {' '.join(message.split())}\n")


def _parser() -> _Parser:
    parser = _Parser(prog="kmeot", description="Serve the app, or solve for files of points.")
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--methods", type=Path, metavar="FILE", help=_ABOUT_METHODS)
    commands = parser.add_subparsers(dest="command")
    rerun = commands.add_parser("reproduce", help="run one of the papers' experiments")
    rerun.add_argument("name", choices=[*REPRODUCTIONS, "dimension"])
    rerun.add_argument("--data", type=Path, metavar="DIR", help="for office and digits")
    rerun.add_argument("--quick", action="store_true", help="a small run, to check the setup")
    rerun.add_argument("--out", type=Path, metavar="DIR", default=Path("results"))
    site = commands.add_parser("site", help="write the course as web pages that need no server")
    site.add_argument("folder", type=Path, metavar="DIR")
    site.add_argument("--quick", action="store_true", help="two stops a slider, to check the setup")
    site.add_argument(
        "--live", default="", metavar="URL", help="a running app for pages to link to"
    )
    site.add_argument(
        "--methods", type=Path, metavar="FILE", default=argparse.SUPPRESS, help=_ABOUT_METHODS
    )
    about = "print one JSON object for a source and a target"
    add_solve_flags(commands.add_parser("solve", help=about))
    return parser


def _serve(host: str, port: int | None) -> None:
    flags = [f"--server.address={host}", "--browser.gatherUsageStats=false"]
    if port is not None:
        flags.append(f"--server.port={port}")
    sys.argv[1:] = ["run", str(ROOT / "app.py"), *flags]
    runpy.run_module("streamlit", run_name="__main__")


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    given = parser.parse_args(arguments)
    if given.port is not None and not 0 < given.port < 65536:
        parser.error(f"--port is {given.port}. Give a number from 1 to 65535.")
    if given.methods and given.command not in (None, "site"):
        parser.error(f"--methods is for the app and its site. Drop it from {given.command}.")
    return given


def run(given: argparse.Namespace) -> None:
    if given.methods:  # The server and each worker find the file through the environment.
        os.environ[VARIABLE] = str(given.methods.resolve())
    try:
        if given.command is None:
            import_module("kmeot_ui.menu")  # So a faulty --methods file is reported at once.
            _serve(given.host, given.port)
        elif given.command == "solve":
            print(json.dumps(solve(given)))
        elif given.command == "site":
            from .site import write_site  # It imports every page.

            print(write_site(given.folder, given.live, quick=given.quick))
        elif given.name == "dimension":
            print(*reproduce_dimension(given.quick, given.out), sep="\n")
        else:
            print(*reproduce(given.name, given.data, given.quick, given.out), sep="\n")
    except InputError as error:
        _parser().error(advice_of(error).worded(as_flags))
