"""What the machine or its container has room for: workers, results, uploads and solves."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from joblib import cpu_count

MEGABYTE = 2**20
# In megabytes: the server and a worker, each with one large problem, and one more such problem.
_SERVER, _WORKER, _LARGE_PROBLEM = 500, 370, 250
_MOST_RESULTS, _MOST_UPLOADS = 64, 1024
_MOST_WORKERS = 8


def _limits(root: Path) -> Iterator[int]:
    """Yield the bytes that Linux has, and that this process's control groups allow."""
    if not (groups := root / "proc/self/cgroup").exists():
        return
    yield os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    files = {"": "{}/memory.max", "memory": "memory/{}/memory.limit_in_bytes"}  # Versions 2 and 1.
    for line in groups.read_text(encoding="utf-8").splitlines():
        _, controller, name = line.split(":", 2)
        # A container may know its group by the host's name for it, and see that group at the top.
        for group in (name, *PurePosixPath(name).parents) if controller in files else ():
            file = Path(f"{root}/sys/fs/cgroup/{files[controller].format(group)}")
            if file.exists() and (limit := file.read_text(encoding="utf-8").strip()).isdigit():
                yield int(limit)


def megabytes_allowed(root: Path = Path("/")) -> float:
    if given := os.environ.get("KMEOT_MEMORY_MB"):
        return int(given)
    return min(_limits(root), default=math.inf) / MEGABYTE


@dataclass(frozen=True)
class Room:
    # How many jobs are worked on at once.
    width: int
    # How many workers may be processes. Any others work inline, in threads of the server.
    processes: int
    bytes_of_results: int
    bytes_of_uploads: int
    # How many visitors may have clouds that are too large to be solved during a drag.
    large_problems: float = math.inf

    @classmethod
    def within(cls, megabytes: float, cores: int) -> "Room":
        spare = max(megabytes - _SERVER, 60)
        results, uploads = min(spare / 12, _MOST_RESULTS), min(spare / 3, _MOST_UPLOADS)
        width = min(cores, _MOST_WORKERS)
        processes = int(min((spare - results - uploads) / _WORKER, width + 1))
        width = min(width, max(processes, 1))
        large = max(spare / _LARGE_PROBLEM, 1)
        return cls(width, processes, int(results * MEGABYTE), int(uploads * MEGABYTE), large)


# joblib's count heeds a container's quota.
ROOM = Room.within(megabytes_allowed(), cpu_count())
