"""The `lmsql` process: what comes before a command line is read, and after it has run."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress


def main() -> None:
    # Until the command starts there is nothing to undo, so Ctrl-C may end the process at once.
    _on_ctrl_c(signal.SIG_DFL)
    # Importing makes many objects and no garbage, and collecting them is a tenth of a short run.
    gc.set_threshold(200_000)
    # Matrices are factored on one thread, to be repeatable. More would slow NumPy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Otherwise what other libraries log is printed too, such as a traceback for Ctrl-C.
    logging.getLogger().addHandler(logging.NullHandler())
    if sys.platform == "win32":
        from lmsql.cli.windows import prepare_streams

        prepare_streams()

    from lmsql.cli.main import FAILED, INTERRUPTED, exit_code
    from lmsql.cli.messages import say
    from lmsql.core.errors import unexpected

    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    try:
        _on_ctrl_c(interrupt)
        code = exit_code(sys.argv[1:])
        _on_ctrl_c(signal.SIG_DFL)
    except BaseException as error:
        _on_ctrl_c(signal.SIG_DFL)
        # An interrupt inside a compiled library comes out as an exception of its own.
        if interrupted:
            code = INTERRUPTED
        elif isinstance(error, SystemExit) or os.environ.get("LMSQL_DEBUG"):
            raise
        else:
            say(f"Error: {unexpected(error)}")
            code = FAILED
    if "pyspark" in sys.modules:  # Spark is stopped on the way out.
        sys.exit(code)
    # Everything is closed by now. Taking the interpreter apart would cost a tenth of a short run.
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, AttributeError):
            stream.flush()
    os._exit(code)


def _on_ctrl_c(handler: Callable[..., None] | signal.Handlers) -> None:
    """A job that a shell started in the background ignores it, and goes on doing so."""
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, handler)


if __name__ == "__main__":
    main()
