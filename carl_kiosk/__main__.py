"""The process around the `carl` command."""

import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn


def command() -> NoReturn:
    # numpy's own threads spin after each small sum, on the cores that a model needs next.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        from carl_kiosk.cli.main import main

        status = main()
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    # Everything is closed by now. Python's own exit aborts if a thread is still inside a model.
    os._exit(status)


if __name__ == "__main__":
    command()
