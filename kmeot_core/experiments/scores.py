"""Single scores, and their means as the papers report them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

UNTUNED, TUNED, PAPERS = "untuned", "tuned on test", "at the paper's ε"
DEFAULT = "default"


class Measurement(NamedTuple):
    """One method's score on one draw."""

    table: str
    task: str
    method: str
    # The setting is DEFAULT, PAPERS, or a point of a grid.
    setting: str
    value: float
    converged: bool = True
    unmapped: int = 0


class Summary(NamedTuple):
    """One method's scores on one task, over all draws."""

    table: str
    task: str
    method: str
    tuning: str
    mean: float
    deviation: float
    runs: int
    setting: str
    not_converged: int
    mean_unmapped: float


# A run is a share of an experiment that one process can do alone.
Run = Callable[[], list[Measurement]]


def summarise(scores: Iterable[Measurement], best: Callable[..., str]) -> list[Summary]:
    """Average each task's and method's scores at the default and at the best setting.

    `best` is min or max. Scores at the paper's setting get a row too.
    """
    groups: dict[tuple[str, str, str], dict[str, list[Measurement]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for score in scores:
        groups[score.table, score.task, score.method][score.setting].append(score)
    rows = []
    for key, by_setting in groups.items():
        means = {name: float(np.mean([s.value for s in runs])) for name, runs in by_setting.items()}
        chosen = {UNTUNED: DEFAULT, PAPERS: PAPERS}
        if means.keys() - {DEFAULT, PAPERS}:
            chosen[TUNED] = best(means, key=means.__getitem__)
        for tuning, setting in chosen.items():
            if runs := by_setting.get(setting):
                rows.append(
                    Summary(
                        *key,
                        tuning=tuning,
                        mean=means[setting],
                        deviation=float(np.std([score.value for score in runs])),
                        runs=len(runs),
                        setting=setting,
                        not_converged=sum(not score.converged for score in runs),
                        mean_unmapped=float(np.mean([score.unmapped for score in runs])),
                    )
                )
    return rows
