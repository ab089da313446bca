"""What the Barycenters page shows and says, against POT and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.ndimage import gaussian_filter, label
from sklearn.cluster import KMeans

from kmeot_ui.two_clouds.exports.csv_tables import files_on_screen
from kmeot_ui.views.barycenters import atoms
from kmeot_ui.views.barycenters.page import BARYCENTERS
from kmeot_ui.views.barycenters.silhouettes import SETS, SIDE

from survey import parsed


def table_of(frame):
    (file,) = files_on_screen(frame).values()
    return parsed(file())


def images(frame, *names):
    return table_of(frame)[list(names)].to_numpy().T.reshape(-1, SIDE, SIDE)


def script_of(frame):
    exec(BARYCENTERS.exports(frame).script, names := {})
    return names


@pytest.mark.parametrize("corners", SETS)
@pytest.mark.parametrize("epsilon", [0.00063, 0.032])
def test_the_barycenter_is_that_of_the_script_which_runs_pot(corners, epsilon):
    values = {"corners": corners, "towards_right": 0.25, "towards_top": 0.2, "epsilon": epsilon}
    frame = BARYCENTERS.frame(values)
    names, (found, mixture) = script_of(frame), images(frame, "barycenter", "mixture")
    assert frame.notices == []
    assert_allclose(names["weights"], [0.6, 0.2, 0.2])
    assert np.abs(names["barycenter"] - found).sum() < 0.01
    assert_allclose(names["mixture"], mixture, atol=1e-12)


@pytest.mark.parametrize("epsilon", [0.001, 0.004])
def test_at_a_corner_it_is_that_shape_with_the_blur_of_epsilon(epsilon):
    frame = BARYCENTERS.frame({"towards_right": 1, "towards_top": 0, "epsilon": epsilon})
    star, found, mixture = images(frame, "right", "barycenter", "mixture")
    assert_allclose(mixture, star)
    assert np.abs(gaussian_filter(star, (SIDE - 1) * (epsilon / 2) ** 0.5) - found).sum() < 0.005


def test_halfway_from_one_disc_to_two_the_mass_lies_halfway_and_the_mixtures_does_not():
    frame = BARYCENTERS.frame({"corners": "discs", "towards_top": 0})
    one, two, found, mixture = images(frame, "left", "right", "barycenter", "mixture")
    assert label(found > found.max() / 2)[1] == 2
    assert_allclose(mixture, (one + two) / 2)
    for name, shown in (("barycenter", found), ("mixture", mixture)):
        levels = frame.items[name].layers[0].levels
        assert_allclose(levels, (510 * shown / (one.max() + two.max())).clip(max=255), atol=0.51)


def test_an_epsilon_that_the_grid_cannot_show_is_refused():
    frame = BARYCENTERS.frame({"epsilon": 1e-4})
    assert frame.rejected == ["epsilon"] and frame.values["epsilon"] == 0.001


def test_on_the_line_it_is_the_barycenter_of_the_densities_points():
    frame = BARYCENTERS.frame({"averaged": "line", "towards_right": 0.8, "towards_top": 0.5})
    table, points = table_of(frame), np.sort(script_of(frame)["points"][:, 0])
    shares = (np.arange(100) + 0.5) / 100
    assert_allclose(np.interp(shares, table.share, table.barycenter), points, atol=0.01)
    masses = np.diff(table.barycenter) * table.barycenter_density.rolling(2).mean()[1:]
    assert_allclose(masses.cumsum(), table.share[1:] - table.share[0], atol=2e-3)


@pytest.mark.parametrize("count", range(1, 11))
def test_free_atoms_are_k_means_and_come_nearer_than_equal_ones(count):
    frame = BARYCENTERS.frame({"averaged": "atoms", "atoms": count})
    by_round = table_of(frame).groupby(["masses", "round"])["w2_squared"].first()
    free, equal, names = by_round["free"], by_round["equal"], script_of(frame)
    assert free.is_monotonic_decreasing and equal.is_monotonic_decreasing
    assert free.iloc[-1] <= equal.iloc[-1] + 1e-9
    theirs = KMeans(count, init=names["atoms"], n_init=1).fit(atoms.cloud())
    assert_allclose(theirs.cluster_centers_, names["atoms"])
    assert free.iloc[-1] == pytest.approx(theirs.inertia_ / len(atoms.cloud()))
    assert frame.items["free-atoms"].remark.endswith(f"{free.iloc[-1]:.2f}")
