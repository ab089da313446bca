import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions, version

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from harness import ROOT

OURS = {"kmeot_core", "kmeot_ui"}
SOURCES = [
    ROOT / "app.py",
    *(path for name in (*OURS, "pages") for path in (ROOT / name).rglob("*.py")),
]
REQUIRED = {
    canonicalize_name(each.name): each.specifier
    for each in map(Requirement, (ROOT / "requirements.txt").read_text().splitlines())
}
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
# The web server picks up the first two, and cvxpy admits too old a release of the third.
NEVER_IMPORTED = {"httptools", "uvloop", "clarabel"}


def imported_names(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_the_requirements_are_what_the_code_imports():
    packages = {name.split(".")[0] for path in SOURCES for name in imported_names(path)}
    providers = packages_distributions()
    imported = {
        canonicalize_name(providers[name][0]) for name in packages - OURS - sys.stdlib_module_names
    }
    optional = {Requirement(line).name for line in EXTRAS["video"] + EXTRAS["notebook"]}
    assert REQUIRED.keys() == (imported - optional) | NEVER_IMPORTED


def test_only_one_module_uses_the_private_parts_of_streamlit():
    def uses_them(path):
        imports = any(re.match(r"streamlit\.(?!typing\b)", name) for name in imported_names(path))
        return imports or re.search(r"\bst\.(_|runtime\b|web\b)", path.read_text(encoding="utf-8"))

    assert [path.name for path in filter(uses_them, SOURCES)] == ["streamlit_internals.py"]


def test_no_minor_release_of_streamlit_is_admitted_before_it_is_tested():
    tested = Version(version("streamlit"))
    assert tested in REQUIRED["streamlit"]
    assert f"{tested.major}.{tested.minor + 1}" not in REQUIRED["streamlit"]
