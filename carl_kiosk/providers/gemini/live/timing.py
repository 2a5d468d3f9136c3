"""The waits that only Gemini has."""

from dataclasses import dataclass

from carl_kiosk.providers.streaming.timing import LiveTiming


@dataclass(frozen=True, slots=True)
class Timing(LiveTiming):
    setup_seconds: float = 3.0
    #: By this long after a word was sent, the server has shown some sign of it.
    lag_seconds: float = 1.0
    #: No stretch begins on an older connection. The server ends one at about ten minutes.
    rotate_seconds: float = 480.0
    #: A quota that stays spent for this long is not the minute's.
    quota_seconds: float = 150.0
