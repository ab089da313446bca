"""Every number, every Try and every answer in lessons 14 to 17, on the lesson's own figure."""

import numpy as np
from scipy.spatial.distance import cdist

from kmeot_core import Problem, solve_emd

from course import layer, numbers_in


def test_14_distances(lesson):
    def distance(name, **changes):
        layers = lesson.frame(**changes).items["curves"].layers
        dots = (each for each in layers if hasattr(each, "marker") and each.name == name)
        return next(dots).xy[0, 1]

    def pull(name, **changes):
        """The mean of the arrows, along the way to the target."""
        frame = lesson.frame(**changes)
        arrows = layer(frame, f"{name}-pull", "pull")
        return (arrows.end - arrows.start)[:, 0].sum() / len(frame.clouds.problem.source)

    grip = lesson.frame().items["clouds"].layers[-1]
    lesson.says("drag … orange", grip.setting == "gap")
    lesson.gives("gap=3 … MMD … {:.2f}", distance("MMD", gap=3))
    lesson.gives("6 … {:.2f}", distance("MMD", gap=6))
    lesson.says("σ=3 … towards blue", pull("mmd", gap=6, sigma=3) > 0.05)
    lesson.says("on top of W₂", np.isclose(distance("Sinkhorn", gap=6), distance("W₂", gap=6)))
    problem = lesson.frame(gap=5).clouds.problem
    (gap,) = set(np.linalg.norm(problem.target - problem.source, axis=1).round(9))
    lesson.gives("{:g} apart", gap)
    lesson.answer(distance("W₂", gap=5))
    near, far = pull("wasserstein", gap=3), pull("wasserstein", gap=6)
    lesson.says("gap=6 … equally", np.isclose(near, far))
    lesson.choose({"MMD": pull("mmd", gap=6) > 0.01, "W₂": far > 0.01})


def test_15_rates(lesson):
    def gains(name, frame):
        """By dimension, as the table has them."""
        grid = frame.items["gains"]
        row = next(row for row in grid.rows if row[0] == name)
        cells = zip(grid.header[1:], row[1:], strict=True)
        return {numbers_in(heading)[0]: float(cell) for heading, cell in cells}

    def line(name, dimension):
        """The sizes and the estimates, from their logarithms in the graph."""
        return 10 ** layer(frame, f"{name}-rate", f"d = {dimension:g}").xy.T

    frame = lesson.frame()
    by_transport, by_kernel, by_kl = (gains(name, frame) for name in ("W₂", "MMD", "KL"))
    sizes, _ = line("wasserstein", 1)
    lesson.gives("samples … {:.0f} … {:.0f}", sizes[0], sizes[-1])
    # The mean of MMD² is the true one plus a multiple of 1 / size.
    fits = [np.polyfit(1 / sizes, line("mmd", d)[1] ** 2, 1) for d in by_kernel]
    lesson.says("distance … 0", all(abs(limit) < 0.02 * luck for luck, limit in fits))
    lesson.gives("line … W₂ … {:.1f}", by_transport[1])
    lesson.gives("dimensions={:g} … {:.1f}", *max(by_transport.items()))
    lesson.says("MMD … 4 … every dimension", np.allclose(list(by_kernel.values()), 4, rtol=0.1))
    wider = gains("MMD", lesson.frame(sigma=2))
    lesson.says("σ=2 … steep", all(abs(wider[d] / by_kernel[d] - 1) < 0.25 for d in wider))
    lesson.says("KL … squared", np.isclose(by_kl[1], by_kernel[1] ** 2, rtol=0.25))
    powers = np.log(list(by_kernel.values())) / np.log(sizes[-1] / sizes[0])
    lesson.says("halve … square root", np.allclose(powers, 0.5, atol=0.05))
    lesson.answer(2 ** (1 / powers.mean()))
    lesson.gives("root … 4 … {:.0f}", (4**powers).mean())


def test_16_flows(lesson):
    def places(name, **changes):
        return layer(lesson.frame(**changes), f"{name}-flow", "source").xy

    def left_behind(**changes):
        return (cdist(places("mmd", **changes), target).min(axis=1) > 0.6).sum()

    def width(name):
        return np.sqrt(places(name).var(axis=0).sum() / target.var(axis=0).sum())

    target = layer(lesson.frame(), "mmd-flow", "target").xy
    start, between, end = (places("wasserstein", flow_time=time) for time in (0, 0.3, 1))
    (x, y), (far_x, far_y) = (between - start).T, (end - start).T
    has_own = len(set(cdist(end, target).argmin(axis=1))) == len(target)
    lesson.says("straight … own", np.allclose(x * far_y, y * far_x, atol=1e-6) and has_own)
    lesson.gives("{} … {} … behind", left_behind(), len(target))
    lesson.says("one point", width("entropic") < 0.01)
    lesson.gives("{:.0%} as wide", width("sinkhorn"))
    lesson.says("half … finer shape", cdist(target, places("sinkhorn")).min(axis=1).max() > 0.3)
    curves = (layer(lesson.frame(), panel, "distance").xy[:, 1] for panel in lesson.lesson.panels)
    lesson.says("Play … fall", all((np.diff(curve) < 1e-9).all() for curve in curves))
    lesson.says("σ=2 … blue cloud", left_behind(sigma=2) == 0)
    lesson.choose({"close": width("entropic") < 1, "apart": width("entropic") > 1})


def test_17_barycenters(lesson):
    def picture(panel, top):
        layers = lesson.frame(towards_top=top).items[panel].layers
        levels = next(each.levels for each in layers if hasattr(each, "levels"))
        return levels / levels.sum()

    def middle(image):
        return image[len(image) // 2, len(image) // 2] / image.max()

    ring, blurred = picture("mixture", 1), picture("barycenter", 1)
    lesson.says(
        "top corner", "ring 100%" in lesson.frame(towards_top=1).items["triangle"].description
    )
    lesson.says("Both … ring", np.abs(ring - blurred).sum() / 2 < 0.2 and middle(blurred) < 0.01)
    lesson.says("bottom … hole", middle(picture("barycenter", 0)) > 0.5)
    places = np.linspace(-1, 9, 101)
    costs = [sum(solve_emd(Problem([x], [y])).transport_cost for y in (0, 1, 8)) for x in places]
    lesson.says("three … 0 … 1 … 8", np.isclose(places[np.argmin(costs)], np.mean([0, 1, 8])))
    lesson.answer(places[np.argmin(costs)])
