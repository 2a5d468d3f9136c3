"""`carl measure`: listening to the table, and saving the floor that suits it."""

import threading
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from carl_kiosk.app import devices, inputs
from carl_kiosk.audio.floor import FLOOR, SURVEY_SECONDS, Survey
from carl_kiosk.audio.speech import SAMPLE_RATE
from carl_kiosk.cli.terminal import say, tell
from carl_kiosk.config.saved import Saved, amend_saved, forget_saved, saved_path
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.errors import Fault


def run(args: Namespace, settings: Settings) -> int:
    if args.clear:
        with _saving(settings):
            forget_saved(settings.state_dir, FLOOR)
        say("The measured floor is forgotten.")
    else:
        _measure(settings, args.input)
    return 0


def _measure(settings: Settings, heard: str | None) -> None:
    """From the named microphone or file, or else the one in the settings."""
    source = inputs.source(heard, settings, paced=False)
    survey, stop, samples = Survey(devices.detector(settings)), threading.Event(), 0
    tell(
        f"Listening for {SURVEY_SECONDS} seconds. With the television off,"
        " say a sentence from each seat in turn, in your usual voice."
    )
    for chunk in source.chunks(stop):
        survey.feed(chunk)
        samples += len(chunk)
        if samples >= SURVEY_SECONDS * SAMPLE_RATE:
            stop.set()
    found = survey.finish()
    with _saving(settings):
        amend_saved(settings.state_dir, Saved({FLOOR: str(found.floor_db)}))
    say(str(found), "This is saved. `carl measure --clear` undoes it.")


@contextmanager
def _saving(settings: Settings) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Fault(f"Cannot save {saved_path(settings.state_dir)}: {error.strerror}.") from error
