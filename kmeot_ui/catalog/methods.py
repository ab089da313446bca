"""Every transport method with its sliders. Pages, exports and flags all follow from METHODS."""

from collections.abc import Iterable

import kmeot_core as core
from kmeot_core.baselines.quadratic import default_gamma, quadratic_draft
from kmeot_core.baselines.regularized import default_eta
from kmeot_core.baselines.sinkhorn import default_epsilon, sinkhorn_draft, sinkhorn_steps
from kmeot_core.baselines.unbalanced import default_tau, unbalanced_steps
from kmeot_core.fitted_maps.mapping import default_linear_ridge, default_map_width

from ..engine.settings import Choice, Number, Scaled, Slider, Values, by_name
from .clouds import LIVE_POINTS
from .kme import KME, KME_VARIANTS
from .method import LEAST_COST, Method, written

EPSILON = Scaled(
    "epsilon",
    "ε",
    "entropy",
    "How widely each point shares its mass.",
    from_data=lambda clouds: default_epsilon(clouds.problem),
    low=-1.8,
    high=3,
    poles=("sharp", "blurred"),
)
_GAMMA = Scaled(
    "gamma",
    "γ",
    "quadratic weight",
    "How much the plan spreads.",
    from_data=lambda clouds: default_gamma(clouds.problem),
    low=-2.5,
    high=2,
    poles=("sharp", "spread"),
)
_TAU = Scaled(
    "tau",
    "τ",
    "marginal price",
    "The price of creating or destroying mass.",
    from_data=lambda clouds: default_tau(clouds.problem),
    low=-2,
    high=1,
    poles=("relaxed", "strict"),
)
_ETA = Scaled(
    "eta",
    "η",
    "class penalty",
    "The price of mixing classes at a target.",
    from_data=lambda clouds: default_eta(clouds.problem),
    low=-2,
    high=1.5,
    poles=("classes mix", "classes apart"),
    or_zero=True,
)
_MASS = Number(
    "mass",
    "Mass",
    "The share of the mass that moves.",
    default=0.8,
    low=0.05,
    high=1,
    poles=("a little", "all"),
    step=0.01,
)
_STEPS = Number(
    "steps",
    "Steps",
    "Odd steps fit the rows, even ones the columns.",
    default=1,
    low=1,
    high=60,
    poles=("few", "many"),
    step=1,
    whole=True,
)
_MU = Number(
    "mu",
    "Weight μ",
    "Of the transport cost, against the map's fit.",
    default=1.0,
    low=0.001,
    high=10,
    poles=("fit the map", "move cheaply"),
)
_LINEAR_RIDGE = Scaled(
    "otlin_ridge",
    "",
    "Ridge (OTLin)",
    "How near to a plain shift OTLin's map must be.",
    from_data=lambda clouds: default_linear_ridge(clouds.problem),
    low=-1,
    high=3,
    poles=("flexible", "simple"),
)
_KERNEL_RIDGE = Number(
    "ridge",
    "Ridge (OTKer)",
    "How simple OTKer's map must be.",
    default=0.01,
    low=0.001,
    high=10,
    poles=("flexible", "simple"),
)

# A line can break only between formulas, so each term is a formula of its own.
COUPLINGS = r"over $P \ge 0$ with $P\mathbf{1} = a$ and $P^\top\mathbf{1} = b$"
_ENTROPIC = rf"{LEAST_COST} ${{}} + \varepsilon \operatorname{{KL}}(P \,|\, ab^\top)$"
_JOINT = r"$\min_{P,T} \|T(X) - mPY\|^2$ ${} + \mu m \langle C, P \rangle$"

