"""The `kmeot` command."""

import os
import signal
import sys
from collections.abc import Sequence

# The exit status that a shell reports for a program whose output pipe was closed.
_PIPE_CLOSED = 141


def keep_pot_to_numpy() -> None:
    """Keep POT from importing every array library that is installed, here and in each worker."""
    for library in ("CUPY", "JAX", "PYTORCH", "TENSORFLOW"):
        os.environ[f"POT_BACKEND_DISABLE_{library}"] = "1"


def main(arguments: Sequence[str] | None = None) -> None:
    keep_pot_to_numpy()
    # A pipe on Windows cannot encode σ, so escape such letters, as Python does for stderr.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Python's own handler would wait for a solver's C code, and then print a traceback.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        from .commands import parse, run  # This import is slow, so Ctrl-C may come during it.

        given = parse(arguments)
        if given.command != "solve":  # The others have servers or workers to shut down.
            signal.signal(signal.SIGINT, handler)
        run(given)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # For the flush at exit.
        if isinstance(error, BrokenPipeError):
            sys.exit(_PIPE_CLOSED)
        print(f"kmeot: {error}.", file=sys.stderr)  # Such as a full disk behind its output.
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    finally:
        signal.signal(signal.SIGINT, handler)
