"""The app and the command line. Only `notebook` is public: programs use `kmeot_core`."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# Where app.py, pages/ and assets/ are: inside this package in a wheel, beside it in a checkout.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
