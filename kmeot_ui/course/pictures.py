"""The pictures that lie beside a lesson's file."""

from pathlib import Path
from urllib.parse import unquote

from PIL import Image

from kmeot_core import InputError

from ..drawing.wire import data_url
from .spelling import nearest

_FORMATS = "PNG", "JPEG", "GIF", "WEBP"
_MOST_MEGABYTES = 5


def embedded(address: str, folder: Path) -> str:
    """Return a data URL for a picture, which must lie in the lesson's folder."""
    if address.startswith("data:image/"):
        return address
    name = unquote(address).replace("\\", "/")
    named = f"The picture “{name[:60]}”"
    try:
        # Symbolic links are followed first, so that none can lead out of the folder.
        path = (folder / name).resolve()
        if ":" in name or name.startswith("/") or not path.is_relative_to(folder.resolve()):
            raise InputError(f"{named} lies outside the lesson's folder. Copy it there.")
        if not path.is_file():
            raise InputError(f"{named} is missing. {_advice(path)}")
        if path.stat().st_size > _MOST_MEGABYTES * 1e6:
            raise InputError(f"{named} is over {_MOST_MEGABYTES} MB. Save a smaller one.")
        return data_url(_kind_of(path), path.read_bytes())
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError, Image.DecompressionBombError):
        raise InputError(
            f"{named} cannot be read. Save it as PNG, JPEG, GIF, WebP or SVG."
        ) from None


def _advice(missing: Path) -> str:
    other = nearest(missing.name, (each.name for each in missing.parent.glob("*.*")), cutoff=0.7)
    return f"The nearest file is “{other}”." if other else "Put it in the lesson's folder."


def _kind_of(path: Path) -> str:
    if path.suffix.casefold() == ".svg":
        return "image/svg+xml"
    with Image.open(path, formats=_FORMATS) as image:
        return f"image/{str(image.format).lower()}"
