"""The microphones, which the running service may be holding."""

import math
import os
import threading
from collections.abc import Iterator

from carl_kiosk.appliance.doctor.finding import Finding, Health
from carl_kiosk.appliance.doctor.machine import Machine, forbidden
from carl_kiosk.audio.devices import told_apart
from carl_kiosk.config.settings import ROOM_PREFIX, Settings
from carl_kiosk.core.errors import Fault
from carl_kiosk.modes.registry import mode_of

_LISTEN_SECONDS = 2
#: In dB below full scale. No live microphone is as quiet as the first, even in an empty room.
_MUTED_DB, _FAINT_DB, _DISTORTED_DB = -90, -60, -6
_MIXER = "`alsamixer` (F6 chooses the card, F4 shows capture)"
_FIRST, _SECOND = "microphone", "second mic"


def examine_input(trouble: str | None) -> Finding:
    """A running Carl knows best: it may be hearing a file, a room or a sound server's input."""
    if trouble:
        mend = "Check its plug and its switch, or choose another under Settings, Microphone."
        return Finding(_FIRST, Health.FAILED, trouble, mend)
    return Finding(_FIRST, Health.OK, "Carl has found its input.")


def examine_microphones(
    settings: Settings, machine: Machine, *, thorough: bool
) -> Iterator[Finding]:
    first, second = settings.audio.device or "", settings.audio.second_device
    if first.startswith(ROOM_PREFIX):
        yield Finding(_FIRST, Health.OK, "None is needed: Carl listens to a LiveKit room.")
    elif second and mode_of(settings).voices:
        first, second = told_apart(first, second)
        yield _examine(_FIRST, first, machine, thorough=thorough)
        yield _examine(_SECOND, second, machine, thorough=thorough)
    else:
        yield _examine(_FIRST, first, machine, thorough=thorough)
        if second:
            yield Finding(_SECOND, Health.OK, f"It is not used in the {settings.carl.mode} mode.")


def _examine(part: str, name: str, machine: Machine, *, thorough: bool) -> Finding:
    needed, setting = (1, "device") if part == _FIRST else (2, "second_device")
    inputs = machine.read("proc/asound/card[0-9]*/pcm*c/sub0/status")
    if not thorough:
        if len(inputs) >= needed:
            return Finding(part, Health.OK, "One is plugged in.")
        return Finding(part, Health.FAILED, "None is plugged in.", "Plug in a USB one.")
    try:
        return _judge_level(part, _loudest_db(name or None))
    except Fault as fault:
        if machine.runs_service and sum(status != "closed" for status in inputs) >= needed:
            mend = "To measure its level, pause Carl with the button and run this again."
            return Finding(part, Health.OK, "The service is listening through it.", mend)
        if inputs and not any(
            os.access(each, os.W_OK) for each in machine.root.glob("dev/snd/pcm*")
        ):
            return forbidden(part, "audio")
        mend = f"`arecord -l` lists the microphones, and [audio] {setting} chooses among them."
        return Finding(part, Health.FAILED, str(fault), mend)


def _loudest_db(name: str | None) -> float:
    from carl_kiosk.audio.loudness import rms
    from carl_kiosk.audio.microphone import Microphone
    from carl_kiosk.audio.speech import SAMPLE_RATE

    enough, loudest, samples = threading.Event(), 1e-9, 0
    for chunk in Microphone(name).chunks(enough):
        loudest, samples = max(loudest, rms(chunk)), samples + len(chunk)
        if samples >= _LISTEN_SECONDS * SAMPLE_RATE:
            enough.set()
    return 20 * math.log10(loudest)


def _judge_level(part: str, decibels: float) -> Finding:
    if decibels < _MUTED_DB:
        mend = f"Unmute it, with its own switch or in {_MIXER}."
        return Finding(part, Health.FAILED, "It sends only silence.", mend)
    text = f"Its loudest in {_LISTEN_SECONDS} s was {decibels:.0f} dB"
    if decibels < _FAINT_DB:
        mend = f"Talk while this runs. If it stays faint, raise the gain in {_MIXER}."
        return Finding(part, Health.NOTE, f"{text}, which is faint.", mend)
    if decibels > _DISTORTED_DB:
        mend = f"Lower the gain in {_MIXER}."
        return Finding(part, Health.NOTE, f"{text}, which distorts.", mend)
    return Finding(part, Health.OK, f"{text}.")
