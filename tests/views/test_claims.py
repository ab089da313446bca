"""A seeded walk through each page's settings, in which every claim meets a calculation of its own.

Each test ends by listing the kinds of claim that it met, so that none can fall silent unnoticed.
"""

import re
from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import entropy
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from kmeot_core import Problem, Table, datasets, mmd, wasserstein
from kmeot_ui.catalog.clouds import OwnData
from kmeot_ui.catalog.methods import METHODS
from kmeot_ui.drawing.items import Score
from kmeot_ui.engine.settings import OWN, Choice, Scaled
from kmeot_ui.engine.workbench import Workbench
from kmeot_ui.menu import PAGES
from kmeot_ui.views.regularizers.settings import Lineup


def walk(name, steps, varied, **fixed):
    """Frames in which each varied setting is at its default or anywhere along its control."""
    page, random = PAGES[name], np.random.default_rng(0)
    for _ in range(steps):
        values, factors = dict(fixed), {}
        for setting in (page.settings[each] for each in varied.split() if random.random() < 0.6):
            if isinstance(setting, Choice):
                values[setting.name] = str(random.choice([x for x in setting.options if x != OWN]))
            elif isinstance(setting, Scaled):
                factors[setting.name] = 10 ** random.uniform(setting.low, setting.high)
            else:
                number = random.uniform(setting.low, setting.high)
                values[setting.name] = round(number) if setting.whole else number
        usual = page.prepare(values, Workbench()).automatic
        values |= {each: usual[each] * factor for each, factor in factors.items()}
        yield page.frame(values, with_sweeps=name == "distances")


class Claims(set):
    """The kinds of claim that have been checked."""

    def made(self, kind, pattern, said):
        if found := re.search(pattern, said):
            self.add(kind)
        return found

    def number(self, kind, pattern, said, expected, within=0.51):
        if found := self.made(kind, pattern, said):
            assert float(found[1]) == pytest.approx(expected, abs=within), said

    def winners(self, lead, losses, tie):
        """`tie` gives the largest loss that counts as the least."""
        best = {title for title, loss in losses.items() if loss <= tie(min(losses.values()))}
        if found := self.made("winner", r"^(.*) do(es)? best", lead):
            assert set(re.split(", | and ", found[1])) == best
        else:
            assert self.made("tie", "clearly better", lead), lead
            assert best == set(losses)


def radius(points, weights):
    return np.sqrt(np.trace(np.atleast_2d(np.cov(points.T, aweights=weights, ddof=0))))


def check_score(claims, score, solution, frame):
    """Returns its error, or None if it has none or drops points."""
    problem, plan, truth = solution.problem, solution.plan, frame.clouds.truth
    a, b, exact = problem.source_weights, problem.target_weights, frame.solutions["emd"].plan
    said, moves = (
        f"{score.comparison}. {score.verdict.lead} {score.verdict.text}",
        plan.sum(1) >= 1e-3 * a,
    )
    astray = max(np.maximum(a - plan.sum(1), 0).sum(), np.maximum(b - plan.sum(0), 0).sum())
    claims.number("misplaced", r"(\d+)% of the mass is misplaced", said, 100 * astray)
    if claims.made("cheaper", "Cheaper than EMD", said):
        assert np.vdot(plan - exact, problem.cost_matrix) < 0
    if claims.made("one partner", "One target", said):
        assert (np.count_nonzero(plan, axis=1) == 1).all()
    if advice := claims.made("advice", "(Lower|Raise) ([σε])", said):
        name = {"σ": "sigma", "ε": "epsilon"}[advice[2]]
        assert np.sign(frame.values[name] - frame.automatic[name]) == 1 - 2 * (advice[1] == "Raise")
    if not moves.any():
        return None
    ends = plan[moves] @ problem.target / plan[moves].sum(1, keepdims=True)
    kept = radius(ends, plan[moves].sum(1)) / radius(problem.target, b)
    claims.number("shrinks", r"(?:shrinks.* by|heap is) (\d+)%", said, 100 * (1 - kept))
    partners = np.average(np.exp(entropy(plan[moves], axis=1)), weights=a[moves])
    claims.number("spread", r"([\d.]+) targets", said, partners)
    if (labels := frame.clouds.target_labels) is not None:
        astray = plan[frame.clouds.source_labels[:, None] != labels].sum() / plan.sum()
        claims.number("wrong class", r"(\d+)% (?:lands on|in) a wrong class", said, 100 * astray)
    if truth is None:
        return None
    error = np.average(((ends - truth[moves]) ** 2).sum(1), weights=a[moves])
    emds = a @ ((exact @ problem.target / a[:, None] - truth) ** 2).sum(1)
    claims.number("error", r"^Error ([\d.]+)$", score.figure, error, 0.051 * error + 1e-12)
    claims.number("better", r"(\d+)% below", said, 100 * (1 - error / emds))
    claims.number("worse", r"(\d+)% above", said, 100 * (error / emds - 1))
    return error if moves.all() else None


