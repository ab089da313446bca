"""The parts of a recorded page that are the same for all: its scripts, styles and frame."""

import gzip
import tomllib
from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from string import Template

from .. import ROOT
from ..drawing.styles import MATH_FONT, style_sheets
from ..drawing.wire import data_url
from .bundle import bundled

_ASSETS = ROOT / "assets"
_THEME_COLOURS = {
    "primary-color": "primaryColor",
    "background-color": "backgroundColor",
    "secondary-background-color": "secondaryBackgroundColor",
    "text-color": "textColor",
}


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def installed(package: str, folder: str) -> Path:
    """Return a folder of another package, without importing that package."""
    return Path(str(distribution(package).locate_file(f"{package}/{folder}")))


def plotly_script() -> bytes:
    return (installed("plotly", "package_data") / "plotly.min.js").read_bytes()


def block(name: str, compressed: bytes) -> str:
    return f'<script type="application/gzip" id="{name}">{b64encode(compressed).decode()}</script>'


@cache
def _script(entry: str) -> str:
    return block("script", gzip.compress(bundled(f"recorded/{entry}.js").encode(), mtime=0))


@cache
def styles_without_streamlit() -> str:
    """Return the app's style sheets, after the font and colours that Streamlit would give them."""
    rules = [
        f'@font-face {{ font-family: "Source Sans"; font-weight: 100 900; '
        f"src: url({data_url('font/woff2', font.read_bytes())}); }}"
        for font in installed("streamlit", "static").rglob("SourceSansVF-Upright*.woff2")
    ]
    themes = tomllib.loads(_read(ROOT / ".streamlit" / "config.toml"))["theme"]
    for theme in ("light", "dark"):
        colours = (f"--st-{name}: {themes[theme][key]};" for name, key in _THEME_COLOURS.items())
        rules.append(f'html[data-theme="{theme}"] {{ {" ".join(colours)} }}')
    sheets = style_sheets(data_url("font/woff2", MATH_FONT.read_bytes()))
    return "\n".join([*rules, _read(_ASSETS / "recorded" / "page.css"), sheets])


def link(text: str, address: str, attributes: str = "") -> str:
    return f'<a href="{escape(address)}"{attributes}>{escape(text)}</a>'


def in_shell(title: str, body: str, menu: Mapping[str, str], live: str, entry: str = "page") -> str:
    """Wrap the HTML of `body` into a whole page.

    `menu` has an address for each title, and `live` is the address of the app. `entry` names the
    module in assets/js/recorded/ that starts the page.
    """
    if live:
        where = link("open the live app", live, ' id="live" target="_blank" rel="noopener"') + "."
    else:
        where = "install kmeot and run the command “kmeot”."
    links = (
        link(text, address, ' aria-current="page"' * (text == title))
        for text, address in menu.items()
    )
    return Template(_read(_ASSETS / "recorded" / "page.html")).substitute(
        title=escape(title),
        icon=data_url("image/svg+xml", (_ASSETS / "icon.svg").read_bytes()),
        logo=data_url("image/svg+xml", (_ASSETS / "logo.svg").read_bytes()),
        styles=styles_without_streamlit(),
        menu="".join(links),
        where=where,
        body=body,
        script=_script(entry),
    )
