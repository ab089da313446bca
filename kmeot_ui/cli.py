"""`kmeot` serves the app; `kmeot solve` solves for two files."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from kmeot_core import InputError, Problem, read_pair
from kmeot_core.reading.pair import SCALINGS

from . import ROOT
from .catalog.clouds import stray_notes
from .catalog.data_sets import COST
from .catalog.methods import METHODS, controls_of
from .catalog.settings import Choice
from .views.dimension.stored import reproduce_dimension
from .views.papers.reproduce import REPRODUCTIONS, reproduce

_SETTINGS = controls_of(METHODS.values())
_READING = ("coordinates", "labels", "weights", "part", "decimal", "header", "transpose", "scale")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"kmeot: {' '.join(message.split())}\n")


def _parser() -> _Parser:
    parser = _Parser(prog="kmeot", description="Serve the app, or solve for files of points.")
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    commands = parser.add_subparsers(dest="command")
    rerun = commands.add_parser("reproduce", help="run one of the papers' experiments")
    rerun.add_argument("name", choices=[*REPRODUCTIONS, "dimension"])
    rerun.add_argument("--data", type=Path, metavar="DIR", help="for office and digits")
    rerun.add_argument("--quick", action="store_true", help="a small run, to check the setup")
    rerun.add_argument("--out", type=Path, metavar="DIR", default=Path("results"))
    solve = commands.add_parser("solve", help="print one JSON object for a source and a target")
    solve.add_argument("source")
    solve.add_argument("target", nargs="?", help="leave out if the first file holds both clouds")
    solve.add_argument("--method", choices=METHODS, default="kme")
    solve.add_argument("--cost", choices=COST.options, default=COST.default)
    for setting in _SETTINGS:
        flag = f"--{setting.name}"
        if isinstance(setting, Choice):
            about = f"{setting.help} Default: {setting.default}."
            solve.add_argument(flag, choices=setting.options, help=about)
        else:
            solve.add_argument(flag, type=int if setting.whole else float, help=setting.help)
    reading = solve.add_argument_group("reading the files")
    reading.add_argument("--coordinates", nargs="+", metavar="COLUMN")
    reading.add_argument("--labels", metavar="COLUMN")
    reading.add_argument("--weights", metavar="COLUMN")
    reading.add_argument("--part", help="a sheet or a variable")
    reading.add_argument("--decimal", choices=[".", ","], metavar="MARK")
    reading.add_argument("--header", action=argparse.BooleanOptionalAction)
    reading.add_argument("--transpose", action="store_true", help="one point a column")
    reading.add_argument("--scale", choices=SCALINGS, default="none")
    return parser


def _solve(given: argparse.Namespace) -> dict[str, object]:
    method, values = METHODS[given.method], vars(given)
    arguments = {
        each.name: values[each.name] for each in _SETTINGS if values[each.name] is not None
    }
    for name in arguments:
        if name not in method.setting_names:
            raise InputError(
                f"--{name} does not apply to {method.name}. Drop it, or change --method."
            )
    source, target = read_pair(
        given.source, given.target, **{name: values[name] for name in _READING}
    )
    problem = Problem(source.points, target.points, source.weights, target.weights, given.cost)
    solution = method.solve(*method.inputs(problem, source.labels), **method.arguments(arguments))
    notes = [f"{table.name}: {note}" for table in (source, target) for note in table.notes]
    return {
        "method": method.name,
        "transport_cost": solution.transport_cost,
        "objective": solution.objective,
        "converged": solution.converged,
        "gap": solution.gap,
        "marginal_error": solution.marginal_error,
        "spread": solution.spread,
        "unmapped": int(solution.unmapped.sum()),
        "parameters": {**solution.parameters, "cost": problem.cost},
        "points": [len(source.points), len(target.points)],
        "columns": source.columns,
        "notes": notes + stray_notes(problem),
    }


def _serve(host: str, port: int | None) -> None:
    from streamlit.web import cli

    flags = [f"--server.address={host}", "--browser.gatherUsageStats=false"]
    if port is not None:
        flags.append(f"--server.port={port}")
    cli.main(["run", str(ROOT / "app.py"), *flags], prog_name="streamlit")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    given = parser.parse_args(arguments)
    if given.port is not None and not 0 < given.port < 65536:
        parser.error(f"--port is {given.port}. Give a number from 1 to 65535.")
    if given.command is None:
        return _serve(given.host, given.port)
    try:
        if given.command == "solve":
            print(json.dumps(_solve(given)))
        elif given.name == "dimension":
            print(*reproduce_dimension(given.quick, given.out), sep="\n")
        else:
            print(*reproduce(given.name, given.data, given.quick, given.out), sep="\n")
    except InputError as error:
        parser.error(str(error))
