"""Every number, every Try and every answer in lessons 23 to 25, on the lesson's own figure."""

from itertools import permutations

import numpy as np
from scipy.spatial.distance import cdist

from kmeot_core import Problem, solve_emd

from course import numbers_in


def test_23_adaptation(lesson):
    def accuracy(name, **changes):
        (percent,) = numbers_in(lesson.frame(**changes).items[f"{name}-regions"].remark)
        return percent / 100

    def moons(points, labels):
        return [points[labels == label] for label in (0, 1)]

    def cost(sources, targets):
        return sum(
            solve_emd(Problem(*two)).transport_cost for two in zip(sources, targets, strict=True)
        )

    def wrong_over_right(angle):
        """The ratio of the two matchings' costs."""
        clouds = lesson.frame(angle=angle).clouds
        sources = moons(clouds.problem.source, clouds.source_labels)
        targets = moons(clouds.problem.target, clouds.target_labels)
        return cost(sources, targets[::-1]) / cost(sources, targets)

    lesson.gives("EMD … {:.0%}", accuracy("emd"))
    lesson.says("over 99%", accuracy("hot") > 0.99)
    lesson.says("until 90°", accuracy("hot", angle=80) > 0.95 > 0.05 > accuracy("hot", angle=100))
    clouds = lesson.frame().clouds
    upper, lower = (x - x.mean(axis=0) for x in moons(clouds.problem.source, clouds.source_labels))
    lesson.says("turned … 180°", cost([-upper], [lower]) < cost([upper], [lower]) / 5)
    lesson.says("90° … same", abs(wrong_over_right(90) - 1) < 0.05)
    lesson.says("angle=90 … wrong … seed=0", accuracy("hot", angle=90, seed=0) < 0.02)
    lesson.says("right … seed=1", accuracy("hot", angle=90, seed=1) > 0.98)
    lesson.says("110° … angle=110 … cheaper", wrong_over_right(110) < 0.9)
    right = accuracy("hot", angle=110)
    lesson.choose({"all": right > 0.95, "half": abs(right - 0.5) < 0.2, "none": right < 0.05})


def test_24_clusters(lesson):
    def agreement(one, other):
        return max((one == other).mean(), (one != other).mean())

    frame, few, many = (lesson.frame(neighbours=count) for count in (None, 3, 50))
    moons, by_centres = frame.clouds.target_labels, frame.clusters["k_means"]
    lesson.gives("{:.0%} of the points", agreement(by_centres, moons))
    lesson.gives("{} nearest", frame.values["neighbours"])
    lesson.gives("{:.0%} right", agreement(frame.clusters["wasserstein"], moons))
    nearest = cdist(*[few.clouds.problem.target] * 2).argsort(axis=1)[:, :4]
    lesson.says("neighbours=3", few.values["neighbours"] == 3)
    spots = next(
        each.xy for each in few.items["spectral-embedding"].layers if hasattr(each, "marker")
    )
    is_spot = all(np.ptp(spots[moons == moon], axis=0).max() < 0.2 for moon in (0, 1))
    lesson.says("No link … clump", (moons[nearest] == moons[:, None]).all() and is_spot)
    last = many.clusters["wasserstein"]
    lesson.gives("50 … {:.0%}", agreement(last, moons))
    lesson.says("neighbours=50", many.values["neighbours"] == 50)
    lesson.choose(
        {"moons": agreement(last, moons) > 0.9, "k-means": agreement(last, by_centres) > 0.9}
    )


def test_25_matching(lesson):
    def rightly_matched(**changes):
        frame = lesson.frame(**changes)
        pairs = frame.hot.matching.items()
        labels, clusters = frame.clouds.target_labels, frame.hot.clusters
        return sum((labels[clusters == cluster] == label).all() for label, cluster in pairs)

    def margin(angle):
        costs = lesson.frame(angle=angle).hot.distances
        best, second, *_ = sorted(costs[range(3), each].sum() for each in permutations(range(3)))
        return second / best - 1

    clear, blurred = (lesson.frame(epsilon_outer=each).hot for each in (None, 20))
    lesson.gives("{} classes", len(clear.classes))
    lesson.says("ε=20", blurred.class_plan.min() > 0.05 > clear.class_plan.min())
    lesson.says("matching stays", rightly_matched() == rightly_matched(epsilon_outer=20) == 3)
    lesson.gives("angle=60 … {:.0%}", margin(60))
    lesson.says("80 … wrongly", rightly_matched(angle=80) == 0)
    lesson.says("80° … far more … angle=80", margin(80) > 1)
    lesson.yes_or_no(rightly_matched(angle=80) == 3)
