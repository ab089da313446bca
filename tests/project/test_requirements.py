import ast
import sys
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from harness import ROOT

OURS = {"kmeot_core", "kmeot_ui"}
# Never imported by name: the web server picks them up where they are installed.
SPEEDUPS = {"httptools", "uvloop"}


def imported_modules():
    folders = [ROOT / name for name in (*OURS, "pages")]
    for path in [ROOT / "app.py", *(path for each in folders for path in each.rglob("*.py"))]:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                yield node.module


def test_the_requirements_are_what_the_code_imports():
    packages = {name.split(".")[0] for name in imported_modules()}
    providers = packages_distributions()
    imported = {
        canonicalize_name(providers[name][0]) for name in packages - OURS - sys.stdlib_module_names
    }
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    assert {canonicalize_name(Requirement(line).name) for line in lines} == imported | SPEEDUPS
