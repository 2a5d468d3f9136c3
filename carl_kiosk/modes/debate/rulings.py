"""From a check's verdict to the rating that a debate shows."""

from dataclasses import replace

from carl_kiosk.core.claims import Claim
from carl_kiosk.core.facts import Fact, Outcome, Verdict
from carl_kiosk.core.judgement import Topic
from carl_kiosk.core.policy import Ruling
from carl_kiosk.core.ratings import Label, Rating
from carl_kiosk.core.scene import Banner, BannerKind, Rated
from carl_kiosk.core.talk import Audience
from carl_kiosk.core.wording import Phrase

_LABELS = {Outcome.CORRECT: Label.TRUE, Outcome.CORRECTION: Label.FALSE}
_BLAMING = (Label.MOSTLY_FALSE, Label.FALSE)
_MISHEARD = Phrase("Carl may have misheard a name or a number in this claim.")
_UNSETTLED = Phrase("Carl found nothing that settles this claim.")
_FAILED = Phrase("Carl could not check this claim.")
#: The delicate subjects that are argued in public. The others are somebody's own affair.
_DEBATED = (None, Topic.POLITICS, Topic.FAITH)
#: The gate's odds of a public fact. To it, "we hired 200 nurses" sounds much like family news.
_PUBLIC, _PUBLIC_IF_DELICATE, _BARELY_PUBLIC = 0.9, 0.5, 0.05


def private(fact: Fact) -> Ruling | None:
    """What is plainly somebody's own affair goes to no judge or agent, who may be a service."""
    judged = fact.utterance.judgement
    least = _BARELY_PUBLIC if judged.topic in _DEBATED else _PUBLIC_IF_DELICATE
    if judged.public is None or judged.public >= least:
        return None
    return Ruling(Verdict(Outcome.SKIP, engine=None), reason="it is private")


def rate(fact: Fact, claim: Claim, verdict: Verdict) -> Ruling:
    """A claim gets a banner whatever was found, unless it may be private and nothing was."""
    if verdict.outcome in (Outcome.DROPPED, Outcome.SKIP) and verdict.rating is None:
        return Ruling(verdict)
    rating = verdict.rating or Rating(_LABELS.get(verdict.outcome, Label.UNVERIFIABLE))
    if rating.label is Label.UNVERIFIABLE and _may_be_private(fact, claim):
        return Ruling(replace(verdict, rating=None), reason="it may be private")
    if fact.doubtful and rating.label in _BLAMING:
        rating = replace(rating, label=Label.UNVERIFIABLE)
        reasons = (*verdict.reasons, _MISHEARD)
        verdict = Verdict(Outcome.UNVERIFIABLE, _MISHEARD, engine=verdict.engine, reasons=reasons)
    text = verdict.text or (claim.wording if rating.label is Label.TRUE else _UNSETTLED)
    rated = Rated(fact.utterance.speaker, claim.wording, rating, verdict.confidence)
    # An error's own sentence is shown as a fault.
    shown = _FAILED if verdict.outcome is Outcome.ERROR else text
    banner = Banner(0, BannerKind.RATING, shown, verdict.sources, verdict.grounded, rated=rated)
    return Ruling(replace(verdict, text=text, rating=rating), banner)


def _may_be_private(fact: Fact, claim: Claim) -> bool:
    judged = fact.utterance.judgement
    is_doubted = judged.public is not None and judged.public < _PUBLIC and not claim.is_about_policy
    return fact.audience is Audience.TABLE and (is_doubted or judged.topic not in _DEBATED)
