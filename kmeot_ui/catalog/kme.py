"""KME's settings, and its forms as methods."""

from dataclasses import replace
from functools import partial
from typing import Any

from kmeot_core import solve_kme, solve_kme_constrained
from kmeot_core.kme import forms
from kmeot_core.kme.constrained import default_radii
from kmeot_core.kme.forms import FORMS, MAX_FULL_POINTS, default_penalty, default_sigma, kme_steps

from ..drawing.numerals import short
from ..engine.resolving import argument
from ..engine.settings import Choice, Number, Pair, Scaled, Values
from .clouds import MAX_POINTS, Clouds
from .method import LEAST_COST, Method, written

_MOST_FOR_PROBLEM_6 = 25

SIGMA = Scaled(
    "sigma",
    "σ",
    "kernel width",
    "Points closer than σ count as alike, and share their destinations.",
    from_data=lambda clouds: default_sigma(clouds.problem),
    low=-0.9,
    high=1.5,
    poles=("sharp", "smooth"),
)
LAM = Scaled(
    "lam",
    "λ",
    "marginal penalty",
    "The penalty when a region sends or receives the wrong amount of mass.",
    from_data=lambda clouds: default_penalty(clouds.problem),
    low=-4.8,
    high=1.6,
    poles=("relaxed", "strict"),
    or_zero=True,
)
NU = replace(
    LAM,
    name="nu",
    symbol="ν",
    label="covariance penalty",
    help="The same penalty, for smaller regions. It follows λ until you move it.",
    follows="lam",
)
FORM = Choice(
    "form",
    "KME form",
    "full is the paper's estimator (8); simplified (9) drops its smoothness constraints; "
    "separable is smooth and quick.",
    {form: form for form in FORMS},
)
# For pages that solve too much, or too large, for `full`.
QUICK_FORM = replace(FORM, preferred="separable")
KERNEL = Choice(
    "kernel",
    "Kernels",
    "Gaussian on both sides, on the source alone, or on neither.",
    {"gaussian": "continuous", "semi-discrete": "semi-discrete", "delta": "discrete"},
)


def _kernels(choice: Any) -> Any:
    return ("gaussian", "delta") if choice == "semi-discrete" else choice


class _KernelMethod(Method):
    def active_names(self, values: Values) -> list[str]:
        has_width = values.get(KERNEL.name) != "delta"
        return [name for name in self.setting_names if has_width or name != SIGMA.name]

    def notes(self, values: Values) -> list[str]:
        widths = argument(values, SIGMA.name)
        if not isinstance(widths, tuple) or SIGMA.name not in self.active_names(values):
            return []
        return [
            f"The source is much wider than the target, so KME uses σ = {short(widths[0])} for the "
            f"source and {short(widths[1])} for the target. A σ that you set serves both."
        ]

    def arguments(self, values: Values) -> dict[str, object]:
        return {name: _kernels(value) for name, value in super().arguments(values).items()}


def _default_radii(name: str, clouds: Clouds, sigma: float | Pair, kernel: str) -> Pair:
    if clouds.size > _MOST_FOR_PROBLEM_6:  # The method refuses so many points, so skip the work.
        return 0.05, 0.05
    return default_radii(*forms.kernel_sides(clouds.problem, sigma, 0, 0, _kernels(kernel)))[name]


def _radius(name: str, symbol: str, about: str) -> Scaled:
    return Scaled(
        name,
        symbol,
        "radius",
        about,
        from_data=partial(_default_radii, name),
        needs=(SIGMA.name, KERNEL.name),
        low=-1,
        high=1.3,
        poles=("strict", "loose"),
        or_zero=True,
    )


def _formula(values: Values) -> tuple[str, ...]:
    allowed = {
        "full": r"$P = K_1 B = \Gamma K_2$ with $B, \Gamma \ge 0$",
        "separable": r"$P = K_1 Z K_2$ with $Z \ge 0$",
        "simplified": r"any $P \ge 0$ of mass 1",
    }[values["form"]]
    grams = {"delta": "$G = I$", "semi-discrete": "σ = [sigma], the target's $G = I$"}
    gram = grams.get(values.get("kernel", ""), "σ = [sigma]")
    objective = LEAST_COST + r" ${} + \lambda \|e\|^2_G$ ${} + \nu \|e\|^2_{G \odot G}$"
    return written(objective, f"over {allowed}", f"λ = [lam], ν = [nu], {gram}")(values)


KME = _KernelMethod(
    "kme",
    "KME",
    summary="kernel mean embedding",
    effect="Asks only for marginals that look right through a kernel.",
    solve=solve_kme,
    steps=kme_steps,
    formula=_formula,
    settings=(SIGMA, LAM, NU, FORM, KERNEL),
    smoother=SIGMA,
    firmer=LAM,
    takes_warm_start=True,
    is_slow=lambda values: (
        values["form"] == "full" and values.get("kernel", "gaussian") == "gaussian"
    ),
    largest=lambda values: MAX_FULL_POINTS if values["form"] == "full" else MAX_POINTS,
)


def _in_form(form: str, summary: str, effect: str) -> Method:
    return replace(
        KME,
        name=f"kme-{form}",
        title=f"KME {form}",
        summary=summary,
        effect=effect,
        settings=(SIGMA, LAM, NU, KERNEL),
        fixed={"form": form},
        formula=lambda values: _formula({**values, "form": form}),
        is_slow=lambda values: KME.is_slow({**values, "form": form}),
        largest=lambda values: KME.largest({"form": form}),
    )


KME_VARIANTS = (
    _in_form("full", "standard KME", "Neighbours share their targets, and the marginals may give."),
    _in_form(
        "separable",
        "a quicker form",
        "Smooths an inner plan on both sides; the marginals may give.",
    ),
    _in_form(
        "simplified",
        "a sparse form",
        "Stays sparse, and drops points that a neighbour can stand for.",
    ),
    _KernelMethod(
        "kme-constrained",
        "KME problem (6)",
        summary="bounded errors",
        effect="Bounds each error outright, instead of pricing it.",
        solve=solve_kme_constrained,
        formula=written(
            LEAST_COST,
            r"over $B, \Gamma \ge 0$ with errors within",
            "Δ = [delta], ζ = [zeta], ϑ = [theta]",
        ),
        settings=(
            _radius("delta", "Δ", "How far the conditional maps' marginals may stray."),
            _radius("zeta", "ζ", "How far the plan's marginals may stray."),
            Number(
                "theta",
                "Radius ϑ",
                "How far the plan may stray from the conditional maps.",
                default=0.0,
                low=0,
                high=0.2,
                poles=("strict", "loose"),
                step=0.002,
            ),
            SIGMA,
            KERNEL,
        ),
        smoother=SIGMA,
        is_slow=lambda values: True,
        largest=lambda values: _MOST_FOR_PROBLEM_6,
    ),
)
