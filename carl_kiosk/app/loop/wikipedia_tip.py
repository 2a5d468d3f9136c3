"""Telling the idle screen that Carl has no encyclopedia, for as long as that is so."""

import threading

from carl_kiosk.app.loop.inbox import Inbox
from carl_kiosk.config.loopback import is_loopback_host
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.events import Tip
from carl_kiosk.core.wording import Phrase
from carl_kiosk.knowledge.kiwix import offer
from carl_kiosk.modes.registry import mode_of

_POLL_SECONDS = 2.0


class WikipediaTip:
    def __init__(self, settings: Settings, inbox: Inbox) -> None:
        self._closed = threading.Event()
        inbox.spawn("tip", lambda: self._watch(settings, inbox))

    def close(self) -> None:
        self._closed.set()

    def _watch(self, settings: Settings, inbox: Inbox) -> None:
        shown = None
        while not self._closed.is_set():
            if (text := tip(settings)) != shown:
                inbox.post(Tip(shown := text))
            self._closed.wait(_POLL_SECONDS)


def tip(settings: Settings) -> str | None:
    if mode_of(settings).uses_documents or not offer.is_due(settings):
        return None
    if offer.arriving(settings):
        return Phrase("Wikipedia is on its way. Carl will know more soon.")
    if settings.offline or not settings.web.bind or is_loopback_host(settings.web.bind):
        return Phrase("No encyclopedia yet. To get one: carl knowledge get auto")
    return Phrase("No encyclopedia yet. Get one from Carl's phone page.")
