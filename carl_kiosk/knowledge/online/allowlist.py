"""The sites from which a debate takes evidence."""

import re
from collections.abc import Iterable
from urllib.parse import urlsplit

_ALWAYS = "gov"
#: Parsers disagree on where the host ends in anything fancier, as with a backslash or a user name.
_PLAIN_HOST = re.compile(r"((?:[a-z0-9-]{1,63}\.)+[a-z][a-z0-9-]{1,62})\.?(?::(?:80|443))?")


class AllowList:
    def __init__(self, domains: Iterable[str]) -> None:
        """Each domain brings in all those under it."""
        self._endings = tuple(f".{domain}" for domain in (_ALWAYS, *domains))

    def admits(self, url: str | None) -> bool:
        host = host_of(url or "")
        return host is not None and f".{host}".endswith(self._endings)


def host_of(url: str) -> str | None:
    """None unless it is a plain web address: a name, not a number, on one of the web's ports."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    is_plain = url.isprintable() and parts.netloc.isascii() and parts.scheme in ("http", "https")
    found = _PLAIN_HOST.fullmatch(parts.netloc.lower())
    return found[1] if found and is_plain else None
