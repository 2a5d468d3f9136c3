"""What every connection to Deepgram needs, and what it costs."""

from dataclasses import dataclass, field

SERVICE = "Deepgram"
#: Pay-as-you-go in December 2026, in US dollars: Nova-3, and the speaker labels.
_DOLLARS_A_MINUTE = 0.0077 + 0.002


@dataclass(frozen=True, slots=True)
class Account:
    #: An origin with no path, such as https://api.deepgram.com.
    base_url: str
    key: str = field(repr=False)
    model: str
    languages: tuple[str, ...]


def dollars(audio_seconds: float) -> float:
    return audio_seconds / 60 * _DOLLARS_A_MINUTE
