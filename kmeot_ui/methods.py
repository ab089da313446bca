"""Every transport method, registered once for pages, exports and the command line."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import kmeot_core as core
from kmeot_core import Solution
from kmeot_core.kme import MAX_FULL_POINTS, kme_steps
from kmeot_core.sinkhorn import sinkhorn_steps
from kmeot_core.sparse_forms import HeadStart
from kmeot_core.steps import Steps, in_one_step
from kmeot_core.unbalanced import unbalanced_steps

from .clouds import Clouds
from .settings import LIVE_POINTS, MAX_POINTS, Values


@dataclass(frozen=True)
class Method:
    """`solve` is the public function, which takes a Problem and the `settings` by name.

    `steps` takes the same, where the solve can be paused.
    """

    name: str
    title: str
    summary: str
    effect: str
    settings: tuple[str, ...]
    solve: Callable[..., Solution]
    # Lines of text in which _{...} is a subscript and *{...} a current value.
    formula: Callable[[Values], tuple[str, ...]]
    steps: Callable[..., Steps[Solution]] | None = None
    fixed: Values = field(default_factory=dict)
    takes_head_start: bool = False
    needs_labels: bool = False
    maps_new_points: bool = True
    # Too slow, and too hard to pause, to run in the server's own process.
    in_worker: bool = False
    largest: Callable[[Values], int] = lambda values: MAX_POINTS

    def arguments(self, values: Values) -> dict[str, object]:
        given = {name: values[name] for name in self.settings if values.get(name) is not None}
        if given.get("kernel") == "semi-discrete":
            given["kernel"] = "gaussian", "delta"
        return given | dict(self.fixed)

    def start(
        self, clouds: Clouds, values: Values, head_start: HeadStart | None = None
    ) -> Steps[Solution]:
        given = (clouds.problem, clouds.source_labels)[: 1 + self.needs_labels]
        if self.steps:
            warmth = {"head_start": head_start} if self.takes_head_start else {}
            return self.steps(*given, **self.arguments(values), **warmth)
        return in_one_step(partial(self.solve, *given, **self.arguments(values)))


def _written(*lines: str) -> Callable[[Values], tuple[str, ...]]:
    """A formula with each [name] replaced by that setting's value."""
    return lambda values: tuple(
        re.sub(r"\[([a-z]+)\]", lambda found: f"*{{{values[found[1]]:g}}}", line) for line in lines
    )


def _kme_formula(values: Values) -> tuple[str, ...]:
    allowed = {
        "full": "P = K₁B = ΓK₂ with B, Γ ≥ 0",
        "separable": "P = K₁WK₂ with W ≥ 0",
        "simplified": "any P ≥ 0 of mass 1",
    }[values["form"]]
    grams = {"delta": "G = I", "semi-discrete": "G₁: σ = [sigma], G₂ = I"}
    gram = grams.get(values.get("kernel", ""), "G: σ = [sigma]")
    first = "min ⟨C, P⟩ + [lam] ‖e‖²_{G} + [nu] ‖e‖²_{G⊙G}"
    return _written(first, f"e: marginal errors · {gram} · {allowed}")(values)


def _kme_form(form: str, effect: str) -> Method:
    return replace(
        KME,
        name=f"kme-{form}",
        title=f"KME {form}",
        effect=effect,
        settings=("sigma", "lam", "nu", "kernel"),
        fixed={"form": form},
        formula=lambda values: _kme_formula({**values, "form": form}),
        largest=lambda values: KME.largest({"form": form}),
    )


