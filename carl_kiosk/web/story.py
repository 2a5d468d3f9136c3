"""Banners and talk, as the API gives them."""

import secrets
import time
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime

from carl_kiosk.core.commands import ReportBanner
from carl_kiosk.core.facts import Verdict
from carl_kiosk.core.json_events import rating_as_json
from carl_kiosk.core.suggestions import Turn
from carl_kiosk.core.vetoes import Showing

Json = dict[str, object]


@dataclass(frozen=True, slots=True)
class Story:
    """A banner, and all that stands behind it."""

    report: ReportBanner
    verdict: Verdict | None
    is_wrong: bool = False
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    at: datetime = field(default_factory=lambda: datetime.now(UTC))
    #: On the monotonic clock.
    shown_at: float = field(default_factory=time.monotonic)

    @property
    def suggestions(self) -> str | None:
        return self.verdict.suggestions if self.verdict and self.report.banner.grounded else None

    @property
    def showing(self) -> Showing | None:
        """None if it states no fact, and so cannot be wrong."""
        fact, verdict = self.report.fact, self.verdict
        if not (fact and verdict) or self.report.banner.is_set_phrase:
            return None
        return Showing.of(fact, verdict)

    def as_json(self) -> Json:
        fact, banner, utterance = self.report.fact, self.report.banner, self.report.utterance
        verdict = self.verdict
        # A question is the words that were heard, hardly changed. A rating is nothing without it.
        asked = fact if self.report.quotation or banner.rated else None
        return {
            "id": self.id,
            "at": self.at.isoformat(timespec="seconds"),
            "fact": fact and fact.number,
            "utterance": utterance and utterance.number,
            "kind": banner.kind,
            "form": banner.form,
            "type": banner.type,
            "text": banner.text,
            "heard": self.report.quotation,
            "question": asked and asked.question,
            "answer": asked and asked.answer,
            "is_claim": fact and fact.is_claim,
            "outcome": verdict and verdict.outcome,
            "engine": verdict and verdict.engine,
            "confidence": verdict and verdict.confidence,
            "passage": verdict and verdict.passage,
            "sources": [asdict(source) for source in banner.sources],
            "reasons": verdict.reasons if verdict else (),
            "grounded": banner.grounded,
            "queries": banner.queries,
            "suggestions": f"/page/banners/{self.id}/suggestions" if self.suggestions else None,
            "wrong": self.is_wrong,
            "may_be_wrong": self.showing is not None,
            **rating_as_json(banner.rated),
        }


@dataclass(frozen=True, slots=True)
class Remark:
    """A turn of assist mode's talk, held for the timeline while the sitting lasts."""

    turn: Turn
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    shown_at: float = field(default_factory=time.monotonic)

    def as_json(self) -> Json:
        turn = self.turn
        return {"id": self.id, "said": turn.text, "speaker": turn.speaker, "own": turn.is_own}
