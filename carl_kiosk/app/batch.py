"""Wiring for `carl check` and `ask`."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from carl_kiosk.app import devices, inputs, modes
from carl_kiosk.app.engines import Engines
from carl_kiosk.app.loop.batch_loop import Batch
from carl_kiosk.app.loop.inbox import Inbox
from carl_kiosk.app.loop.workers import Workers
from carl_kiosk.audio.media import is_recording
from carl_kiosk.config import textfile
from carl_kiosk.config.catalogues import catalogues
from carl_kiosk.config.settings import Settings
from carl_kiosk.config.vetoes import read_vetoes
from carl_kiosk.core.commands import Output
from carl_kiosk.core.facts import Verdict
from carl_kiosk.core.flow import Flow
from carl_kiosk.core.talk import Audience, Utterance
from carl_kiosk.hear import transcript
from carl_kiosk.hear.language import labelled
from carl_kiosk.providers.gemini import billing

log = logging.getLogger(__name__)


def check(settings: Settings, file: str, output: Output, tell: Callable[[str], None]) -> bool:
    """Go through a recording or a transcript. False if a fault kept some of it unchecked."""
    if file != "-" and is_recording(file):
        recording = inputs.recording(file, modes.voices(settings))
        with opened(settings, output, tell) as (batch, engines):
            batch.play(recording, devices.cutter(settings), engines.hearer())
    else:
        with opened(settings, output, tell) as (batch, _):
            batch.read(_labelled(_turns(file), settings))
    return not batch.failed


def ask(
    settings: Settings, text: str, output: Output, tell: Callable[[str], None]
) -> Verdict | None:
    with opened(settings, output, tell) as (batch, _):
        batch.read(_labelled([transcript.Turn(Utterance(text, audience=Audience.TYPED))], settings))
    return batch.last_verdict


def _turns(file: str) -> Iterator[transcript.Turn]:
    if file != "-":
        return transcript.saved_turns(Path(file))
    # A pipe may be fed as people talk, and then each line is owed its result before the next.
    return transcript.turns(textfile.read_stdin(), textfile.STDIN, textfile.lines_waiting())


def _labelled(turns: Iterable[transcript.Turn], settings: Settings) -> Iterator[transcript.Turn]:
    for turn in turns:
        yield replace(turn, utterance=labelled(turn.utterance, settings.carl.languages))


@contextmanager
def opened(
    settings: Settings,
    output: Output,
    tell: Callable[[str], None],
    patience_seconds: float | None = None,
) -> Iterator[tuple[Batch, Engines]]:
    inbox = Inbox()
    fault = billing.refresh(settings)
    settings = billing.as_now_known(settings)
    if held_back := billing.held_back(settings):
        tell(f"{fault} {held_back}" if fault else held_back)
    with (
        closing(billing.BillingWatch(settings, inbox.spawn)),
        closing(Engines(settings, tell, inbox.post, patience_seconds)) as engines,
        closing(
            Workers(engines.gate(), engines.spotter(live=False), engines.checker(live=False), inbox)
        ) as workers,
    ):
        vetoes = read_vetoes(settings.state_dir)
        flow = Flow(
            modes.policy(settings, live=False),
            listen=True,
            vetoes=vetoes,
            catalogues=catalogues(settings.carl.languages),
        )
        batch = Batch(flow, workers, inbox, output)
        yield batch, engines
    if batch.dollars:
        log.info("The estimated cost was $%.3f.", batch.dollars)
