"""Each method in POT, as lines that set `plan` from the points x and y, weights a and b, and M."""

from collections.abc import Callable

import numpy as np

from kmeot_core import Solution
from kmeot_core.fitted_maps.mapping import kernel_origin
from kmeot_core.problem import weighted_part

from .python_script import call, literal

# A translation gives None where the library has no equivalent setting.
Translation = Callable[[Solution], list[str] | None]

# exp(-C / ε) is 0 in double precision a little above this ratio.
_UNDERFLOW = 650
_ROUNDS = {"numItermax": 300, "stopThr": 1e-12, "stopInnerThr": 1e-12}


def _emd(solution: Solution) -> list[str]:
    return ["plan = ot.emd(a, b, M, numItermax=10**7)"]


def _sinkhorn(solution: Solution) -> list[str]:
    given = "a", "b", "M", f"reg={solution.parameters['epsilon']!r}", "epsilon0=M.max()"
    return [
        "# ot.sinkhorn(a, b, M, reg) is the same problem, but at a small reg it underflows.",
        "with warnings.catch_warnings(action='ignore'):  # Its early stages need not converge.",
        "    plan = ot.bregman.sinkhorn_epsilon_scaling(",
        f"        {', '.join(given)}, numInnerItermax=1000, stopThr=1e-12",
        "    )",
    ]


def _truncated(solution: Solution) -> list[str]:
    iterations, is_odd = divmod(solution.parameters["steps"], 2)
    options = {"method": "sinkhorn_log", "numItermax": iterations, "stopThr": 0, "warn": False}
    lines = [
        "# An iteration is two steps, and POT scales the columns first.",
        f"reg = {solution.parameters['epsilon']!r}",
    ]
    if not is_odd:
        start = "warmstart=(np.log(b), 0 * a)"
        return [*lines, f"plan = {call('ot.sinkhorn', 'b', 'a', 'M.T', 'reg', start, **options)}.T"]
    start = "warmstart=(u, np.log(b))"
    return [
        *lines,
        "u = np.log(a) - np.logaddexp.reduce(np.log(b) - M / reg, axis=1)",
        "plan = " + call("ot.sinkhorn", "a", "b", "M", "reg", start, **options),
    ]


def _quadratic(solution: Solution) -> list[str]:
    reg = f"reg={solution.parameters['gamma']!r} / M.mean()"
    options = {"reg_type": "l2", "numItermax": 100_000, "stopThr": 1e-15}
    return [
        "# Dividing both the cost and the weight changes no plan, and suits the tolerance.",
        "plan = " + call("ot.smooth.smooth_ot_semi_dual", "a", "b", "M / M.mean()", reg, **options),
    ]


def _unbalanced(solution: Solution) -> list[str]:
    epsilon, tau = solution.parameters["epsilon"], solution.parameters["tau"]
    if weighted_part(solution.problem).cost_matrix.max() < _UNDERFLOW * epsilon:
        options = {"reg": epsilon, "reg_m": tau, "numItermax": 100_000, "stopThr": 1e-8}
        return ["plan = " + call("ot.unbalanced.sinkhorn_unbalanced", "a", "b", "M", **options)]
    return [
        "# Here exp(-M / reg) underflows. So reg falls in stages, and the potentials f and g",
        "# are taken off the cost. With the weights changed to match, the problem is the same.",
        f"tau, f, g = {tau!r}, 0 * a, 0 * b",
        f"for reg in np.geomspace(M.max(), {epsilon!r}, 20):",
        "    plan, log = ot.unbalanced.sinkhorn_unbalanced(",
        "        a * np.exp(-f / tau), b * np.exp(-g / tau), M - f[:, None] - g, reg, tau,",
        "        c=np.outer(a, b), numItermax=20_000, stopThr=1e-7, log=True,",
        "    )",
        "    f, g = f + reg * log['logu'], g + reg * log['logv']",
    ]


def _partial(solution: Solution) -> list[str]:
    if (mass := solution.parameters["mass"]) == 1:
        return _emd(solution)
    return [f"plan = ot.partial.partial_wasserstein(a, b, M, m={mass!r}, numItermax=10**7)"]


def _group_lasso(solution: Solution) -> list[str]:
    epsilon, eta = solution.parameters["epsilon"], solution.parameters["eta"]
    lines = ["codes = problem.classes(labels).codes[problem.source_weights > 0]"]
    if eta >= 10 * epsilon:
        options = {"reg": epsilon, "eta": eta, "numItermax": 100, "numInnerItermax": 5000}
        return [
            *lines,
            "# Taking EMD's potentials off the cost changes no plan, and prevents underflow.",
            "duals = ot.emd(a, b, M, log=True)[1]",
            "reduced = M - duals['u'][:, None] - duals['v']",
            "plan = " + call("ot.da.sinkhorn_l1l2_gl", "a", "codes", "b", "reduced", **options),
        ]
    return [
        *lines,
        "# ot.da.sinkhorn_l1l2_gl has this objective, but its line search leaves out the entropy,",
        "# so at this reg it stops early. This loop follows the penalty's slope to the optimum.",
        f"reg, eta, slope, start = {epsilon!r}, {eta!r}, 0 * M, None",
        "same_class = codes[:, None] == codes",
        "for _ in range(200):",
        "    plan, log = ot.sinkhorn(",
        "        a, b, M + eta * slope, reg, 'sinkhorn_log', 200, 1e-6,",
        "        log=True, warn=False, warmstart=start,",
        "    )",
        "    start = log['log_u'], log['log_v']",
        "    slope = eta * slope + reg * plan / np.sqrt(same_class @ plan**2 + 1e-300)",
        "    slope /= np.sqrt(same_class @ slope**2 + 1e-300)",
    ]


def _fitted_map(solution: Solution) -> list[str] | None:
    part, given = weighted_part(solution.problem), solution.parameters
    if np.ptp(part.source_weights) or np.ptp(part.target_weights):
        return None  # POT's fitted maps take no weights.
    options = {"mu": given["mu"], "eta": given["ridge"], "bias": True, **_ROUNDS}
    if "width" not in given:
        return ["plan, _ = " + call("ot.mapping.joint_OT_mapping_linear", "x", "y", **options)]
    clouds, options["sigma"] = ("x - origin", "y - origin"), given["width"]
    return [
        f"origin = {literal(kernel_origin(part))}  # The ridge pulls the map towards it.",
        "plan, _ = " + call("ot.mapping.joint_OT_mapping_kernel", *clouds, **options),
    ]


IN_POT: dict[str, Translation] = {
    "emd": _emd,
    "sinkhorn": _sinkhorn,
    "truncated": _truncated,
    "quadratic": _quadratic,
    "unbalanced": _unbalanced,
    "partial": _partial,
    "group-lasso": _group_lasso,
    "otlin": _fitted_map,
    "otker": _fitted_map,
}
