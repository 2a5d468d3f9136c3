"""Holding a small model's rating to the items that it cites. It cites them for anything."""

from carl_kiosk.check.llm.bearing import bearing_out
from carl_kiosk.check.llm.echo import repeats
from carl_kiosk.check.llm.markers import split
from carl_kiosk.check.llm.referee import Referee
from carl_kiosk.core.facts import Fact
from carl_kiosk.core.ratings import Alignment
from carl_kiosk.english.support import added_names, denies_alike
from carl_kiosk.knowledge.passage import Passage
from carl_kiosk.modes.debate.reply import SIDES, Reply


def is_sound(reply: Reply, fact: Fact, referee: Referee | None) -> bool:
    """Whether they bear out its sentence, and its sentence can go with its label."""
    sentence, claim = reply.rationale, fact.answer or ""
    cited = [Passage(each.exhibit.snippet, each.source.name, each.source) for each in reply.cited]
    if len(split(sentence)) > 1 or not bearing_out(sentence, fact, cited):
        return False
    side = SIDES.get(reply.label) if reply.label else None
    if referee:
        fits = referee.confirms if side is Alignment.SUPPORTS else referee.refutes
        if not (side and fits(sentence, fact.wording) and referee.follows(sentence, cited)):
            return False
    if side is Alignment.SUPPORTS:
        evidence = " ".join(f"{each.title}: {each.text}" for each in cited)
        return not added_names(claim, evidence) and denies_alike(claim, sentence)
    return not (repeats(claim, sentence) and denies_alike(claim, sentence))
