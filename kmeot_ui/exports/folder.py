"""Output folders, whose files are written whole or not at all, and never over the user's own."""

import hashlib
import os
import secrets
import signal
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from kmeot_core import InputError

Writer = Callable[[IO[bytes]], object]
# This file has a line for each file that kmeot wrote beside it, as `sha256sum` would print it.
RECORD = ".kmeot.sha256"
_INTERRUPTS = signal.SIGINT, signal.SIGTERM


def check_room(folder: Path, names: Iterable[str]) -> None:
    """Refuse unless these files can be written, and are new or just as kmeot left them."""
    with _naming(folder):
        existing = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
        if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
            raise InputError(f"--out {folder} is no folder that can be written. Name another.")
        recorded = _recorded(folder)
        for path in (folder / name for name in names):
            is_plain = path.is_file() and not path.is_symlink()
            is_ours = is_plain and recorded.get(path.name) == _digest(path)
            if os.path.lexists(path) and not is_ours:
                raise InputError(
                    f"{path} is in the way: kmeot did not write it, or it was changed since. "
                    "Move it, or name another folder with --out."
                )


def write_results(folder: Path, writers: Mapping[str, Writer]) -> list[Path]:
    """Write each named file through its writer, record its digest, and return the paths."""
    check_room(folder, writers)
    with _naming(folder), replacing(folder) as draft_of:
        recorded = _recorded(folder)
        for name, write in writers.items():
            with (draft := draft_of(name)).open("wb") as stream:
                write(stream)
            recorded[name] = _digest(draft)
        lines = (f"{digest}  {name}\n" for name, digest in recorded.items())
        draft_of(RECORD).write_text("".join(lines), encoding="utf-8")
    return [folder / name for name in writers]


@contextmanager
def replacing(folder: Path) -> Iterator[Callable[[str], Path]]:
    """Yield a function that gives a temporary path for a file's name.

    Once the block ends without an error, the files written there take their real names.
    """
    drafts: dict[str, Path] = {}
    new_folders = [each for each in (folder, *folder.parents) if not each.exists()]

    def draft_of(name: str) -> Path:
        return drafts.setdefault(name, folder / f".{name}.{secrets.token_hex(4)}.part")

    with on_interrupt(signal.SIG_IGN):
        try:
            with on_interrupt(signal.default_int_handler):
                folder.mkdir(parents=True, exist_ok=True)
                yield draft_of
            for name, draft in drafts.items():
                draft.replace(folder / name)
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)
            for new in new_folders:
                with suppress(OSError):  # A folder that holds results stays.
                    new.rmdir()


@contextmanager
def on_interrupt(handler: Any, signals: Iterable[int] = _INTERRUPTS) -> Iterator[None]:
    """Use `handler` within the block for these signals, by default Ctrl-C and a request to stop."""
    before = {each: signal.signal(each, handler) for each in signals}
    try:
        yield
    finally:
        for each, earlier in before.items():
            signal.signal(each, earlier)


@contextmanager
def _naming(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"--out {folder}: {error.strerror}. Name another folder.") from None


def _recorded(folder: Path) -> dict[str, str]:
    if not (folder / RECORD).exists():
        return {}
    lines = (folder / RECORD).read_text(encoding="utf-8", errors="replace").splitlines()
    return {name: digest for digest, _, name in (line.partition("  ") for line in lines)}


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
