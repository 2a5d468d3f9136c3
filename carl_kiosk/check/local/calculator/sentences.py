"""The whole grammar: what makes a `<question>`, a `<claim>` and a short `<answer>`.

The topics add their own questions and claims, and the `<subject>`s that "what is" can ask about.
"""

from datetime import date
from functools import lru_cache

from carl_kiosk.check.local.calculator import (
    dates,
    days,
    figures,
    kitchen,
    measures,
    properties,
    roman,
    sums,
    times,
)
from carl_kiosk.check.local.calculator.findings import Claim
from carl_kiosk.english.grammar import Rules, always, merged, same
from carl_kiosk.english.units import Custom, unit_rules

_IF = "if_we|if_you|if_i|if?"
_EACH = "each|per_person|a_head|apiece?"


_FRAMES: Rules = {
    "is": {
        "so|and? that|which|it? is|are|equals|=|makes|make|comes_to|gives|will_be|would_be": (
            always(None)
        ),
        "is|are equal_to|the_same_as|equivalent_to": always(None),
        "that|which? works out at|to|as": always(None),
    },
    # Where a figure comes from changes nothing about it.
    "setting": {
        "it|this|the_recipe|the_packet|the_sign|the_label says|calls_for|wants|needs": always(None),
        "i|you|he|she|it|we|they weigh|weighs|weighed|got|scored|ran|walked|need": always(None),
        "it|that|he|she is|was": always(None),
        "im|i_am": always(None),
    },
    "question": {
        "if? <setting> <question>": lambda _, finding: finding,
        "what|how_much is|are|was|will_be|would_be <subject>": same,
        "what|how_much does|do|will|would <subject> be|make|equal|come_to": same,
        "what|how_much <subject> is|are": same,
        "how many is|are <subject>": same,
        "what do you get if|when you <subject>": same,
        "convert|calculate|work_out? <subject>": same,
        "<subject> is|are|equals|makes? what|how_much|how_many": same,
        f"{_IF} <subject> so? what|how_much is that|it? {_EACH}": same,
        f"{_IF} <subject> so? what|how_much does|will|would that|it be|make|come_to {_EACH}": same,
        f"{_IF} <subject> so? what|how_much do_i get|need|pay": same,
        f"{_IF} <subject> what|how_much do_we|do_you? each? pay|owe|get? {_EACH}": same,
        "what|how_much do we|you? each? get|pay|owe each? if we|you? <subject>": same,
        "how_much each is|for|if_we|if? <subject>": same,
    },
    "reply": {f"<figure> {_EACH}": same, "<figure> old|ago": same},
    "answer": {
        "it|that|there|they is|are|was|will_be|would_be|makes|comes_to <reply>": same,
        "must_be? <reply>": same,
        "yes|yeah|yep|it_is|it_was": always(True),
        "no|nope": always(False),
    },
    "claim": {"<subject> <is> <reply>": lambda finding, _, said: Claim(finding, said)},
}


@lru_cache(maxsize=2 * len(Custom))
def grammar(custom: Custom, today: date | None) -> Rules:
    clock: Rules = {"today": {"": always(today)} if today else {}}
    topics = (measures, sums, kitchen, dates, roman, times, properties)
    words = (unit_rules(custom), figures.RULES, days.RULES, clock)
    return merged(*words, *(topic.RULES for topic in topics), _FRAMES)
