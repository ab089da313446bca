"""Every number, every Try and every answer in lessons 6 to 9, on the lesson's own figure."""

import numpy as np
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from kmeot_core import Problem, solve_emd
from kmeot_core.datasets import gaussian_map

from course import error, layer, numbers_in, off_centre


def test_6_reading_a_plan(lesson):
    frame = lesson.frame()
    sinkhorn = frame.solutions["sinkhorn"]
    shares = sinkhorn.plan / frame.clouds.problem.source_weights[:, None]
    lesson.gives("row … {:.0%}", *set(shares.sum(axis=1).round(3)))
    for seed in range(4):
        assert_allclose(
            layer(lesson.frame(seed=seed), "first-plan", "plan").levels, 255 * np.eye(5)
        )
    # A row lights the right trips only if it names the source whose shares it shows.
    raster = layer(frame, "second-plan", "plan")
    named = shares[np.ix_(raster.rows, raster.columns)]
    levels = raster.levels.ravel()[named.ravel().argsort()].tolist()
    lesson.says("point … row", levels == sorted(levels) and len(set(levels)) > 5)
    blurred = lesson.frame(epsilon=50).solutions["sinkhorn"]
    shares = blurred.plan / blurred.plan.sum(axis=1, keepdims=True)
    lesson.says(f"ε=50 … 20% … {shares.shape[1]} targets", np.allclose(shares, 0.2, atol=0.02))
    lesson.says("arrows … middle", off_centre(blurred) < 0.05)
    split = solve_emd(Problem([0], [2, 6]))
    lesson.says("half … 2 … half … 6", np.allclose(split.plan, 0.5))
    lesson.answer(split.transported.item())
    arrows = layer(frame, "second-arrows", "barycentric map")
    assert_allclose(arrows.end, 5 * sinkhorn.plan @ sinkhorn.problem.target, atol=1e-4)


def test_7_brenier(lesson):
    def linear_part(angle):
        clouds = lesson.frame(angle=angle).clouds
        inputs = np.column_stack([clouds.problem.source, np.ones(len(clouds.truth))])
        return np.linalg.lstsq(inputs, clouds.truth)[0][:2].T

    def affine_fit(panel):
        """The covariance that its linear part makes of the source's, and how far it misses."""
        before = layer(frame, panel, "the pattern on the source").xy
        after = layer(frame, panel, "the warped pattern").xy
        inputs = np.column_stack([before, np.ones(len(before))])
        fit = np.linalg.lstsq(inputs, after)[0]
        return fit[:2].T @ np.diag([2, 1]) @ fit[:2], np.abs(inputs @ fit - after).max()

    frame = lesson.frame()
    lesson.gives("turned … {:g}°", frame.values["angle"])
    lesson.gives("{} points", len(frame.clouds.truth))
    maps = [linear_part(angle) for angle in range(0, 181, 15)]
    lesson.says("right angles", all(np.allclose(each, each.T) for each in maps))
    lesson.says(
        "crumpled", affine_fit("true-pattern")[1] < 1e-9 < 0.1 < affine_fit("emd-arrows")[1]
    )
    turned, cheapest = (frame.items[f"{each}-pattern"].remark for each in ("turned", "true"))
    is_same = np.allclose(affine_fit("turned-pattern")[0], affine_fit("true-pattern")[0])
    lesson.says("detour", is_same and numbers_in(turned) > numbers_in(cheapest))
    lesson.says("0 to 180", lesson.lesson.page.settings["angle"].high == 180)
    lesson.says("never … head", all(np.linalg.eigvalsh(each).min() > 0 for each in maps))
    lesson.says("180 … same … 0", np.allclose(maps[0], maps[-1]))
    turn = np.array([[0.6, -0.8], [0.8, 0.6]])
    cheapest = gaussian_map(np.eye(2), turn)
    lesson.choose(
        {"turns": np.allclose(cheapest, turn), "leaves": np.allclose(cheapest, np.eye(2))}
    )


def test_8_overfitting(lesson):
    def errors(**changes):
        frame = lesson.frame(**changes)
        assert_allclose(frame.clouds.truth, frame.clouds.problem.source, atol=1e-12)
        solutions = frame.solutions["emd"], frame.solutions["sinkhorn"]
        return [error(each.transported, frame.clouds.truth) for each in solutions]

    lesson.gives("EMD … error … {:.2g}", errors()[0])
    lesson.gives("Sinkhorn … error … {:.2g}", errors()[1])
    others = np.array([errors(seed=seed) for seed in range(1, 6)])
    lesson.says("seed … samples", len(set(others[:, 0])) == 5)
    lesson.says("Sinkhorn … 1 to 5", (others[:, 1] < others[:, 0]).all())
    lesson.gives("seed=0 … 300 points … EMD … {:.2g}", errors(seed=0, size=300)[0])
    solutions = lesson.frame().solutions
    lesson.yes_or_no(solutions["sinkhorn"].transport_cost < solutions["emd"].transport_cost)


def test_9_cells(lesson):
    def masses(**changes):
        return layer(lesson.frame(**changes), "masses", "gets").end[:, 1]

    def potentials(step):
        return np.array([row["potential"] for row in lesson.frame(ascent=step).tables["targets"]()])

    def owners(places, g):
        return (cdist(places, targets, "sqeuclidean") - g).argmin(axis=1)

    def soft(**changes):
        scene = lesson.frame(**changes).items["kme-cells"]
        return numbers_in(scene.remark)[0], numbers_in(scene.description)[0]

    problem = lesson.frame().data.problem
    targets, places = problem.target, np.random.default_rng(0).random((50_000, 2))
    lesson.gives("{} targets … {:.0%}", len(targets), *set(problem.target_weights))
    assert_allclose(masses(), np.bincount(owners(places, 0)) / len(places), atol=0.01)
    lesson.gives("E … {:.0%}", masses()[4])
    lesson.says("raises … lowers", (np.sign(potentials(1)) == np.sign(0.2 - masses())).all())
    lesson.says("Play", lesson.lesson.page.settings["ascent"].plays)
    lesson.gives("slide … {:.0%}", *set(masses(ascent=30).round(3)))
    (cost, share), (later_cost, later_share) = soft(), soft(sigma=0.3)
    lesson.says("σ=0.3", later_share < share - 20)
    lesson.gives("cost … {} … {}", cost, later_cost)
    best = potentials(30)
    is_outside = dict(zip("ABCDE", owners(targets, best) != np.arange(5), strict=True))
    lesson.choose({name: is_outside[name] for name in "ACE"})
    lesson.says("lowest", best.argmin() == 4 == owners([[1, 1]], best)[0])
    is_same = np.array_equal(owners(places, best), owners(places, best + 1))
    lesson.choose({"grow": not is_same, "Nothing": is_same})
