"""Numbers as a sentence spells them."""

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def short(number: float, digits: int = 3) -> str:
    """Spell a number to `digits` significant digits, as 110 or 0.0052, or else as 1.1 × 10⁻⁷."""
    rounded = float(f"{number:.{digits}g}")
    if 1e-4 <= abs(rounded) < 1e7:
        return f"{rounded:,.12g}"
    factor, _, power = f"{rounded:.{digits}g}".partition("e")
    return f"{factor} × 10{str(int(power)).translate(_RAISED)}" if power else factor
