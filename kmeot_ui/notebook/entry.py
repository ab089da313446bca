"""`explore`, which checks what it is given and makes a board of it."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from kmeot_core import InputError

from .tables import Cloud, own_data

if TYPE_CHECKING:
    from .board import Board


def explore(
    source: ArrayLike | None = None,
    target: ArrayLike | None = None,
    *,
    page: str | None = None,
    labels: ArrayLike | None = None,
    target_labels: ArrayLike | None = None,
    source_weights: ArrayLike | None = None,
    target_weights: ArrayLike | None = None,
    methods: Sequence[object] = (),
    **settings: Any,
) -> "Board":
    """Return one of the app's pages as a live board, which a notebook shows as a cell's last value.

    It needs the extra `notebook`. It is solved by the notebook's kernel, with no server.

    Parameters
    ----------
    source, target : array_like of shape (m, d) and (n, d), optional
        The two clouds, as `Problem` takes them. Without them the board shows generated data. A long
        cloud is sampled down to the setting `rows`.
    page : str, optional
        "transport", "regularizers", "adaptation" or any other page of the app, by the name in its
        address. None takes "regularizers" if there are `methods`, and otherwise "transport".
    labels : array_like of shape (m,) or str, optional
        The source's classes, or the name of the column that holds them. A column of that name in
        the target gives the `target_labels`.
    target_labels : array_like of shape (n,) or str, optional
        The target's classes, which only score the results.
    source_weights, target_weights : array_like or str, optional
        The mass of each point, or the name of the column that holds it. None means equal weights.
    methods : sequence, default ()
        Your own methods, each declared by `kmeot_ui.methods.own_method`.
    **settings
        The values with which it opens, such as ``sigma=0.5`` or ``data="moons"``.

    Returns
    -------
    Board
        A widget with the `solutions` and the `settings` that are on screen, the `rows` that were
        solved on, and `close()`.

    Raises
    ------
    InputError
        If the data, a method or a setting does not suit the page.

    Examples
    --------
    >>> from kmeot_ui.notebook import explore
    >>> board = explore([[0, 0], [1, 0]], [[0, 2], [1, 3]], epsilon=0.5)
    >>> board.solutions["emd"].transported.tolist()
    [[0.0, 2.0], [1.0, 3.0]]
    >>> board.settings["epsilon"]
    0.5
    >>> board.close()
    """
    if find_spec("anywidget") is None:
        raise ImportError('explore needs anywidget. Install kmeot with the extra "[notebook]".')
    # These build every page, which `plot` has no need of.
    from .board import Board
    from .opening import layout_for, opening_values

    clouds = Cloud(source, labels, source_weights), Cloud(target, target_labels, target_weights)
    has_data = any(part is not None for cloud in clouds for part in cloud)
    if has_data and (source is None or target is None):
        raise InputError("Give both a source and a target, or no data for a generated pair.")
    own, columns = own_data(*clouds) if has_data else (None, None)
    layout = layout_for(page, methods if isinstance(methods, list | tuple) else [methods], own)
    return Board(layout, opening_values(layout, own, settings), own, columns)
