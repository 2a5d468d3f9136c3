"""Starting on the last saved settings that worked, when the latest ones do not."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from carl_kiosk.config.saved import Saved, read_last_good, read_saved, write_last_good, write_saved
from carl_kiosk.config.schema import STAGES, Key
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Mistake
from carl_kiosk.core.events import Faulted, Impact
from carl_kiosk.core.wording import Phrase, joined

#: The settings that may be to blame for each kind of failure. No other is ever undone.
INPUTS = (Key("audio", "device"), Key("audio", "second_device"))
_MODELS = (Key("local", "whisper"), Key("local", "threads"))
#: These also decide who is sent the talk.
_SENDERS = (
    *(Key("engines", stage) for stage in STAGES),
    Key("assist", "embeddings"),
    Key("carl", "mode"),
)
ENGINES = (*_MODELS, *_SENDERS)
_ANY = (*INPUTS, *ENGINES, Key("assist", "persona"))
_NOTICE_SECONDS = 600.0
_UNDONE = Phrase("Carl could not start with the change to {settings}, and has undone it.")


class LastGood:
    """Keys are no part of it, so one that was cleared never comes back."""

    def __init__(
        self, settle: Callable[[Saved], Settings], folder: Callable[[], Path], *, is_on: bool
    ) -> None:
        """`settle` gives the settings with these saved, and `folder` the state folder.

        Unless it `is_on`, it gives the saved settings, come what may, and writes nothing.
        """
        self._is_on = is_on
        self._settle = settle
        self._folder = folder
        self._saved: Saved | None = None
        #: The one in hand, and those still to be tried. None until the saved ones have failed.
        self._trials: list[Saved] | None = None
        self._failed: Settings | None = None
        self._cause = ""
        self._notice, self._notice_until = "", 0.0

    def settings(self) -> Settings:
        """The saved ones, or whichever are being tried in their place. Raises Mistake."""
        if (saved := read_saved(self._state_dir)) != self._saved:
            self._saved, self._trials, self._failed, self._notice = saved, None, None, ""
        while True:
            try:
                settings = self._settle(self._trials[0] if self._trials else saved)
            except Mistake as mistake:
                # Unless they have been known to work, the mistake is as likely to be in a flag.
                is_known = self._trials or read_last_good(self._state_dir) is not None
                if is_known and self.retreat(mistake, _ANY):
                    continue
                raise
            if not self._trials:
                self._failed = settings
            elif self._sends_more(settings, self._trials[0], saved):
                self._trials.pop(0)
                continue
            return settings

    def retreat(self, failure: Exception, suspects: tuple[Key, ...]) -> bool:
        """Whether `settings` now has others to give: if all fail, the saved ones once more."""
        if self._trials is None and self._is_on:
            self._trials, self._cause = list(self._retreats(suspects)), str(failure)
            return bool(self._trials)
        return bool(self._trials and self._trials.pop(0))

    def started(self) -> None:
        """The latest settings work, so they are the ones to come back to."""
        if not (self._is_on and self._saved):
            return
        good = self._trials[0] if self._trials else self._saved
        with suppress(OSError, Mistake):
            if good != self._saved:
                self._explain(_differing(self._saved, good))
                if read_saved(self._state_dir) == self._saved:
                    write_saved(self._state_dir, good)
                    self._saved, self._trials = good, None
            if read_last_good(self._state_dir) != good.settings:
                write_last_good(self._state_dir, good)

    @property
    def notice(self) -> Faulted | None:
        """What was undone, for long enough that whoever changed it will see."""
        seconds = self._notice_until - time.monotonic()
        is_due = self._notice and seconds > 0
        return Faulted("settings", self._notice, Impact.WORKED_AROUND, seconds) if is_due else None

    @cached_property
    def _state_dir(self) -> Path:
        return self._folder()

    def _retreats(self, suspects: tuple[Key, ...]) -> Iterator[Saved]:
        """Each suspect that has changed is put back alone, and then all of them together."""
        assert self._saved
        saved, good = self._saved, read_last_good(self._state_dir) or {}
        changed = [key for key in _differing(saved, Saved(good)) if key in suspects]
        for keys in [*([key] for key in changed), *([changed] if changed[1:] else [])]:
            others = {key: text for key, text in saved.settings.items() if key not in keys}
            yield Saved(others | {key: good[key] for key in keys if key in good}, saved.secrets)

    def _sends_more(self, settings: Settings, trial: Saved, saved: Saved) -> bool:
        """The change that failed may have been made to keep the talk on the device."""
        from carl_kiosk.app.privacy import receivers

        if set(_SENDERS).isdisjoint(_differing(saved, trial)):
            return False
        return receivers(settings) not in ("", self._failed and receivers(self._failed))

    def _explain(self, undone: list[Key]) -> None:
        self._notice = joined(_UNDONE.format(settings=", ".join(map(str, undone))), self._cause)
        self._notice_until = time.monotonic() + _NOTICE_SECONDS


def _differing(one: Saved, other: Saved) -> list[Key]:
    keys = {**one.settings, **other.settings}
    return [key for key in keys if one.settings.get(key) != other.settings.get(key)]