OF_A_SCORE = {"misplaced", "one partner", "advice", "shrinks", "spread", "error", "better", "worse"}


@pytest.mark.parametrize(
    ("page", "varied", "also_met"),
    [
        ("transport", "data seed dimension sigma lam epsilon", set()),
        ("regularizers", "data seed third sigma epsilon gamma tau mass", {"tie"}),
    ],
)
def test_methods_side_by_side(page, varied, also_met):
    claims, fixed = Claims(), {"size": 12, "form": "separable", "fourth": "kme-separable"}
    for frame in walk(page, 50, varied, view="none", **fixed):
        columns = {name: METHODS[name] for name in frame.solutions}
        errors = {}
        for column, method in (
            columns if page == "transport" else Lineup().columns(frame.values)
        ).items():
            if isinstance(score := frame.items[f"{column}-score"], Score):
                errors[method.title] = check_score(
                    claims, score, frame.solutions[method.name], frame
                )
        if fair := {title: error for title, error in errors.items() if error is not None}:
            claims.winners(frame.items["finding"].lead, fair, lambda least: 1.03 * least + 1e-12)
    assert claims >= OF_A_SCORE | {"winner", "cheaper", "wrong class"} | also_met


def test_the_gallery():
    claims = Claims()
    for frame in walk("regularizers", 6, "data seed smoothing tau", size=12):
        for name, solution in frame.solutions.items():
            score, a = frame.items[f"{name}-score"], solution.problem.source_weights
            check_score(claims, score, solution, frame)
            unsent = max(np.maximum(a - solution.plan.sum(axis), 0).sum() for axis in (0, 1))
            claims.number("unmoved", r"(\d+)% not moved", score.verdict.lead, 100 * unsent)
    assert claims >= {"error", "wrong class", "unmoved"}


def test_one_dimension():
    claims, varied = Claims(), "shapes given count seed source_share sigma lam epsilon"
    for frame in walk("one-dimension", 25, varied, form="separable"):
        errors = {
            name: check_score(claims, frame.items[f"{column}-score"], frame.solutions[name], frame)
            for column, name in (("left", "emd"), ("middle", "kme"), ("right", "sinkhorn"))
        }
        if claims.made("exact", "all but exact", frame.items["finding"].lead):
            problem = frame.clouds.problem
            unmoved = problem.source_weights @ (problem.source - frame.clouds.truth)[:, 0] ** 2
            assert errors["emd"] < unmoved / 1000
    assert claims >= OF_A_SCORE | {"exact"}


