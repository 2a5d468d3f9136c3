"""Why the operating system refused something, in words that can be translated."""

from carl_kiosk.core.errors import Mistake
from carl_kiosk.core.wording import Phrase, changed, glossary

_usual = glossary(
    Phrase("Address already in use"),
    Phrase("Cannot assign requested address"),
    Phrase("Input/output error"),
    Phrase("No space left on device"),
    Phrase("No such file or directory"),
    Phrase("Permission denied"),
    Phrase("Read-only file system"),
)


def cause_of(error: OSError) -> str:
    """A rare one stays in the system's own English."""
    words = error.strerror or str(error) or type(error).__name__
    return _usual(words)


def cause_in_passing(error: OSError) -> str:
    """Without its capital."""
    return changed(cause_of(error), lambda words: words[0].lower() + words[1:])


def unreadable(path: object, error: OSError) -> Mistake:
    return Mistake(Phrase("Cannot read {path}: {cause}.", path=path, cause=cause_of(error)))
