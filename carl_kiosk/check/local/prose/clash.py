"""The ways in which a claim and a source that seem to differ may both be right."""

from carl_kiosk.check.local.prose.finding import Inquiry
from carl_kiosk.check.local.prose.likeness import compared
from carl_kiosk.check.local.prose.writer import Reply
from carl_kiosk.check.retrieval import Hit
from carl_kiosk.english.figures import Closeness, has_figure
from carl_kiosk.english.keywords import names_and_figures, overlap, stems
from carl_kiosk.english.words import WORD
from carl_kiosk.knowledge.starter.synsets import SOURCE as DICTIONARY

#: An answer this long is no figure, though it may hold one: "719 Walnut Street in Rogers".
_ADDRESS_WORDS = 4


def is_at_odds(claim: str, reply: Reply, value: str, hit: Hit, inquiry: Inquiry) -> bool:
    """Whether what was said and what was found are two values for one thing."""
    said = reply.said
    is_figure = has_figure(said) or (has_figure(value) and len(stems(value)) < _ADDRESS_WORDS)
    if is_figure and compared(reply.question, said, value) is not Closeness.WRONG:
        return False
    ours, theirs = (inquiry.retriever.openings(each) for each in (said, value))
    if set(ours) & set(theirs):
        inquiry.explain(f"“{said}” is another name for “{value}”.")
        return False
    if _may_be_a_namesakes(said, hit, inquiry) or _has_a_longer_name(hit, claim, value, inquiry):
        inquiry.explain("It may be true of somebody or something else of that name.")
        return False
    return True


def _may_be_a_namesakes(said: str, hit: Hit, inquiry: Inquiry) -> bool:
    """The dictionary has one person of a name, and cannot tell whether there are more."""
    if hit.passage.source == DICTIONARY and " was born in " in hit.passage.text:
        return hit.subject == hit.name and not inquiry.is_asked
    others = (x for x in inquiry.retriever.openings(hit.name) if x.title != hit.passage.title)
    return bool(hit.name) and any(overlap(said, each.text) == 1 for each in others)


def _has_a_longer_name(hit: Hit, claim: str, value: str, inquiry: Inquiry) -> bool:
    """Dundee is not "Dundee, Iowa". Nor is Napoleon "Marty Napoleon", having his own article."""
    words, named = WORD.findall(hit.subject), names_and_figures(claim)
    name = " ".join(word for word in words if stems(word) & named)
    rest = stems(hit.subject) - stems(f"{claim} {value}")
    if hit.passage.is_own or not (name and rest) or any(map(str.islower, words)):
        return False
    if stems(words[-1]) & rest:
        return not hit.name
    own = [each for each in inquiry.retriever.openings(name) if each.title == name]
    return bool(own) and not any(rest & stems(each.text) for each in own)
