"""Putting a rating into a verdict, whoever the judge was."""

from collections.abc import Iterable, Sequence

from carl_kiosk.core.facts import Outcome, Verdict
from carl_kiosk.core.ratings import Label, Rating
from carl_kiosk.core.wording import Phrase, changed
from carl_kiosk.modes.debate.agents import Item, closest
from carl_kiosk.modes.debate.check_state import CheckState
from carl_kiosk.modes.debate.context import Caveat
from carl_kiosk.modes.debate.wording import one_line

_OUTCOMES = {
    Label.TRUE: Outcome.CORRECT,
    Label.MOSTLY_TRUE: Outcome.CORRECT,
    Label.MOSTLY_FALSE: Outcome.CORRECTION,
    Label.FALSE: Outcome.CORRECTION,
}
_MOST_EXHIBITS = 8
_MOST_SOURCES = 4
_UNWEIGHED = Phrase("Time ran out before the evidence was all weighed.")
_NOT_IN = Phrase("Time ran out before the evidence was in.")
DISAGREEMENT = Phrase("Sources disagree.")


def rated(
    label: Label,
    rationale: str,
    confidence: float,
    cited: Sequence[Item],
    state: CheckState,
    caveats: Iterable[Caveat],
    *,
    timed_out: bool = False,
) -> Verdict:
    """Its sources are those of the `cited` items. Its exhibits are those, and then the others."""
    keys = {item.key for item in cited}
    others = closest([item for item in state.items if item.key not in keys])
    exhibits = tuple(item.exhibit for item in (*cited, *others))[:_MOST_EXHIBITS]
    return Verdict(
        _OUTCOMES.get(label, Outcome.UNVERIFIABLE),
        changed(rationale, one_line),
        tuple(dict.fromkeys(item.source for item in cited))[:_MOST_SOURCES],
        passage=cited[0].exhibit.snippet if cited else None,
        confidence=round(confidence, 2),
        rating=Rating(label, exhibits, tuple(each.text for each in caveats), timed_out),
    )


def unsettled(state: CheckState, warnings: Sequence[str] = (), why: str = "") -> Verdict:
    why = why or Phrase("No source that Carl found settles it.")
    return rated(Label.UNVERIFIABLE, why, 0, (), state, map(Caveat, warnings))


def timed_out(state: CheckState) -> Verdict:
    found = closest(state.items)
    why = _UNWEIGHED if found else _NOT_IN
    return rated(
        Label.UNVERIFIABLE, why, 0, found, state, map(Caveat, state.warnings), timed_out=True
    )
