"""From the model's notes to spots: what is new, what it amends, and who said it."""

import re
from collections.abc import Iterable
from dataclasses import replace

from carl_kiosk.core.facts import Fact, Spot, Talk
from carl_kiosk.core.talk import Utterance, gist
from carl_kiosk.english.numbers import to_digits
from carl_kiosk.spot.llm.notes import Note

MAX_SPOTS = 8

#: Scripts that put no spaces between words are compared by the character.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]|[^\W_\u0e00-\u0e7f\u3040-\u9fff]+")
_EMPTY_WORDS = re.compile(
    r"an?|the|is|are|was|were|do|does|did|ha(?:s|ve|d)|of|in|on|to|it|s|what|which|how|many|much"
)
#: A sentence that is no question.
_TOLD = re.compile(r"(?:^|(?<=[.!?。？！؟]))[^.!?。？！؟]+(?:[.!。！]|$)")
#: The share of their words that two wordings have in common if one corrects the other.
_RELATED = 0.5


def spots(notes: Iterable[Note], talk: Talk) -> list[Spot]:
    """What the notes add to the known facts, in the order spoken."""
    found = [spot for note in notes if (spot := _spot(note, talk))]
    distinct = {(gist(spot.question), gist(spot.answer or "")): spot for spot in found}
    return sorted(distinct.values(), key=lambda spot: spot.utterance.number)[:MAX_SPOTS]


def debaters_spots(notes: Iterable[Note], talk: Talk) -> list[Spot]:
    """As `spots`, but all are kept, and what two speakers both say is a spot for each."""
    found: list[Spot] = []
    for note in notes:
        if note.answer is None:
            continue
        said = note.answer
        credited = {spot.utterance.voice for spot in found if spot.answer == said}
        unspent = [each for each in talk.new if each.voice not in credited]
        if utterance := _first_to_say(said, note.question, replace(talk, new=tuple(unspent))):
            # Only a speaker's own claims are there to be repeated or corrected.
            known = known_fact(note, talk)
            is_theirs = known is not None and known.utterance.voice == utterance.voice
            own = note if is_theirs else replace(note, number=0)
            if spot := _spot(own, replace(talk, new=(utterance,))):
                found.append(spot)
    return sorted(found, key=lambda spot: spot.utterance.number)


def known_fact(note: Note, talk: Talk) -> Fact | None:
    """The one that the script listed under the note's number."""
    return talk.facts[note.number - 1] if 0 < note.number <= len(talk.facts) else None


def _spot(note: Note, talk: Talk) -> Spot | None:
    known = known_fact(note, talk)
    if note.question is not None:
        spot = _asked(note.question, note.answer, known, talk)
    elif note.answer is not None:
        spot = _stated(note.answer, known, talk)
    else:
        return None
    return None if known and _is_unchanged(spot, known) else spot


def _asked(question: str, answer: str | None, known: Fact | None, talk: Talk) -> Spot:
    if answer is not None and _is_models_own(question, answer, talk):
        answer = None
    utterance = _source(question, answer, talk)
    if known is None:
        return Spot(question, answer, utterance)
    ours, theirs = words_of(question), words_of(_subject(known))
    if gist(question) == gist(known.question) or ours <= theirs or theirs <= ours:
        return Spot(question, answer or known.answer, utterance, known.number)
    # The old answer was given to another question, so it is not carried over.
    is_corrected = known.finding is None and _are_related(ours, theirs)
    return Spot(question, answer, utterance, known.number if is_corrected else None)


def _stated(answer: str, known: Fact | None, talk: Talk) -> Spot:
    if known and not known.is_claim:
        return Spot(known.question, answer, _source(known.question, answer, talk), known.number)
    is_corrected = known and _are_related(words_of(answer), words_of(_subject(known)))
    amends = known.number if known and is_corrected else None
    return Spot.claim(answer, _source("", answer, talk), amends)


def _is_unchanged(spot: Spot, known: Fact) -> bool:
    if gist(spot.answer or "") != gist(known.answer or ""):
        return False
    return known.is_claim or words_of(spot.question) == words_of(known.question)


def _is_models_own(question: str, answer: str, talk: Talk) -> bool:
    """Whether the talk ends on the question, and nobody has said what the answer adds to it.

    Such an answer would be found correct, and the table would never see it.
    """
    last = talk.new[-1]
    asks = last.text.rstrip().endswith(("?", "？", "؟"))
    asked = words_of(question)
    asks_in_passing = len(asked & words_of(last.text)) >= _RELATED * len(asked)
    if not (asks or asks_in_passing) or _source(question, None, talk) is not last:
        return False
    said = words_of(" ".join(each.text for each in (*talk.earlier, *talk.new)))
    added = words_of(answer) - asked
    return bool(added - {"yes", "no"}) and added.isdisjoint(said)


def _source(question: str, answer: str | None, talk: Talk) -> Utterance:
    """The new utterance that holds most of what the answer adds, or else of the question."""
    asked = words_of(question)
    added = words_of(answer or "") - asked

    def likeness(utterance: Utterance) -> tuple[int, int]:
        said = words_of(utterance.text)
        return len(added & said), len(asked & said)

    best = max(reversed(talk.new), key=likeness)
    if answer is not None and question and not likeness(best)[0] and likeness(best)[1]:
        # A reply such as "Yes" has no word in common with its note. It follows the question.
        return talk.new[min(talk.new.index(best) + 1, len(talk.new) - 1)]
    return best


def _first_to_say(answer: str, question: str | None, talk: Talk) -> Utterance | None:
    """None if nobody has just said it, as when a model lists the known claims again."""
    if not talk.new:
        return None
    if question is not None:
        return _source(question, answer, talk)
    claimed = words_of(answer)
    figures = {word for word in claimed if word.isdigit()}

    def likeness(utterance: Utterance) -> tuple[bool, int, int]:
        # A reply takes most of its words from the question, whose asker claims nothing.
        told = words_of(" ".join(_TOLD.findall(utterance.text)))
        return bool(told), len(figures & told), len(claimed & told)

    best = max(talk.new, key=likeness)
    is_noted = any(gist(fact.answer or "") == gist(answer) for fact in talk.facts)
    is_said = figures <= words_of(best.text) and likeness(best)[2] >= _RELATED * len(claimed)
    return None if is_noted and not is_said else best


def _subject(fact: Fact) -> str:
    return fact.answer if fact.answer and fact.is_claim else fact.question


def _are_related(ours: set[str], theirs: set[str]) -> bool:
    return len(ours & theirs) >= _RELATED * max(len(ours), len(theirs))


def words_of(text: str) -> set[str]:
    words = _WORD.findall(to_digits(text).casefold())
    return {word for word in words if not _EMPTY_WORDS.fullmatch(word)}
