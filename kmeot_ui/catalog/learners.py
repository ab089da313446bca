"""The classifiers that score moved points, and the methods that learn one themselves."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from kmeot_core import Problem
from kmeot_core.learners.jdot import jdot_steps
from kmeot_core.learners.learned import Learned
from kmeot_core.learners.madaot import madaot_steps
from kmeot_core.steps import Steps

from ..engine.settings import Choice, Switch, Values
from .method import FormulaOf, written

CLASSIFIER = Choice(
    "classifier",
    "Classifier",
    "It learns on the moved source points. Every page measures accuracy with this one.",
    {"svm": "RBF SVM", "1nn": "1-NN"},
)


@dataclass(frozen=True)
class Learner:
    """A method that learns a classifier for the target itself.

    Its name is that of its public function, and of the switch that adds it to the scores.
    """

    name: str
    title: str
    about: str
    steps: Callable[[Problem, Any], Steps[Learned]]
    formula: FormulaOf
    # Words that follow the title on its switch, to name a limit of the method.
    limit: str = ""

    @property
    def switch(self) -> Switch:
        return Switch(self.name, f"Add {self.title}{self.limit}", self.about)


LEARNERS = (
    Learner(
        "jdot",
        "JDOT",
        "JDOT (joint distribution transport) moves no points: it carries their labels to the "
        "target, and learns there.",
        jdot_steps,
        written(
            r"$\min_{P,f} \alpha \langle C, P \rangle + \rho \|f\|^2$"
            r" ${} + \sum_{i,j} P_{ij} \|\ell_i - f(y_j)\|^2$",
            r"over exact plans and classifiers $f$, where $\ell_i$ is a source's label",
        ),
    ),
    Learner(
        "madaot",
        "MADAOT",
        "MADAOT (margin-aware adaptation) moves no points: it seeks a classifier that treats "
        "both clouds alike.",
        madaot_steps,
        written(
            r"$\min_{P,w} \operatorname{hinge}(w) + \zeta \|w\|^2$"
            r" ${} + \delta \|\sum_{i,j} P_{ij} D_{ij}\|_\infty$",
            r"where $D_{ij} = |\langle w, x_i \rangle x_i - \langle w, y_j \rangle y_j|$",
        ),
        " (two classes)",
    ),
)


def learners_of(values: Values) -> list[Learner]:
    return [learner for learner in LEARNERS if values[learner.name]]


def classifier_name(values: Values) -> str:
    return CLASSIFIER.options[values[CLASSIFIER.name]]
