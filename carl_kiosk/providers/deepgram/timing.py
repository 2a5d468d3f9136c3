"""The waits that only Deepgram has."""

from dataclasses import dataclass

from carl_kiosk.providers.streaming.timing import LiveTiming


@dataclass(frozen=True, slots=True)
class Timing(LiveTiming):
    #: How long final words wait, once the stretch is over, for the server to say that it is.
    fallback_seconds: float = 0.7
    #: The server closes a connection that has sent nothing for ten seconds.
    keep_alive_seconds: float = 4.0
