"""The formulas of HOT-DA's steps and of its rivals, with their present values."""

from collections.abc import Iterable

from ...catalog.learners import LEARNERS, learners_of
from ...catalog.method import Method, written
from ...drawing.items import Absent, Formula, Item
from ...engine.layout import Box, Drawer, Place
from ...engine.panels import Words
from ...two_clouds.readouts import meanings_in, symbols
from .frame import EXTRA, RIVALS, AdaptationFrame

_STEPS = {
    "cluster": (
        "1. Cluster the target",
        r"$\min_\kappa W_2^2(\hat\beta, \kappa)$",
        r"over $\kappa$ with one atom for each class, and [neighbours] neighbours in the graph",
    ),
    "inner": (
        "2. Cost each pair",
        r"$W_{hl} = \langle C, P^{hl} \rangle$",
        "where $P^{hl}$ is Sinkhorn's plan from class $h$ to cluster $l$, at ε′ = [epsilon_inner]",
    ),
    "outer": (
        "3. Match them",
        r"$\min_\Gamma \langle W, \Gamma \rangle$"
        r" ${} + \varepsilon \operatorname{KL}(\Gamma \,|\, pq^\top)$",
        r"over $\Gamma \ge 0$ with marginals $p$ and $q$, at ε = [epsilon_outer]",
    ),
    "move": (
        "4. Move each class",
        r"$T(x_i) = \sum_j P^{hl}_{ij} y_j \,/ \sum_j P^{hl}_{ij}$",
    ),
}
_MATCHES = {
    "argmax": r"where class $h$ takes the $l$ with the largest $\Gamma_{hl}$",
    "one-to-one": r"where $l$ is from the one-to-one matching with the largest $\sum \Gamma_{hl}$",
}
_MEANINGS = {
    r"$\hat\beta$": "The target's points, placed by the eigenvectors of their neighbour graph.",
    "$W$": "The cost of moving each class $h$ onto each cluster $l$.",
    r"$\Gamma$": "The plan between the classes and the clusters, whose weights are $p$ and $q$.",
}
_OTHERS = [*(method.name for method in RIVALS), EXTRA.name, *(each.name for each in LEARNERS)]


def formula_panels(own: Iterable[Method]) -> list[Words]:
    others = [*_OTHERS, *(method.name for method in own)]
    return [
        *(Words(f"{step}-formula", "The formula of that step of HOT-DA.") for step in _STEPS),
        *(Words(f"{name}-formula", "That method's objective, with its values.") for name in others),
        Words("symbols", "What the formulas' symbols mean."),
    ]


def formulas_drawer(own: Iterable[Method]) -> Drawer:
    *formulas, meanings = (Place(panel.name) for panel in formula_panels(own))
    rows = formulas[: len(_STEPS)], formulas[len(_STEPS) :]
    return Drawer("Formulas and numbers", [*(Box("beside", row) for row in rows), meanings])


def formula_items(frame: AdaptationFrame) -> dict[str, Item]:
    values, steps = frame.values, dict(_STEPS)
    steps["move"] += (_MATCHES[values["matching"]],)
    rivals = {
        name: Formula(method.formula(values), method.title) for name, method in frame.rivals.items()
    }
    formulas: dict[str, Item] = {
        **dict.fromkeys([*_OTHERS, *(method.name for method in frame.own_methods)], Absent()),
        **{
            name: Formula(written(*lines)(values), title) for name, (title, *lines) in steps.items()
        },
        **{each.name: Formula(each.formula(values), each.title) for each in learners_of(values)},
        **rivals,
    }
    meanings = symbols(_MEANINGS | meanings_in(rivals.values()))
    return {f"{name}-formula": each for name, each in formulas.items()} | {"symbols": meanings}
