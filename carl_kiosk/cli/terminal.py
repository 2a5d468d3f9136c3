"""Writing to the terminal: output on stdout, and words to the person on stderr."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from carl_kiosk.core.errors import Fault, Mistake


def say(*lines: str) -> None:
    """Write lines of output."""
    with writing():
        print(*map(_printable, lines), sep="\n", flush=True)


@contextmanager
def writing() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Fault(f"Carl cannot write its output: {error.strerror}.") from error


def tell(text: str) -> None:
    """A word to the person at the terminal, kept apart from the output."""
    for line in text.splitlines():
        print(f"carl: {_printable(line)}", file=sys.stderr, flush=True)


def agrees(question: str, otherwise: str = "Nothing was changed") -> bool:
    """A no is answered with `otherwise`. Raises Mistake if there is nobody to ask."""
    if not (sys.stdin and sys.stdin.isatty()):
        raise Mistake(f"{otherwise}: without a terminal to ask in, add --yes.")
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    if not (is_yes := sys.stdin.buffer.readline().strip().lower() in (b"y", b"yes")):
        tell(f"{otherwise}.")
    return is_yes


def how_many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _printable(text: str) -> str:
    """Text that cannot steer a terminal, and that the terminal's encoding can carry."""
    plain = "".join(" " if c < " " or "\x7f" <= c <= "\x9f" else c for c in text)
    encoding = sys.stdout.encoding if sys.stdout else "ascii"
    return plain.encode(encoding, "replace").decode(encoding)
