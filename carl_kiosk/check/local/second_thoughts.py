"""Whether a speaker has already put themselves right, in words that the rewrite left out."""

from carl_kiosk.core.facts import Fact
from carl_kiosk.english.faithful import DENIAL
from carl_kiosk.english.keywords import names_and_figures, stems
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.english.words import WORD


def is_put_right(fact: Fact, correction: str) -> bool:
    """Whether the true name or figure follows the false one: "It sank in 1921. Twelve!"."""
    false = stems(fact.wording) - stems(correction)
    true = names_and_figures(correction) - stems(fact.wording)
    said = to_digits(fact.utterance.text)
    ends = [word.end() for word in WORD.finditer(said) if stems(word[0]) & false]
    rest = said[ends[-1] :] if ends else ""
    # "Sydney, not Canberra" stands by its mistake.
    offered = stems(rest) - stems(" ".join(DENIAL.findall(rest)))
    short_years = {each[2:] for each in true if each.isdigit() and len(each) == 4}
    return not offered.isdisjoint(true | short_years)
