"""Which banners are on the screen, and for how long."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from carl_kiosk.core.scene import Banner, Scene
from carl_kiosk.core.talk import gist

#: A diner has to notice a banner and look up before reading it, and reads slowly from afar.
_GLANCE_SECONDS = 2.0
#: About 75 words a minute: a child's pace, or that of someone reading a second language.
_CHARACTERS_A_SECOND = 7
#: After the first diner has read it, the others turn to look.
_LINGER_SECONDS = 7.0
#: Whoever asked may want to read it out, or to write it down.
_ASKED_LINGER_SECONDS = 25.0
_FADE_SECONDS = 1.5


def reading_seconds(text: str) -> float:
    return _GLANCE_SECONDS + len(text) / _CHARACTERS_A_SECOND


@dataclass(frozen=True, slots=True)
class _Showing:
    banner: Banner
    #: When its text last changed.
    since: float
    linger_seconds: float = _LINGER_SECONDS

    @property
    def read_at(self) -> float:
        return self.since + reading_seconds(self.banner.reading)

    def opacity(self, now: float) -> float:
        gone_at = self.read_at + self.linger_seconds + _FADE_SECONDS
        return min(1.0, max(0.0, (gone_at - now) / _FADE_SECONDS))


class Banners:
    def __init__(self, repeat_seconds: float, linger_seconds: float = 0) -> None:
        self._linger_seconds = max(linger_seconds, _LINGER_SECONDS)
        self._repeat_seconds = repeat_seconds
        #: The banner that is still streaming in. It stands in front of the finished ones.
        self._draft: _Showing | None = None
        self._finished: list[_Showing] = []
        #: When the newest banner, draft or finished, first took the stage.
        self._entered_at = 0.0

    @property
    def has_draft(self) -> bool:
        return self._draft is not None

    def draft(self, banner: Banner, now: float) -> None:
        """Show an unfinished banner, unless it may yet turn out to be a repeat."""
        if self._last_gist(now).startswith(gist(banner.text)):
            self.withdraw()
            return
        if self._draft is None:
            self._entered_at = now
        self._draft = _Showing(banner, now)

    def finish(self, banner: Banner, now: float, *, insist: bool = False) -> bool:
        """Show a whole banner. False if it would only say the last one again, unless it insists."""
        draft, self._draft = self._draft, None
        if self._last_gist(now) == gist(banner.text):
            if not insist:
                return False
            self._finished.pop()
        if draft is None:
            self._entered_at = now
        self._finished = [*self._finished[-1:], _Showing(banner, now, self._linger(banner))]
        return True

    def hold(self, text: str) -> None:
        """Show no more of a draft that has grown to this text, and none if it has changed."""
        if self._draft and not text.startswith(self._draft.banner.text):
            self.withdraw()

    def withdraw(self) -> None:
        self._draft = None

    def clear(self) -> None:
        self._draft, self._finished = None, []

    def erase(self, checks: Collection[int]) -> None:
        self._finished = [each for each in self._finished if each.banner.origin not in checks]

    def stands(self, banner: Banner) -> bool:
        """Whether nothing has taken this finished banner back."""
        return any(each.banner.check == banner.check for each in self._finished)

    def is_read(self, now: float) -> bool:
        return all(now >= showing.read_at for showing in self._finished)

    def dress(self, scene: Scene, now: float, placeholder: Banner | None = None) -> Scene:
        """The scene with the banners of this moment in it, and the placeholder in front."""
        front = _Showing(placeholder, now) if placeholder else self._draft
        cast = [each for each in (*self._finished, front) if each and each.opacity(now)]
        if not cast:
            return scene
        *behind, front = cast
        entered_at = now if front.banner is placeholder else self._entered_at
        # A set phrase is not worth a second look.
        worth_reading = [each for each in behind if not each.banner.is_set_phrase]
        unread = [each.banner for each in worth_reading if each.read_at > entered_at]
        return replace(
            scene,
            banner=front.banner,
            opacity=front.opacity(now),
            unread=unread[-1] if unread else None,
        )

    def _linger(self, banner: Banner) -> float:
        if banner.is_set_phrase:
            return _LINGER_SECONDS
        return max(self._linger_seconds, _ASKED_LINGER_SECONDS if banner.is_asked else 0)

    def _last_gist(self, now: float) -> str:
        if self._finished and now - self._finished[-1].since < self._repeat_seconds:
            return gist(self._finished[-1].banner.text)
        return ""
