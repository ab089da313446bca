"""HOT-DA's settings, and the argument of `hot_da` that each one sets."""

from kmeot_core.baselines.sinkhorn import default_epsilon
from kmeot_core.hierarchical.clustering import default_neighbours
from kmeot_core.hierarchical.pipeline import Options

from ..engine.settings import Choice, Scaled, Values, by_name

HOT_ARGUMENTS: dict[str, Scaled | Choice] = {
    "epsilon": Scaled(
        "epsilon_outer",
        "ε",
        "matching entropy",
        "How much a class may be shared between clusters.",
        from_data=lambda clouds: default_epsilon(clouds.problem),
        low=-2,
        high=2.5,
        poles=("decided", "undecided"),
    ),
    "epsilon_inner": Scaled(
        "epsilon_inner",
        "ε′",
        "inner entropy",
        "How much each class blurs as it moves.",
        from_data=lambda clouds: default_epsilon(clouds.problem),
        low=-2,
        high=2.5,
        poles=("sharp", "blurred"),
    ),
    "n_neighbors": Scaled(
        "neighbours",
        "",
        "Neighbours",
        "How many near points each target point is linked to, to find the clusters.",
        from_data=lambda clouds: default_neighbours(clouds.problem, len(clouds.classes.names)),
        low=-0.8,
        high=1,
        poles=("few", "many"),
        whole=True,
    ),
    "atom_weights": Choice(
        "atom_weights",
        "Clusters",
        "Let the clusters take any size, as the paper does, or hold them to the source's class "
        "shares.",
        {"free": "any size", "source": "sized as classes"},
    ),
    "class_weights": Choice(
        "class_weights",
        "Weights",
        "What each class and cluster weighs in the matching.",
        {"size": "by size", "uniform": "uniform"},
    ),
    "matching": Choice(
        "matching",
        "Matching",
        "If each class takes its best cluster (argmax), two can pick the same.",
        {"argmax": "each takes its best", "one-to-one": "one-to-one"},
    ),
}
HOT_SETTINGS = by_name(HOT_ARGUMENTS.values())


def hot_options(values: Values) -> Options:
    """Return HOT-DA's options. The seed that draws the data also seeds the clustering."""
    arguments = {argument: values[setting.name] for argument, setting in HOT_ARGUMENTS.items()}
    return Options(seed=values["seed"], **arguments)