def check_adaptation(claims, frame):
    clouds, hot, said = frame.clouds, frame.hot, frame.items["finding"]
    problem, labels, truths = clouds.problem, clouds.source_labels, clouds.target_labels
    points, truth = clouds.fresh or (problem.target, truths)
    weights = None if clouds.fresh else problem.target_weights
    shown = {title: float(number[:-1]) for title, _, number in frame.items["scores"].rows}
    guess = max(100 * np.average(truth == label, weights=weights) for label in hot.classes)
    assert shown.pop(next(iter(shown))) == pytest.approx(guess, abs=0.051)

    is_svm = "SVM" in frame.items["scored-on"].text
    gamma = radius(problem.target, problem.target_weights) ** -2
    model = (SVC(gamma=gamma) if is_svm else KNeighborsClassifier(1)).fit(hot.transported, labels)
    accuracy = 100 * model.score(points, truth, weights)
    assert shown["HOT-DA"] == pytest.approx(accuracy, abs=0.5)
    if claims.made("no winner", "guessing", said.lead):
        assert max(shown.values()) < guess + 1.1
    else:
        exact = (100 * each.accuracy for each in frame.scores.values())
        losses = {name: -each for name, each in zip(shown, exact, strict=True) if each >= guess + 1}
        claims.winners(said.lead, losses, lambda least: least + 1 + 1e-9)

    def with_its_class(clusters):
        pairs = zip(hot.classes, clusters, strict=True)
        return sum(
            100 * problem.target_weights @ ((truths == h) & (hot.clusters == k)) for h, k in pairs
        )

    at_best = max(map(with_its_class, permutations(range(len(hot.classes)))))
    as_matched = with_its_class(hot.matching.values())
    foreign = 100 * problem.target_weights @ ~np.isin(truths, hot.classes)
    claims.number("foreign", r"lacks the class of (\d+)%", said.text, foreign)
    claims.number("agreement", r"classes on (\d+)%", said.text, at_best)
    if claims.made("clustering", "held back", said.text):
        assert at_best < 90.01
    claims.number("move", r"gets only (\d+)%", said.text, shown["HOT-DA"], 0.6)
    if claims.made("one class", "the same class", said.text):
        assert len(set(model.predict(points))) == 1
    if claims.made("mismatch", "wrongly", said.text):
        assert as_matched < at_best
    if claims.made("collision", "the same one", said.text):
        assert len(set(hot.matching.values())) < len(hot.classes)
    if praise := claims.made("praise", r"put (\d+)%", said.text):
        assert int(praise[1]) == pytest.approx(as_matched, abs=0.51)
        assert "gets only" in said.text or accuracy > as_matched - 5.5


def test_adaptation():
    claims, varied = Claims(), "angle imbalance seed classifier epsilon_inner epsilon_outer"
    for data in ("moons", "blobs"):
        for frame in walk("adaptation", 20, varied, data=data, size=60):
            check_adaptation(claims, frame)
    assert claims >= {"winner", "tie", "no winner"}
    assert claims >= {"agreement", "clustering", "mismatch", "collision", "move"}


@pytest.mark.parametrize(
    ("values", "claim"),
    [({"angle": 60, "imbalance": 5}, "one class"), ({"epsilon_inner": 4}, "move"), ({}, "praise")],
)
def test_adaptation_blames_the_right_step(values, claim):
    check_adaptation(claims := Claims(), PAGES["adaptation"].frame(values, with_sweeps=False))
    assert claim in claims


def test_adaptation_with_weights_and_a_class_that_the_source_lacks():
    blobs, weights = datasets.blobs(90, angle=10), np.random.default_rng(0).uniform(0, 1, 90) ** 2
    source = Table(blobs.source, blobs.source_labels, ["x", "y"], [])
    target = Table(blobs.target, blobs.target_labels, ["x", "y"], [], weights)
    bench = Workbench(OwnData(source.take(source.labels < 2), target))
    check_adaptation(claims := Claims(), PAGES["adaptation"].frame({"data": OWN}, bench))
    assert "foreign" in claims and "praise" not in claims


