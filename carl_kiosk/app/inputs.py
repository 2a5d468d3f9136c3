"""Choosing what Carl listens to, and whose voices it hears there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from urllib.parse import urlsplit

from carl_kiosk.appliance import systemd
from carl_kiosk.audio.devices import cards, told_apart
from carl_kiosk.audio.media import is_recording
from carl_kiosk.audio.recording import Recording, tracks
from carl_kiosk.audio.source import Source
from carl_kiosk.audio.speakers import Sound, Speakers, Voice
from carl_kiosk.audio.speakers.pair import Pair
from carl_kiosk.audio.speakers.together import Together
from carl_kiosk.audio.speakers.tracks import Tracks
from carl_kiosk.audio.speakers.twin import Twin
from carl_kiosk.config.settings import LIVEKIT, ROOM_PREFIX, Settings
from carl_kiosk.core.errors import Fault, Mistake
from carl_kiosk.core.wording import Phrase
from carl_kiosk.modes.registry import MODES


def is_file(named: str) -> bool:
    return not named.startswith(ROOM_PREFIX) and (Path(named).is_file() or is_recording(named))


def source(
    named: str | None, settings: Settings, *, paced: bool = True, stereo: bool = False
) -> Source:
    if named and is_file(named):
        return Recording(named, paced=paced, stereo=stereo)

    from carl_kiosk.audio.microphone import Microphone, require

    if named:
        require(named)
    return Microphone(named or settings.audio.device, stereo=stereo)


def recording(file: str, voices: Sequence[Voice], *, paced: bool = False) -> Speakers:
    """Every sound track, as fast as it can be read unless it is `paced`."""
    first, *others = tracks(file, paced=paced, stereo=bool(voices))
    heard = _on_one_source(first, voices)
    return Tracks(heard, [(each, None) for each in others]) if others else heard


def speakers(named: Sequence[str], settings: Settings, voices: Sequence[Voice]) -> Speakers:
    """The inputs `named`, or else those in the settings. With no `voices`, all are one channel."""
    audio = settings.audio
    if len(named) > 1:
        return _two_named(named, settings, voices)
    first = named[0] if named else audio.device or ""
    if first.startswith(ROOM_PREFIX):
        try:
            return room(first, settings)
        except Mistake as mistake:
            # A service has only its screen to say it on, and its phone page to mend it with.
            if named or not systemd.is_service():
                raise
            return _Nobody(str(mistake))
    if named and is_file(first):
        return recording(first, voices, paced=True)
    if voices and audio.second_device and not named:
        from carl_kiosk.audio.microphone import Microphone

        pair = told_apart(first, audio.second_device)
        return Pair(Twin([Microphone(name) for name in pair], cards), voices)
    return _on_one_source(source(first if named else None, settings, stereo=bool(voices)), voices)


def _on_one_source(heard: Source, voices: Sequence[Voice]) -> Speakers:
    return Pair(heard, voices) if voices else Together(heard)


def _two_named(named: Sequence[str], settings: Settings, voices: Sequence[Voice]) -> Speakers:
    if len(named) > 2:
        raise Mistake("--input can be given twice at most: once for each speaker.")
    if not voices:
        others = " or ".join(mode.name for mode in MODES if mode.voices)
        raise Mistake(f"The {settings.carl.mode} mode has one --input. Two need {others}.")
    if any(name.startswith(ROOM_PREFIX) for name in named):
        raise Mistake("A LiveKit room cannot be heard together with another --input.")
    files = sum(map(is_file, named))
    if files == 1:
        raise Mistake("Give --input two microphones or two recordings, not one of each.")
    if not files:
        return Pair(Twin([source(name, settings) for name in told_apart(*named)], cards), voices)
    both = [tracks(name, paced=True) for name in named]
    pair = Pair(Twin([first for first, *_ in both], cards), voices)
    later = [(each, voice.speaker) for voice in voices for each in both[voice.channel][1:]]
    return Tracks(pair, later) if later else pair


def room(device: str, settings: Settings) -> Speakers:
    """It is not joined until it is listened to. Raises Mistake."""
    if not (name := device.removeprefix(ROOM_PREFIX).strip()):
        raise Mistake(
            Phrase("Name the LiveKit room, as in {room_prefix}debate.", room_prefix=ROOM_PREFIX)
        )
    if settings.offline:
        raise Mistake(Phrase("A LiveKit room needs the network, which --offline forbids."))
    if missing := [key for key in LIVEKIT if key not in settings.secrets]:
        names = ", ".join(missing)
        raise Mistake(
            Phrase("A LiveKit room needs {names}, in .env or the environment.", names=names)
        )
    url, key, secret = (settings.secrets[each] for each in LIVEKIT)
    if not _is_server(url):
        raise Mistake(Phrase("LIVEKIT_URL must be like wss://example.livekit.cloud."))
    try:
        from carl_kiosk.audio.speakers.room import Access, Room
    except ImportError as error:
        raise Mistake(
            Phrase("A LiveKit room needs its SDK: install Carl's `livekit` extra.")
        ) from error
    return Room(name, Access(url, key, secret))


def _is_server(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in ("ws", "wss", "http", "https") and bool(parts.hostname)


@dataclass(frozen=True, slots=True)
class _Nobody:
    why: str

    def sounds(self, stop: Event) -> Iterator[Sound]:
        raise Fault(self.why)

    def trouble(self) -> str:
        return self.why

    def caveat(self) -> None:
        return None
