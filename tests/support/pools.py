"""Pools of a given size, whatever the machine has room for."""

from kmeot_ui.workers.pool import Pool
from kmeot_ui.workers.room import Room


def pool_of(width, *, processes=9):
    return Pool(Room(width, processes, bytes_of_results=2**26, bytes_of_uploads=0))
