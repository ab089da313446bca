"""The app's style sheets, for a live page and a recorded one alike."""

from .. import ROOT

MATH_FONT = ROOT / "assets" / "fonts" / "math.woff2"


def style_sheets(math_font_address: str) -> str:
    font = f'@font-face {{ font-family: "kmeot math"; src: url({math_font_address}); }}'
    sheets = sorted((ROOT / "assets" / "css").glob("*.css"))
    return "\n".join([font, *(sheet.read_text(encoding="utf-8") for sheet in sheets)])
