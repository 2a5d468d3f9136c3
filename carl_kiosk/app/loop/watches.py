"""Watching what changes without a word to anyone. Each watch runs until its inbox is closed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from carl_kiosk.app.loop.inbox import Inbox
from carl_kiosk.config.loopback import is_loopback_host
from carl_kiosk.config.saved import saved_path
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.events import Faulted, Impact, Mended, Reload, Tip
from carl_kiosk.core.wording import Phrase
from carl_kiosk.knowledge.kiwix import offer
from carl_kiosk.modes.registry import mode_of

_HUNG_SECONDS = 60.0


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    #: The sentence for what is wrong with it just now, if anything is.
    trouble: Callable[[], str | None]
    impact: Impact
    #: How long its sentence may stay, if not for as long as the trouble does.
    seconds: float | None = None


def watch_health(parts: Sequence[Part], inbox: Inbox) -> None:
    said: dict[str, str | None] = {}
    for _ in inbox.rounds(seconds=1):
        for part in parts:
            with inbox.deadline(Phrase("watch on its {part}", part=part.name), _HUNG_SECONDS):
                text = part.trouble()
            if text != said.get(part.name):
                said[part.name] = text
                fault = text and Faulted(part.name, text, part.impact, part.seconds)
                inbox.post(fault or Mended(part.name))


def watch_settings(are_outdated: Callable[[], bool], inbox: Inbox) -> None:
    if any(are_outdated() for _ in inbox.rounds(seconds=0.5)):
        inbox.post(Reload())


def stamp(state_dir: Path) -> tuple[int, int] | None:
    """Take it before reading the settings, or a save just after the reading would be missed."""
    try:
        status = saved_path(state_dir).stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def watch_encyclopedia(settings: Settings, inbox: Inbox) -> None:
    shown = None
    for _ in inbox.rounds(seconds=2):
        if (text := _tip(settings)) != shown:
            inbox.post(Tip(shown := text))


def _tip(settings: Settings) -> str | None:
    if mode_of(settings).uses_documents or not offer.is_due(settings):
        return None
    if offer.arriving(settings):
        return Phrase("Wikipedia is on its way. Carl will know more soon.")
    if settings.offline or not settings.web.bind or is_loopback_host(settings.web.bind):
        return Phrase("No encyclopedia yet. To get one: carl knowledge get auto")
    return Phrase("No encyclopedia yet. Get one from Carl's phone page.")
