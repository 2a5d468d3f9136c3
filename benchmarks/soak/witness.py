"""Watching all that Carl reports and draws, for any banner that has no business there."""

import time
from collections import Counter

from benchmarks.soak.outside import tag
from carl_kiosk.core import commands
from carl_kiosk.core.scene import Scene

#: `[carl] stale_seconds`, and time to hear and spot.
LATEST_SECONDS = 35.0
#: The longest banner is read and gone well within this.
LONGEST_SECONDS = 40.0


class Witness:
    def __init__(self) -> None:
        self.scene = Scene()
        self.counts: Counter[str] = Counter()
        self.sentences: Counter[str] = Counter()
        self.stale: list[str] = []
        #: The utterances since the talk was last stopped or erased.
        self._current: range = range(0)
        #: The checks that were begun since then, and not cancelled.
        self._wanted: set[int] = set()
        #: A reply that needed no check has an id too, so the ids of real checks are noted.
        self._begun: set[int] = set()
        self._shown_at: dict[int, float] = {}

    def report(self, command: commands.Command, latency_s: float | None) -> None:
        match command:
            case commands.ReportHeard(utterance):
                self.counts["heard"] += 1
                self._current = range(self._current.start, utterance.number + 1)
            case commands.StartListening():
                self.counts["sittings"] += 1
            case commands.StopListening() | commands.Erase():
                self._current = range(self._current.stop, self._current.stop)
                self._wanted.clear()
            case commands.RunCheck(check):
                self.counts["checks"] += 1
                self._wanted.add(check.id)
                self._begun.add(check.id)
            case commands.CancelCheck(check):
                self._wanted.discard(check.id)
            case commands.ReportVerdict(_, verdict):
                self.counts[verdict.engine or "dropped"] += 1
            case commands.ReportBanner():
                self._judge(command, latency_s or 0)
            case commands.ReportFault(text):
                self.sentences[text] += 1

    def see(self, scene: Scene) -> None:
        self.scene, now = scene, time.monotonic()
        before, self._shown_at = self._shown_at, {}
        for banner in filter(None, (scene.banner, scene.unread)):
            since = self._shown_at[banner.check] = before.get(banner.check, now)
            if now - since > LONGEST_SECONDS:
                self._note("it outstayed its time", banner.text)
            is_given_up = banner.check in self._begun and banner.check not in self._wanted
            if is_given_up and banner.check in before:
                self._note("it was up after its check was given up", banner.text)

    def _judge(self, report: commands.ReportBanner, latency_s: float) -> None:
        if not (fact := report.fact):
            return
        self.counts["banners"] += 1
        text = report.banner.text
        if latency_s > LATEST_SECONDS:
            self._note(f"it came {latency_s:.0f} s after its words", text)
        if fact.utterance.number not in self._current:
            self._note("its words came before a stop or an erasure", text)
        if report.banner.grounded and tag(fact.question) not in text:
            self._note("it answers another question", text)

    def _note(self, why: str, text: str) -> None:
        if (line := f"{why}: {text}") not in self.stale:
            self.stale.append(line)
