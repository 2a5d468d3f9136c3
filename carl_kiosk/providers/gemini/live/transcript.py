"""The words of one stretch, put together from the server's reports."""

from carl_kiosk.providers.gemini.live.messages import Report


class Transcript:
    def __init__(self) -> None:
        self._finals: list[str] = []
        self._interim = ""
        self._hears_voice = False
        #: Whether the server has finished an utterance and shown no sign of another.
        self.is_settled = False

    @property
    def text(self) -> str:
        return " ".join(filter(None, [*self._finals, self._interim]))

    @property
    def is_open(self) -> bool:
        """Whether the server is in the middle of an utterance."""
        return self._hears_voice or bool(self._interim)

    @property
    def has_settled_words(self) -> bool:
        return self.is_settled and bool(self.text)

    def add(self, report: Report) -> None:
        if report.hears_voice is not None:
            self._hears_voice = report.hears_voice
        self._interim = report.interim or self._interim
        if report.final or report.ends_utterance:
            # An utterance can end with only an interim.
            self._finals.append(report.final or self._interim)
            self._interim, self._hears_voice, self.is_settled = "", False, True
        elif self.is_open:
            self.is_settled = False
