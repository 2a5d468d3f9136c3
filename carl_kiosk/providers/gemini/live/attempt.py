"""One attempt at one stretch, with Gemini. Its news is the stretch's text so far."""

import time
from collections.abc import Generator

from carl_kiosk.audio.speech import Samples
from carl_kiosk.providers.gemini.live import messages
from carl_kiosk.providers.gemini.live.connection import Connection
from carl_kiosk.providers.gemini.live.timing import Timing
from carl_kiosk.providers.gemini.live.transcript import Transcript
from carl_kiosk.providers.streaming.attempt import LiveAttempt


class Attempt(LiveAttempt[str]):
    _timing: Timing

    def __init__(self, connection: Connection, timing: Timing) -> None:
        super().__init__(timing)
        self.connection = connection
        self.transcript = Transcript()

    @property
    def is_open(self) -> bool:
        return self.transcript.is_open

    @property
    def has_words(self) -> bool:
        return bool(self.transcript.text)

    @property
    def is_quiet_excused(self) -> bool:
        # Quiet after a finished utterance is likelier to be laughter, and is judged at the end.
        return self.transcript.has_settled_words

    def catch_up(self) -> None:
        """Take in what the server said while nobody was reading, to its end. Raises Closed."""
        while report := self.connection.receive(0):
            self.transcript.add(report)
        deadline = time.monotonic() + self._timing.final_seconds
        while self.transcript.is_open and (report := self.connection.receive(deadline)):
            self.transcript.add(report)

    def _send(self, piece: Samples) -> None:
        self.connection.send(messages.audio(piece))

    def _flush(self) -> None:
        for message in messages.flush():
            self.connection.send(message)

    def _patience(self, flushed_at: float) -> float:
        if self.is_answered and self.transcript.is_settled:
            # The server may have split the stretch, and be about to start on its last part.
            return self._voice_sent_at + self._timing.lag_seconds
        return super()._patience(flushed_at)

    def _read(self, deadline: float) -> Generator[str, None, bool]:
        report = self.connection.receive(deadline)
        if report and report.is_about_sound:
            self._notice()
            before = self.transcript.text
            self.transcript.add(report)
            if self.transcript.text != before:
                yield self.transcript.text
        return report is not None