def test_distances():
    claims, ring = Claims(), PAGES["distances"].frame({"clouds": "ring", "gap": 0.5})
    for frame in (ring, *walk("distances", 25, "clouds gap sigma")):
        x, y, step = frame.clouds.problem.source, frame.clouds.problem.target, np.array([1e-5, 0])
        pulls = {}
        for name, distance, *more in (
            ("wasserstein", wasserstein),
            ("mmd", mmd, frame.values["sigma"]),
        ):
            far, near = (distance(Problem(x + each, y), *more) for each in (-step, step))
            pulls[name], note = (far - near) / 2e-5, frame.items[f"{name}-note"].lead
            claims.number("pull", r"blue: (\d+\.\d+)", note, pulls[name], 0.006)
            assert not claims.made("no pull", "^No net pull", note) or pulls[name] < 0.021
        is_slack = pulls["mmd"] < 0.02 <= pulls["wasserstein"]
        assert ("MMD does not" in frame.items["finding"].lead) == is_slack
        # MMD can lose its net pull on clouds that overlap too, as on a ring round a disc.
        place = "overlapping" if cdist(x, y).min() < frame.values["sigma"] else "apart"
        claims.add(f"slack, {place}" if is_slack else "not slack")
    assert claims == {"pull", "no pull", "slack, overlapping", "slack, apart", "not slack"}


def test_dimension():
    page = PAGES["dimension"]
    for frame in walk("dimension", 12, "at_size at_dimension"):
        trials = frame.trials[int(frame.values["at_size"]), int(frame.values["at_dimension"])]
        errors = {name: np.mean([each[name].in_sample for each in trials]) for name in trials[0]}
        said = frame.items["findings"]
        assert said.lead.endswith(f" {min(errors.values()):.2g}.")
        assert said.text.startswith(f"KME's is {errors['kme']:.2g},")
    assert ".out_of_sample" in page.exports(page.frame({"measure": "out_of_sample"})).script


def test_colour():
    for frame in walk("colour", 3, "photos sigma epsilon", pixels=20):
        rows = {METHODS[row["method"]].title: row for row in frame.tables["quality"]()}
        named = re.findall(r": (.*?)\.", frame.items["finding"].lead)
        for names, measure in zip(named, ("mismatch", "roughness"), strict=True):
            least = min(row[measure] for row in rows.values())
            best = {title for title, row in rows.items() if row[measure] <= 1.03 * least}
            assert set(re.split(", | and ", names)) == best


def test_papers_concludes_from_stored_runs_and_not_from_a_quick_one():
    stored, quick = (
        PAGES["papers"].frame({"experiment": "moons", "run": run}) for run in ("stored", "quick")
    )
    methods = {row.method for row in stored.rows}
    untuned = [row for row in stored.rows if row.tuning == stored.rows[0].tuning]
    best = max(methods, key=lambda name: sum(row.mean for row in untuned if row.method == name))
    assert f"“{best}” does best" in stored.items["findings"].lead
    assert not any(name in repr(quick.items["findings"]) for name in methods)


@pytest.mark.parametrize(
    ("page", "values", "panel"),
    [
        ("transport", {"size": 20}, "finding"),
        ("transport", {"size": 8, "form": "separable", "picture": "resample"}, "finding"),
        ("regularizers", {"size": 21, "view": "none"}, "finding"),
        ("regularizers", {"size": 22}, "finding"),
        ("regularizers", {"size": 8, "view": "strip", "fourth": "none"}, "sweep"),
        ("regularizers", {"size": 9, "view": "curves", "fourth": "none"}, "sweep"),
        ("adaptation", {"size": 40, "curve": False}, "finding"),
        ("colour", {"pixels": 20}, "finding"),
    ],
)
def test_no_winner_is_named_until_all_scores_are_final(page, values, panel):
    """An item of None would leave the last winner on screen, so that does not do either."""
    bench, leads = Workbench(), set()
    values = values | {"seed": 713}  # No other test has left results for it in the shared cache.
    bench.start_frame(at_rest=False)
    frame = PAGES[page].frame(values, bench)
    while bench.progress is not None:
        leads.add(frame.items[panel].lead)
        bench.wait()
        bench.start_frame(at_rest=True)
        frame = PAGES[page].frame(values, bench)
    names_a_method = re.compile("EMD|Sinkhorn|KME|Group lasso|HOT-DA").search
    assert leads and not any(map(names_a_method, leads))
    assert names_a_method(frame.items[panel].lead)
