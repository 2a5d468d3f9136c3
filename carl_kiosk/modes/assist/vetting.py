"""What is wrong with a small model's card. It writes one for anything, from whatever it finds."""

from collections.abc import Sequence

from carl_kiosk.core.facts import Fact
from carl_kiosk.english.keywords import stems
from carl_kiosk.english.support import added_figures, added_names, speaks_of_prompt
from carl_kiosk.knowledge.passage import Passage
from carl_kiosk.modes.assist.reply import Reply


def flaw(
    card: Reply,
    fact: Fact,
    passages: Sequence[Passage],
    brief: str,
    *,
    is_sourced: bool,
    is_answer: bool,
) -> str | None:
    """`brief` is what the owner told the model. A card `is_sourced` if it uses a passage."""
    turns = (f"{turn.speaker or ''}: {turn.text}" for turn in fact.context if not turn.type)
    said = " ".join([*turns, fact.question])
    given = " ".join([brief, said, *(f"{each.source.name}: {each.headed}" for each in passages)])
    if speaks_of_prompt(card.text, given):
        return "The card spoke of its prompt."
    if added_names(card.text, given) or added_figures(card.text, given):
        return "The card had a name or figure that no passage or speaker gave."
    if card.type is None and not (is_answer and is_sourced):
        return "The card had no label, and answered no question from a passage."
    # A passage can settle a choice in the asker's own words, but a question back settles nothing.
    may_settle = is_sourced and not card.text.endswith("?")
    if not may_settle and frozenset() < stems(card.text) <= stems(said):
        return "The card only repeated the talk."
    return None
