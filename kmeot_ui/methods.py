"""Every transport method, registered once for pages, exports and the command line."""

from collections.abc import Callable
from dataclasses import dataclass

from kmeot_core import Solution, solve_emd
from kmeot_core.kme import MAX_FULL_POINTS, kme_steps
from kmeot_core.sinkhorn import sinkhorn_steps
from kmeot_core.steps import Steps, in_one_step

from .settings import MAX_POINTS, Values


@dataclass(frozen=True)
class Method:
    """`steps` takes a Problem and the `settings` by name, as `kmeot_core.solve_<name>` does."""

    name: str
    title: str
    summary: str
    settings: tuple[str, ...]
    steps: Callable[..., Steps[Solution]]
    # Lines of text in which _{...} is a subscript and *{...} a current value.
    formula: Callable[[Values], tuple[str, ...]]
    maps_new_points: bool = True
    largest: Callable[[Values], int] = lambda values: MAX_POINTS

    def arguments(self, values: Values) -> dict[str, object]:
        return {name: values[name] for name in self.settings}


def _kme_formula(values: Values) -> tuple[str, ...]:
    allowed = {
        "full": "P = K₁B = ΓK₂ with B, Γ ≥ 0",
        "separable": "P = K₁WK₂ with W ≥ 0",
        "simplified": "any P ≥ 0 of mass 1",
    }[values["form"]]
    lam, nu, sigma = (f"*{{{values[name]:g}}}" for name in ("lam", "nu", "sigma"))
    return (
        f"min ⟨C, P⟩ + {lam} ‖e‖²_{{G}} + {nu} ‖e‖²_{{G⊙G}}",
        f"e: marginal errors · G: σ = {sigma} · {allowed}",
    )


_EXACT_MARGINALS = "over P ≥ 0 with marginals exactly a and b"
EMD = Method(
    "emd",
    "EMD",
    "exact, no regularizer",
    (),
    lambda problem: in_one_step(lambda: solve_emd(problem)),
    lambda values: ("min ⟨C, P⟩", _EXACT_MARGINALS),
    maps_new_points=False,
)
KME = Method(
    "kme",
    "KME",
    "kernel mean embedding",
    ("sigma", "lam", "nu", "form"),
    kme_steps,
    _kme_formula,
    largest=lambda values: MAX_FULL_POINTS if values["form"] == "full" else MAX_POINTS,
)
SINKHORN = Method(
    "sinkhorn",
    "Sinkhorn",
    "entropic",
    ("epsilon",),
    sinkhorn_steps,
    lambda values: (f"min ⟨C, P⟩ + *{{{values['epsilon']:g}}} KL(P ‖ abᵀ)", _EXACT_MARGINALS),
)
METHODS = {method.name: method for method in (EMD, KME, SINKHORN)}
