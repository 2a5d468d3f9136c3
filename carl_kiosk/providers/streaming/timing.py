"""How fast sound is sent, and how long each answer is waited for."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class LiveTiming:
    #: The most seconds of sound sent in a second. Live speech sets its own pace; the margin is
    #: for catching up. Sound sent all at once loses words.
    pace: float = 1.25
    connect_seconds: float = 3.0
    send_seconds: float = 3.0
    #: How long the server may be quiet after the flush: in mid-utterance, and otherwise.
    final_seconds: float = 3.0
    quiet_seconds: float = 1.5
