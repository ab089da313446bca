"""`kmeot site`: writes the recorded course into a folder, beside whatever else is there."""

import sys
import time
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from kmeot_core import InputError

from ..course.shelf import present_name
from ..exports.folder import replacing
from ..recording.document import app_address
from ..recording.recorder import Recorder
from ..recording.site import INDEX, forwarding_document, index_document, site_pages
from ..workers.pool import POOL
from .progress import Progress

_SEAL = b"\n<!-- kmeot site wrote this file, and may replace it while it is unchanged: "
_POLL_SECONDS = 0.2


def _sealed(content: bytes) -> bytes:
    return content + _SEAL + sha256(content).hexdigest().encode() + b" -->\n"


def _is_ours(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    content = path.read_bytes().replace(b"\r\n", b"\n")  # As git may check it out on Windows.
    return content == _sealed(content.rpartition(_SEAL)[0])


def _check_room(paths: Iterable[Path]) -> None:
    taken = [path for path in paths if (path.exists() or path.is_symlink()) and not _is_ours(path)]
    if taken:
        others = f" The same goes for {len(taken) - 1} more." if len(taken) > 1 else ""
        raise InputError(
            f"{taken[0]} is in the way: kmeot site did not write it, or it was changed since."
            f"{others} Move it, or choose another folder."
        )


def _write(path: Path, document: str) -> int:
    """Write a page whole or not at all, since half a file would no longer count as ours."""
    _check_room([path])
    with replacing(path.parent) as draft_of:
        return draft_of(path.name).write_bytes(_sealed(document.encode()))


def _say(words: str) -> None:
    print(words, file=sys.stderr, flush=True)


def write_site(folder: Path, live: str, *, quick: bool) -> str:
    try:
        return _write_site(folder, app_address(live), quick)
    except OSError as error:
        raise InputError(
            f"{error.filename or folder} cannot be written: {error.strerror}."
        ) from None


def _write_site(folder: Path, live: str, quick: bool) -> str:
    start, index = time.monotonic(), folder / INDEX
    _check_room([index])
    with Progress() as progress:
        progress.doing = "Reading the lessons"
        pages = list(site_pages(live, _say, quick=quick))
    paths = [folder / page.path for page in pages]
    _check_room(paths)
    (folder / "lessons").mkdir(parents=True, exist_ok=True)
    size = 0
    for number, (page, path) in enumerate(zip(pages, paths, strict=True), 1):
        recorder, doing = Recorder(page.grid, POOL), f"[{number}/{len(pages)}] {page.title}"
        with Progress() as progress:
            while (share := recorder.progress(_POLL_SECONDS)) < 1:
                progress.doing = f"{doing}: {share:.0%}"
        size += (written := _write(path, page.document(recorder.result())))
        _say(f"{doing}: {written / 1e6:.1f} MB")
    size += _write(index, index_document(live))
    for path in (folder / "lessons").glob("*.html"):
        if not _is_ours(path) or any(map(path.samefile, paths)):
            continue
        if path.with_stem(name := present_name(path.stem)) in paths:
            _write(path, forwarding_document(name))
        else:  # Its lesson is gone.
            path.unlink()
    seconds = time.monotonic() - start
    return f"Wrote {len(pages) + 1} pages, {size / 1e6:.1f} MB, in {seconds:.0f} s. Open {index}."