EMD = Method(
    "emd",
    "EMD",
    summary="earth mover's distance",
    effect="Pairs the points off, and so follows the sample's noise.",
    solve=core.solve_emd,
    formula=written(LEAST_COST, COUPLINGS),
    maps_new_points=False,
)
SINKHORN = Method(
    "sinkhorn",
    "Sinkhorn",
    summary="entropic blur",
    effect="Blurs the plan, which pulls arrows towards the middle.",
    solve=core.solve_sinkhorn,
    steps=sinkhorn_steps,
    draft=sinkhorn_draft,
    formula=written(_ENTROPIC, COUPLINGS, "ε = [epsilon]"),
    settings=(EPSILON,),
    smoother=EPSILON,
)
_DECLARED = (
    EMD,
    KME,
    SINKHORN,
    Method(
        "quadratic",
        "Quadratic",
        summary="sparse blur",
        effect="Spreads the plan, but keeps exact zeros further out.",
        solve=core.solve_quadratic,
        draft=quadratic_draft,
        formula=written(LEAST_COST + r" ${} + \gamma \|P\|^2 / 2$", COUPLINGS, "γ = [gamma]"),
        settings=(_GAMMA,),
        smoother=_GAMMA,
        maps_new_points=False,
        largest=lambda values: LIVE_POINTS,
    ),
    Method(
        "unbalanced",
        "Unbalanced",
        summary="lets mass fade",
        effect="Lets mass fade where moving it costs too much.",
        solve=core.solve_unbalanced,
        steps=unbalanced_steps,
        formula=written(
            _ENTROPIC + r" ${} + \tau \operatorname{KL}(P\mathbf{1} \,|\, a)$"
            r" ${} + \tau \operatorname{KL}(P^\top\mathbf{1} \,|\, b)$",
            r"over any $P \ge 0$",
            "ε = [epsilon], τ = [tau]",
        ),
        settings=(_TAU, EPSILON),
        smoother=EPSILON,
        firmer=_TAU,
    ),
    Method(
        "partial",
        "Partial",
        summary="a share of the mass",
        effect="Moves the cheapest share, and leaves the rest.",
        solve=core.solve_partial,
        formula=written(
            LEAST_COST,
            r"over $P \ge 0$ of mass [mass] with $P\mathbf{1} \le a$ and $P^\top\mathbf{1} \le b$",
        ),
        settings=(_MASS,),
        firmer=_MASS,
        maps_new_points=False,
    ),
    Method(
        "group-lasso",
        "Group lasso",
        summary="keeps classes apart",
        effect="Has each target take from a single class.",
        solve=core.solve_group_lasso,
        formula=written(
            _ENTROPIC + r" ${} + \eta \sum_{h,j} \|P_{I_h,j}\|$",
            COUPLINGS,
            "ε = [epsilon], η = [eta]",
        ),
        settings=(_ETA, EPSILON),
        smoother=EPSILON,
        smooths_too=_ETA,
        needs_labels=True,
        maps_new_points=False,
        largest=lambda values: LIVE_POINTS,
    ),
    *KME_VARIANTS,
    Method(
        "otlin",
        "OTLin",
        summary="linear map",
        effect="Bends the plan towards one that a linear map can follow.",
        solve=core.solve_otlin,
        formula=written(
            _JOINT + r" ${} + \rho \|L - I\|^2$",
            "over exact plans, and affine $T$ with matrix $L$",
            "μ = [mu], ridge ρ = [otlin_ridge]",
        ),
        settings=(_MU, _LINEAR_RIDGE),
        is_slow=lambda values: True,
        largest=lambda values: LIVE_POINTS,
    ),
    Method(
        "otker",
        "OTKer",
        summary="kernel map",
        effect="Bends the plan towards one that a smooth map can follow.",
        solve=core.solve_otker,
        formula=written(
            _JOINT + r" ${} + \rho \|T\|^2$",
            "over exact plans, and $T$ of kernel width [width]",
            "μ = [mu], ridge ρ = [ridge]",
        ),
        settings=(
            _MU,
            _KERNEL_RIDGE,
            Scaled(
                "width",
                "w",
                "map's kernel width",
                "How smooth OTKer's map is.",
                from_data=lambda clouds: default_map_width(clouds.problem),
                low=-1,
                high=1,
                poles=("wiggly", "smooth"),
            ),
        ),
        is_slow=lambda values: True,
        largest=lambda values: LIVE_POINTS,
    ),
    Method(
        "truncated",
        "Sinkhorn, stopped",
        summary="step by step",
        effect="Fits the rows, then the columns, in turn.",
        solve=core.solve_truncated,
        formula=written(_ENTROPIC, "after step [steps], with ε = [epsilon]"),
        settings=(_STEPS, EPSILON),
        smoother=EPSILON,
        firmer=_STEPS,
    ),
)
METHODS: dict[str, Method] = {}


def stopping_step(name: str, settings: Values) -> int | None:
    """Return the step after which this method stops on purpose, or None if it aims to converge."""
    return settings[_STEPS.name] if name == "truncated" else None


def status_short_of_convergence(name: str, settings: Values) -> str:
    step = stopping_step(name, settings)
    return "not converged" if step is None else f"stopped after step {step}"


def add_method(method: Method) -> None:
    """Offer a method on every page that is built from now on, and on the command line."""
    METHODS[method.name] = method.apart_from(by_name(*(each.settings for each in METHODS.values())))


for declared in _DECLARED:
    add_method(declared)


def controls_of(methods: Iterable[Method]) -> list[Slider | Choice]:
    """Return each of their settings once, method by method, with the choices last."""
    settings = by_name(*(method.settings for method in methods)).values()
    return sorted(settings, key=lambda setting: isinstance(setting, Choice))


def by_keyword(methods: Iterable[Method]) -> dict[str, Slider | Choice]:
    """Return the first setting of each keyword, in the order of `controls_of`."""
    methods, found = list(methods), dict[str, Slider | Choice]()
    keywords = {each.name: key for method in methods for key, each in method.by_keyword.items()}
    for setting in controls_of(methods):
        found.setdefault(keywords[setting.name], setting)
    return found
