"""A researcher's table, and the ways in which tests take it through the app."""

import io

import numpy as np
import pandas as pd

from kmeot_core import datasets
from kmeot_core.reading.files import File
from kmeot_ui.catalog.clouds import OwnData
from kmeot_ui.catalog.own_files import ChosenFile, Reading

SPLIT = {"split": ("site", "north", "south"), "skip_missing": True}


def survey(size):
    """Two sites' rows, shuffled, in units far from 1. Its fourth row has a gap."""
    moons, random = datasets.moons(size), np.random.default_rng(1)
    points = (np.vstack([moons.source, moons.target]) * [300, 0.5] + [4000, 20]).round(4)
    frame = pd.DataFrame(points, columns=["mass", "length"])
    frame["site"] = np.repeat(["north", "south"], size)
    frame["kind"] = np.array(["ash", "elm"])[np.r_[moons.source_labels, moons.target_labels]]
    frame.insert(0, "tree id", [f"{key:05}" for key in random.permutation(2 * size)])
    frame = frame.iloc[random.permutation(2 * size)].reset_index(drop=True)
    frame.loc[3, "length"] = np.nan
    return frame


def as_csv(frame):
    return frame.to_csv(index=False, na_rep="NA")


def uploaded(*frames, scale="standardise", **options):
    """One table to split, or two. They are all called survey.csv."""
    options = (SPLIT if len(frames) == 1 else {}) | options
    chosen = [ChosenFile(File("survey.csv", as_csv(each).encode()), options) for each in frames]
    reading = Reading(chosen[0], chosen[1] if chosen[1:] else None, {"scale": scale})
    return OwnData(*reading.tables(), reading)


def parsed(content):
    return pd.read_csv(io.BytesIO(content), dtype={"tree id": str})
