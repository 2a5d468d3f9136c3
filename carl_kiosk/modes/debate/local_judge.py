"""The judge that runs on the device: it asks every agent, and rates by rule."""

from collections.abc import Sequence

from carl_kiosk.core.errors import Fault
from carl_kiosk.core.facts import Verdict
from carl_kiosk.core.ratings import Alignment, Label
from carl_kiosk.core.wording import joined
from carl_kiosk.english.keywords import overlap
from carl_kiosk.english.quantities import FALLING
from carl_kiosk.modes.debate import amounts, verdicts
from carl_kiosk.modes.debate.agent_pool import AgentPool
from carl_kiosk.modes.debate.agents import Item, Order, Tool
from carl_kiosk.modes.debate.check_state import CheckState
from carl_kiosk.modes.debate.context import Caveat
from carl_kiosk.modes.debate.wording import LONGEST_RATIONALE, nearest_sentence, one_line

#: An item with this score cannot settle a claim, and is enough to dispute one.
DISSENT = 0.5
#: By this much in score, one side outweighs the other.
_CLEAR_LEAD = 0.2
#: As ratios. Between these, it is the figure that is wrong, and only narrowly.
_EXACT_WITHIN, _NEAR_WITHIN = 1.01, 1.25
#: Up to this, things are counted, and a count is never nearly right.
_COUNTABLE = 100
#: The share of a claim's words that a source's sentence must have, to be read out for it.
_QUOTABLE = 0.8


class LocalJudge:
    def __init__(self, pool: AgentPool, needed: float) -> None:
        """An item settles a claim only with the `needed` score."""
        self._pool = pool
        self._needed = needed

    def rate(self, state: CheckState) -> Verdict:
        orders = [Order(tool, state.claim) for tool in self._pool.tools]
        reports = self._pool.ask(orders, state, weighs=True)
        # All that is left is for the processor.
        state.stop_clock()
        sided = [item for item in state.items if item.takes_a_side]
        sided.sort(key=lambda item: -item.exhibit.score)
        if sided and sided[0].exhibit.score >= self._needed:
            return self._weighed([each for each in sided if each.exhibit.score >= DISSENT], state)
        of = dict(zip(self._pool.tools, reports, strict=True))
        context = of.pop(Tool.CONTEXT)
        if state.is_incomplete:
            return verdicts.timed_out(state)
        if all(report.trouble for report in of.values()):
            raise Fault(of[Tool.CORPUS].trouble)
        return verdicts.unsettled(state, context.warnings)

    def _weighed(self, items: Sequence[Item], state: CheckState) -> Verdict:
        """`items` take a side, the strongest first."""
        best, claim = items[0], state.claim
        side, confidence = best.exhibit.alignment, best.exhibit.score
        rival = next((each for each in items if each.exhibit.alignment is not side), None)
        # Of sources that agree, the one that fits the claim best decides.
        allies = [each for each in items if each.exhibit.alignment is side]
        sure = [each for each in allies if each.exhibit.score >= self._needed]
        best = min(sure, key=lambda each: len(self._pool.caveats(state, [each])))
        caveats = self._pool.caveats(state, [best])
        if rival:
            is_clear = confidence - rival.exhibit.score >= _CLEAR_LEAD
            label = _mostly(side) if is_clear else Label.MIXED
            rationale = joined(
                verdicts.DISAGREEMENT, _credited(best, claim), _credited(rival, claim)
            )
            confidence -= rival.exhibit.score * (1 - confidence)
        else:
            label, rationale = _label(claim, best, caveats), _rationale(claim, best, caveats)
        cited = list(dict.fromkeys(filter(None, (best, rival, *items))))
        return verdicts.rated(label, rationale, confidence, cited, state, caveats)


def _mostly(side: Alignment) -> Label:
    return Label.MOSTLY_TRUE if side is Alignment.SUPPORTS else Label.MOSTLY_FALSE


def _label(claim: str, item: Item, caveats: Sequence[Caveat]) -> Label:
    shown = _shown(item, claim)
    if item.exhibit.alignment is Alignment.SUPPORTS:
        is_right = not item.is_near and amounts.are_right(claim, shown)
        return Label.TRUE if is_right and not caveats else Label.MOSTLY_TRUE
    if any(caveat.is_mismatch for caveat in caveats):
        return Label.MIXED
    gaps = amounts.gaps(claim, shown)
    misses = [ratio for said, ratio in gaps if said.unit or said.value > _COUNTABLE]
    is_same_way = bool(FALLING.search(claim)) == bool(FALLING.search(shown))
    is_near = is_same_way and _EXACT_WITHIN < max(misses, default=1) <= _NEAR_WITHIN
    return Label.MOSTLY_FALSE if caveats or is_near else Label.FALSE


def _shown(item: Item, claim: str) -> str:
    """A finding in support only repeats the claim, so the source's own sentence says more."""
    own = nearest_sentence(claim, item.exhibit.snippet)
    is_quotable = len(own) <= LONGEST_RATIONALE and overlap(claim, own) >= _QUOTABLE
    supports = item.exhibit.alignment is Alignment.SUPPORTS
    return own if not item.finding or (supports and is_quotable) else item.finding


def _rationale(claim: str, item: Item, caveats: Sequence[Caveat]) -> str:
    shown = _shown(item, claim)
    both = joined(shown, caveats[0].text) if caveats else shown
    return both if len(both) <= LONGEST_RATIONALE else shown


def _credited(item: Item, claim: str) -> str:
    publisher = item.exhibit.publisher.partition(": ")[0]
    return one_line(
        f"{publisher}: {item.finding or _shown(item, claim)}", LONGEST_RATIONALE // 2 - 10
    )
