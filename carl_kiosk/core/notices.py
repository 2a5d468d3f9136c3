"""The plain sentences in the status strip: one for each part that has something to say."""

import math
from dataclasses import dataclass, replace

from carl_kiosk.core.banners import reading_seconds
from carl_kiosk.core.events import Faulted, Impact
from carl_kiosk.core.scene import Scene

_LINGER_SECONDS = 5.0
#: Sentences that matter equally take turns of this length.
_TURN_SECONDS = 8.0
#: A loss is soon gone from the screen, so it goes first.
_ORDER = (Impact.LOSS, Impact.BLOCKING, Impact.WORKED_AROUND)


@dataclass(frozen=True, slots=True)
class _Notice:
    text: str
    impact: Impact
    since: float
    until: float


class Notices:
    def __init__(self) -> None:
        #: Oldest first.
        self._posted: dict[tuple[str, Impact], _Notice] = {}

    def post(self, fault: Faulted, now: float) -> bool:
        """Put up a part's sentence. False if it was up already."""
        is_news = all(notice.text != fault.text for notice in self._live(now))
        if fault.impact is Impact.LOSS:
            seconds = reading_seconds(fault.text) + _LINGER_SECONDS
        else:
            seconds = fault.seconds or math.inf
        self._posted.pop((fault.part, fault.impact), None)
        notice = _Notice(fault.text, fault.impact, now, now + seconds)
        self._posted[fault.part, fault.impact] = notice
        return is_news

    def remove(self, part: str) -> None:
        for impact in Impact:
            self._posted.pop((part, impact), None)

    def is_about(self, part: str) -> bool:
        return any(posted == part for posted, _ in self._posted)

    def dress(self, scene: Scene, now: float) -> Scene:
        """The scene with the notice that matters most at this moment."""
        live = self._live(now)
        if not live:
            return scene
        first = min(reversed(live), key=lambda notice: _ORDER.index(notice.impact))
        peers = list(dict.fromkeys(n.text for n in reversed(live) if n.impact is first.impact))
        text = peers[int((now - first.since) / _TURN_SECONDS) % len(peers)]
        urgent = any(each.text == text and each.impact is Impact.BLOCKING for each in live)
        return replace(scene, notice=text, urgent=urgent)

    def _live(self, now: float) -> list[_Notice]:
        return [notice for notice in self._posted.values() if notice.until > now]
