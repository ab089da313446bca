"""The modules of assets/js as one plain script.

A local file cannot import modules, and a host may forbid scripts from data: and blob: addresses.
"""

import posixpath
import re

from .. import ROOT

_IMPORT = re.compile(r'^import (?:\* as )?(\{[^}]*\}|\w+) from "(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?(?:function|const|class) (\w+))", re.MULTILINE)


def _add(name: str, added: dict[str, str]) -> None:
    """Add a module after all that it imports, as a function that returns its exports."""

    def imported(found: re.Match[str]) -> str:
        other = posixpath.normpath(posixpath.join(posixpath.dirname(name), found[2]))
        if other not in added:
            _add(other, added)
        return f'const {found[1].replace(" as ", ": ")} = modules["{other}"];'

    source = (ROOT / "assets" / "js" / name).read_text(encoding="utf-8")
    code = _IMPORT.sub(imported, source)
    exports = ", ".join(_EXPORT.findall(code))
    body = f"{_EXPORT.sub('', code)}\nreturn {{ {exports} }};"
    added[name] = f'modules["{name}"] = (() => {{\n{body}\n}})();'


def bundled(entry: str) -> str:
    added: dict[str, str] = {}
    _add(entry, added)
    return "\n".join(['"use strict";', "const modules = {};", *added.values()])