_EXACT = "over P ≥ 0 with marginals exactly a and b"
_JOINT = "min ‖T(X) − mPY‖² + [mu] m⟨C, P⟩"
_ENTROPIC = "min ⟨C, P⟩ + [epsilon] KL(P ‖ abᵀ)"
EMD = Method(
    "emd",
    "EMD",
    "exact, no regularizer",
    "Pairs the points off, and so follows the sample's noise.",
    (),
    core.solve_emd,
    _written("min ⟨C, P⟩", _EXACT),
    maps_new_points=False,
)
KME = Method(
    "kme",
    "KME",
    "kernel mean embedding",
    "Asks only for marginals that look right through a kernel.",
    ("sigma", "lam", "nu", "form", "kernel"),
    core.solve_kme,
    _kme_formula,
    kme_steps,
    takes_head_start=True,
    largest=lambda values: MAX_FULL_POINTS if values["form"] == "full" else MAX_POINTS,
)
SINKHORN = Method(
    "sinkhorn",
    "Sinkhorn",
    "entropic",
    "Blurs the plan, which pulls arrows towards the middle.",
    ("epsilon",),
    core.solve_sinkhorn,
    _written(_ENTROPIC, _EXACT),
    sinkhorn_steps,
)
_OTHERS = (
    Method(
        "quadratic",
        "Quadratic",
        "L2",
        "Spreads the plan, but keeps exact zeros further out.",
        ("gamma",),
        core.solve_quadratic,
        _written("min ⟨C, P⟩ + [gamma] ‖P‖² / 2", _EXACT),
        maps_new_points=False,
        largest=lambda values: LIVE_POINTS,
    ),
    Method(
        "unbalanced",
        "Unbalanced",
        "KL",
        "Lets mass fade where moving it costs too much.",
        ("tau", "epsilon"),
        core.solve_unbalanced,
        _written(_ENTROPIC, "+ [tau] KL(P1 ‖ a) + [tau] KL(Pᵀ1 ‖ b), over any P ≥ 0"),
        unbalanced_steps,
    ),
    Method(
        "partial",
        "Partial",
        "a share of the mass",
        "Moves the cheapest share, and leaves the rest.",
        ("mass",),
        core.solve_partial,
        _written("min ⟨C, P⟩", "over P ≥ 0 of mass [mass] with marginals under a and b"),
        maps_new_points=False,
    ),
    Method(
        "group-lasso",
        "Group lasso",
        "OT-GL",
        "Has each target take from a single class.",
        ("eta", "epsilon"),
        core.solve_group_lasso,
        _written(_ENTROPIC, "+ [eta] Σ ‖P_{class, target}‖₂, with exact marginals"),
        needs_labels=True,
        maps_new_points=False,
        largest=lambda values: LIVE_POINTS,
    ),
    _kme_form("full", "Neighbours share their targets, and the marginals may give."),
    _kme_form("separable", "Smooths an inner plan on both sides; the marginals may give."),
    _kme_form("simplified", "Stays sparse, and drops points that a neighbour can stand for."),
    Method(
        "kme-constrained",
        "KME problem (6)",
        "six radii",
        "Bounds each error outright, instead of pricing it.",
        ("delta", "zeta", "theta", "sigma", "kernel"),
        core.solve_kme_constrained,
        _written("min ⟨C, P⟩", "errors within Δ = [delta], ζ = [zeta], ϑ = [theta]; B, Γ ≥ 0"),
        in_worker=True,
        largest=lambda values: 25,
    ),
    Method(
        "otlin",
        "OTLin",
        "linear map",
        "Bends the plan towards one that a linear map can follow.",
        ("mu", "ridge"),
        core.solve_otlin,
        _written(_JOINT, "+ [ridge] ‖L − I‖², T affine with matrix L"),
        in_worker=True,
        largest=lambda values: LIVE_POINTS,
    ),
    Method(
        "otker",
        "OTKer",
        "kernel map",
        "Bends the plan towards one that a smooth map can follow.",
        ("mu", "ridge", "width"),
        core.solve_otker,
        _written(_JOINT, "+ [ridge] ‖T‖², T of kernel width [width]"),
        in_worker=True,
        largest=lambda values: LIVE_POINTS,
    ),
    Method(
        "truncated",
        "Sinkhorn, stopped",
        "step by step",
        "Fits the rows, then the columns, in turn.",
        ("steps", "epsilon"),
        core.solve_truncated,
        _written(_ENTROPIC, "after step [steps]"),
    ),
)
METHODS = {method.name: method for method in (EMD, KME, SINKHORN, *_OTHERS)}
