"""How seldom Carl corrects anyone who has not asked."""

from collections import deque
from collections.abc import Collection

from carl_kiosk.core.facts import Fact
from carl_kiosk.core.scene import Banner
from carl_kiosk.core.talk import gist

_WINDOW_SECONDS = 600.0
#: More than any sitting holds.
_REMEMBERED = 200


class Restraint:
    def __init__(self, most: float) -> None:
        self._most = most
        self._times: deque[float] = deque(maxlen=_REMEMBERED)
        #: For each correction, its check, the gist of the claim, and its own.
        self._made: deque[tuple[int, str, str]] = deque(maxlen=_REMEMBERED)

    def objection(self, fact: Fact, text: str, now: float) -> str | None:
        """`text` may be only the start of the correction."""
        claim, start = gist(fact.wording), gist(text)
        if any(made == claim or said.startswith(start) for _, made, said in self._made):
            return "that correction has been made already"
        if sum(now - at < _WINDOW_SECONDS for at in self._times) >= self._most:
            return "there have been enough corrections for now"
        return None

    def corrected(self, fact: Fact, banner: Banner, now: float) -> None:
        self._times.append(now)
        self._made.append((banner.origin, gist(fact.wording), gist(banner.text)))

    def erase(self, checks: Collection[int]) -> None:
        self._made = deque((each for each in self._made if each[0] not in checks), _REMEMBERED)

    def clear(self) -> None:
        """The times stay: they hold no words, and a pause does not make nagging welcome."""
        self._made.clear()
