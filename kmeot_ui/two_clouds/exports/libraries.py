"""A frame's problem in other libraries, with what it takes to carry its settings there."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from kmeot_core import Problem, Solution

from ...drawing.numerals import short
from ...engine.frames import Frame
from ...engine.settings import Slider, symbol_of
from ..frame import CloudFrame
from ..verdicts import listed
from .csv_tables import in_order
from .pot_lines import IN_POT, Translation
from .python_script import call, data_lines, solution_lines, with_imports

_OTT_COSTS = {"sqeuclidean": "SqEuclidean()", "euclidean": "Euclidean()", "cityblock": "PNormP(1)"}
# By keyword, how a setting must grow with the m source and n target points to keep its effect.
_GROWTH = {"gamma": "m × n", "eta": "√m", "ridge": "m"}
_MANY_PLANS = ("group-lasso", "otlin", "otker")


@dataclass(frozen=True)
class Script:
    library: str
    # It is empty if the library has none of the methods.
    code: str
    notes: list[str]


@dataclass(frozen=True)
class _Library:
    title: str
    imports: list[str]
    # For each of our costs, the lines that follow those that make x, y, a and b.
    setup: Mapping[str, list[str]]
    methods: Mapping[str, Translation]


def _in_ott(solution: Solution) -> list[str]:
    epsilon = solution.parameters["epsilon"]
    lines = [f"geometry = pointcloud.PointCloud(x, y, cost_fn=cost, epsilon={epsilon!r})"]
    options = {"threshold": 1e-5, "max_iterations": 500_000}
    if (tau := solution.parameters.get("tau")) is None:
        return [*lines, f"plan = {call('linear.solve', 'geometry', 'a', 'b', **options)}.matrix"]
    given = "geometry", "a ** (1 / share)", "b ** (1 / share)", "tau_a=share", "tau_b=share"
    return [
        *lines,
        "# OTT measures the entropy against 1, and we against a b'. The powers make up for that.",
        f"share = {tau!r} / ({tau!r} + {epsilon!r})",
        f"plan = {call('linear.solve', *given, recenter_potentials=True, **options)}.matrix",
    ]


def _in_geomloss(solution: Solution) -> list[str]:
    given, cost = solution.parameters, solution.problem.cost
    is_squared = cost == "sqeuclidean"
    lengths = {"blur": given["epsilon"], "reach": given.get("tau")}
    options = [
        f"{name}=({value!r} / 2) ** 0.5" if is_squared else f"{name}={value!r}"
        for name, value in lengths.items()
        if value
    ]
    options += ["cost=cityblock"] if cost == "cityblock" else []
    fixed = {"debias": False, "potentials": True, "backend": "tensorized", "scaling": 0.9999}
    loss = call("SamplesLoss", "'sinkhorn'", f"p={1 + is_squared}", *options, **fixed)
    exponent = f"({'2 * ' * is_squared}(f[:, None] + g) - M) / {given['epsilon']!r}"
    return [
        f"loss = {loss}",
        "f, g = (potential.flatten() for potential in loss(a, x, b, y))",
        f"plan = torch.outer(a, b) * torch.exp({exponent})",
    ]


_TENSORS = "x, y, a, b = map(torch.tensor, (x, y, a, b))"
_LIBRARIES = (
    _Library(
        "POT",
        ["import ot"],
        {cost: [f"M = ot.dist(x, y, {cost!r})  # Not divided by M.max()."] for cost in _OTT_COSTS},
        IN_POT,
    ),
    _Library(
        "OTT-JAX",
        [
            "import jax",
            "from ott.geometry import costs, pointcloud",
            "from ott.solvers import linear",
        ],
        {
            cost: ["jax.config.update('jax_enable_x64', True)", f"cost = costs.{spelled}"]
            for cost, spelled in _OTT_COSTS.items()
        },
        dict.fromkeys(("sinkhorn", "unbalanced"), _in_ott),
    ),
    _Library(
        "GeomLoss",
        ["import torch", "from geomloss import SamplesLoss"],
        {
            "sqeuclidean": [
                _TENSORS,
                "# GeomLoss halves this cost, and takes lengths in the place of epsilon and tau.",
                "M = torch.cdist(x, y) ** 2",
            ],
            "euclidean": [_TENSORS, "M = torch.cdist(x, y)"],
            "cityblock": [
                _TENSORS,
                "cityblock = lambda x, y: torch.cdist(x, y, p=1)",
                "M = cityblock(x, y)",
            ],
        },
        dict.fromkeys(("sinkhorn", "unbalanced"), _in_geomloss),
    ),
)


def _arrays(problem: Problem) -> tuple[list[str], str]:
    """Return the lines that make x, y, a and b, and the index that cuts our plans to them."""
    lines = [
        "x, y = problem.source, problem.target",
        "a, b = problem.source_weights, problem.target_weights",
    ]
    if problem.source_weights.all() and problem.target_weights.all():
        return lines, ""
    lines += [
        "rows, columns = a > 0, b > 0  # A point of no weight takes no part.",
        "x, y, a, b = x[rows], y[columns], a[rows], b[columns]",
    ]
    return lines, "[rows][:, columns]"


def _script(library: _Library, frame: CloudFrame) -> Script:
    found, lacking = {}, []
    for name, solution in in_order(frame).items():
        if lines := name in library.methods and library.methods[name](solution):
            found[name] = lines
        else:
            lacking.append(frame.methods[name].title)
    lacking += frame.other_titles
    notes = (
        [f"We know no setting of {library.title} that gives {listed(lacking, 'or')}."]
        if lacking
        else []
    )
    if not found:
        return Script(library.title, "", notes)
    methods, problem = [frame.methods[name] for name in found], frame.clouds.problem
    with_labels = any(method.needs_labels for method in methods)
    arrays, cut = _arrays(problem)
    lines = [*data_lines(frame, with_labels), "", *arrays, *library.setup[problem.cost]]
    lines.append("plans = {}")
    for method, solving in zip(methods, found.values(), strict=True):
        lines += ["", *solving, f"plans[{method.title!r}] = np.asarray(plan)"]
    lines += [
        "",
        "# The check: two plans with no pair in common would differ by 2.",
        *solution_lines(methods, frame),
        "for name, plan in plans.items():",
        f"    print(name, 'differs by', np.abs(plan - solutions[name].plan{cut}).sum())",
    ]
    if loose := [method.title for method in methods if method.name in _MANY_PLANS]:
        notes.append(
            f"For {listed(loose)} both solvers stop near the optimum, where unlike plans give "
            "nearly the same arrows. So their plans agree only roughly."
        )
    return Script(library.title, with_imports(lines, library.imports), notes)


def scripts_in_other_libraries(frame: Frame) -> list[Script]:
    if not isinstance(frame, CloudFrame) or not frame.solutions:
        return []
    return [_script(library, frame) for library in _LIBRARIES]


def notes_on_units(frame: Frame) -> Iterator[str]:
    """Say what ε is beside the cost, and how the settings carry over to more points."""
    if not isinstance(frame, CloudFrame):
        return
    ours = {name: each for name, each in in_order(frame).items() if not frame.methods[name].owner}
    cost = frame.clouds.problem.cost_matrix
    epsilons = [
        each.parameters["epsilon"] for each in ours.values() if "epsilon" in each.parameters
    ]
    for epsilon in dict.fromkeys(epsilons if cost.any() else ()):
        of_mean, of_largest = (short(epsilon / each) for each in (cost.mean(), cost.max()))
        yield f"ε = {epsilon:g} is {of_mean} × the mean cost, and {of_largest} × the largest."
    sliders = {
        symbol_of(setting): _GROWTH.get(keyword)
        for name in ours
        for keyword, setting in frame.methods[name].by_keyword.items()
        if isinstance(setting, Slider)
    }
    steady = [symbol for symbol, growth in sliders.items() if not growth]
    growing = [f"{symbol} with {growth}" for symbol, growth in sliders.items() if growth]
    advice = [f"keep {listed(steady)}"] if steady else []
    advice += [f"scale {listed(growing)}"] if growing else []
    if advice:
        sizes = "numbers m and n of source and target points" if growing else "numbers of points"
        yield f"For the same effect at other {sizes}, {', but '.join(advice)}."
