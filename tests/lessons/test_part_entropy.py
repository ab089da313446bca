"""Every number, every Try and every answer in lessons 10 to 13, on the lesson's own figure."""

import numpy as np
from scipy.spatial.distance import cdist

from course import numbers_in, off_centre


def test_10_entropy(lesson):
    def stopped(**changes):
        return lesson.frame(**changes).solutions["truncated"]

    def converged(**changes):
        return lesson.frame(**changes).solutions["sinkhorn"]

    whole = converged()
    lesson.gives("{:.0f} targets", whole.spread)
    lesson.says("cloud … small", off_centre(whole) < 0.9)
    lesson.gives("mass … {:g}", whole.plan.sum().round(6))
    are_level = [
        [np.ptp(stopped(steps=k).plan.sum(axis)) < 1e-9 for axis in (1, 0)] for k in (1, 2, 3)
    ]
    lesson.says("turns … level", are_level == [[True, False], [False, True], [True, False]])
    lesson.says("step=20 … alike", np.abs(stopped(steps=20).plan - whole.plan).sum() < 0.03)
    lesson.says("ε=10 … meet", off_centre(converged(epsilon=10)) < 0.1)
    ends = converged(epsilon=1e3).transported
    source, target = whole.problem.source, whole.problem.target
    places = {
        "nearest": target[whole.problem.cost_matrix.argmin(axis=1)],
        "mean": target.mean(axis=0),
        "start": source,
    }
    lesson.choose({word: np.allclose(ends, place, atol=0.01) for word, place in places.items()})
    sharp, usual = stopped(steps=20, epsilon=0.03), stopped(steps=20)
    lesson.says("steps=20 … ε=0.03", sharp.marginal_error > 10 * usual.marginal_error)
    lesson.choose(
        {
            "steps": stopped(steps=40, epsilon=0.03).marginal_error > usual.marginal_error,
            "blurred": converged(epsilon=0.03).spread > whole.spread,
        }
    )


def test_11_scaling(lesson):
    a, b = np.array([0.2, 0.5, 0.3]), np.array([0.4, 0.1, 0.2, 0.3])

    def plan(step):
        cells = lesson.frame(scalings=step).items["scaled"].description.partition(" u is")[0]
        return np.reshape(numbers_in(cells), (3, 4))

    def is_right(step, axis):
        return np.allclose(plan(step).sum(axis), (b, a)[axis], atol=1.5e-3)

    lesson.gives("epsilon … {:g}", lesson.frame().values["epsilon"])
    lesson.says("step 1 … rows", is_right(1, 1) and not is_right(1, 0))
    lesson.says("step 2 … columns", is_right(2, 0))
    lesson.gives("first row … {:.1f} … {:.3f}", plan(1)[0].sum(), plan(2)[0].sum())
    lesson.says("step 20 … both", is_right(20, 0) and is_right(20, 1))
    factor = a[0] / plan(0)[0].sum()
    lesson.says("0.8 … 0.2", np.allclose(plan(1)[0], factor * plan(0)[0], rtol=0.01))
    lesson.answer(0.2 / 0.8)
    lesson.says("exactly 0", plan(30).min() > 0)
    lesson.yes_or_no(plan(30).min() == 0)


def test_12_convergence(lesson):
    def said(**changes):
        return lesson.frame(**changes).items["finding-convergence"].lead

    def iterations(**changes):
        return int(said(**changes).split()[-1].strip(".").replace(",", ""))

    lesson.gives("ε={:g} … {} iterations", lesson.frame().values["epsilon"], iterations())
    lesson.gives("ε=0.2 … {}", iterations(epsilon=0.2))
    lesson.gives("0.1 … {}", iterations(epsilon=0.1))
    breaks = "breaks down" in said(epsilon=0.05)
    lesson.says("0.05 … breaks", breaks)
    is_mended = "converges" in said(epsilon=0.05, arithmetic="logarithms")
    lesson.says("logarithms … converges", is_mended)
    is_quicker = iterations(epsilon=0.1, arithmetic="logarithms") < iterations(epsilon=0.1)
    lesson.says("ε=0.1 … same", not is_quicker)
    lesson.choose({"slow": is_quicker, "breakdown": breaks and is_mended})


def test_13_losing_mass(lesson):
    def plan(name, **changes):
        return lesson.frame(**changes).solutions[name].plan

    target = lesson.frame().clouds.problem.target
    is_far = cdist(target, lesson.frame().clouds.problem.source).min(axis=1) > 0.8
    lesson.gives("{} … {} targets", is_far.sum(), len(target))
    lesson.gives("sends … {:.0%}", plan("emd")[:, is_far].sum())
    lesson.says(
        "skip", max(plan(name)[:, is_far].sum() for name in ("unbalanced", "partial")) < 0.002
    )
    lesson.gives("τ={:g} … {:.0%}", lesson.frame().values["tau"], plan("unbalanced").sum())
    lesson.gives("here {:.0%}", plan("partial").sum())
    lesson.gives("τ=50 … {:.0%}", plan("unbalanced", tau=50)[:, is_far].sum())
    lesson.says("mass=1 … EMD's", np.allclose(plan("partial", mass=1), plan("emd")))
    served = {most: plan("partial", mass=most / 100)[:, is_far].sum() for most in range(88, 97)}
    most = max(most for most, mass in served.items() if mass < 1e-9)
    lesson.answer(most)
    lesson.gives("other {}%", 100 - most)
