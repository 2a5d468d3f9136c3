"""Holding a model's notes to the talk. A small one answers and corrects for itself."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from carl_kiosk.core.facts import Spot, Talk
from carl_kiosk.core.judgement import LIKELY
from carl_kiosk.core.talk import Utterance, gist
from carl_kiosk.english.faithful import DENIAL, grounded
from carl_kiosk.english.keywords import names_and_figures, stems
from carl_kiosk.english.support import added_figures, added_names, is_mostly_english
from carl_kiosk.english.words import sentences
from carl_kiosk.spot.llm.notes import Note
from carl_kiosk.spot.llm.spots import known_fact, words_of
from carl_kiosk.spot.matter import stands_alone

#: The script's own layout, which no speaker said.
_LAYOUT = re.compile(r"\b(?:NEW TALK|EARLIER TALK|NOTED SO FAR|NONE)\b|(?i:next free number)")
_SPEAKER_SAYS = re.compile(r'(?:"[^"]*"|\w+) says "(.*)"')
_TAG = re.compile(r", \S+(?: (?:i|you|he|she|it|we|they|there))?\?", re.IGNORECASE)
#: The gate's odds of a public fact. A debater's own record sounds to it much like family news.
_PUBLIC_IN_DEBATE = 0.05
#: A longer turn may hold a fact among much else.
_WHOLE_WORDS = 45
#: In utterances.
_REPLY_WITHIN = 2


def as_heard(notes: Iterable[Note], talk: Talk) -> Iterator[Note]:
    """The notes without what nobody said. A question can outlive the answer made up for it."""
    spoken = [f"{each.speaker or ''}: {each.text}" for each in (*talk.earlier, *talk.new)]
    said = " ".join([*spoken, *(fact.wording for fact in talk.facts)])
    for note in notes:
        question, answer = (_said(text, said) for text in (note.question, note.answer))
        if answer and (answer.endswith("?") or not _adds_nothing(answer, said)):
            answer = None
        if answer and gist(answer) == gist(question or ""):
            # It copied a claim under both labels.
            note, question = replace(note, question=None), None
        if note.question is not None:
            is_heard = question is not None and _is_about(question, said)
        else:
            is_reply = known_fact(note, talk) is not None
            is_heard = answer is not None and (is_reply or _is_claim(answer, said))
        if is_heard:
            yield replace(note, question=question, answer=answer)


def _said(text: str | None, said: str) -> str | None:
    if text is None or _LAYOUT.search(text):
        return None
    text = copied[1] if (copied := _SPEAKER_SAYS.fullmatch(text)) else text
    # Only English numbers can be read from words. "One" is as often a pronoun.
    is_miscounted = is_mostly_english(text) and added_figures(text, said) - {1}
    return None if is_miscounted or added_names(text, said) else text


def _is_about(text: str, said: str) -> bool:
    """A rewording may change most of the words, but not all."""
    ours, theirs = (stems(" ".join(words_of(each))) for each in (text, said))
    return not ours.isdisjoint(theirs)


def _is_claim(text: str, said: str) -> bool:
    return len(stems(text)) > 1 and _is_about(text, said)


def _adds_nothing(answer: str, said: str) -> bool:
    """A model that knows better puts the speaker right, who would then be misquoted."""
    added = stems(answer) - names_and_figures(answer) - stems(said)
    is_denied = DENIAL.search(answer) and not DENIAL.search(said)
    return not (is_mostly_english(answer) and (added or is_denied))


def was_raised(spot: Spot, talk: Talk, *, debate: bool) -> bool:
    """Not if the remark was private, or if the model took asking for telling, or the reverse."""
    is_private = _is_private(spot.utterance, debate=debate)
    if spot.amends is None and (is_private or _is_made_up(spot, talk)):
        return False
    if spot.answer is None:
        return any(map(_may_ask, talk.new))
    return not _only_asks(spot.utterance)


def is_unresolved(spot: Spot) -> bool:
    """Whether it may be the talk as it was said, "he", "uh" and all. Only English can be told.

    A claim from among several sentences may be the private one, for the gate judged them as one.
    """
    parts = [spot.answer] if spot.is_claim else [spot.question, spot.answer]
    is_english = spot.utterance.judgement.public is not None
    is_one_of_many = spot.is_claim and len(sentences(spot.utterance.text)) > 1
    return is_english and (is_one_of_many or not all(map(stands_alone, filter(None, parts))))


def raises_nothing(talk: Talk, *, debate: bool) -> bool:
    """Whatever the model would write. A bare reply to a question says little of itself."""
    asked = (fact.utterance.number for fact in talk.facts if not fact.is_claim)
    may_reply = any(talk.new[0].number - number <= _REPLY_WITHIN for number in asked)
    return all(
        (_is_private(said, debate=debate) and not may_reply) or (debate and _only_asks(said))
        for said in talk.new
    )


def _is_private(said: Utterance, *, debate: bool) -> bool:
    """A small model notes something whatever it is given, so the gate alone decides."""
    public, is_short = said.judgement.public, len(said.text.split()) <= _WHOLE_WORDS
    return is_short and public is not None and public < (_PUBLIC_IN_DEBATE if debate else LIKELY)


def _is_made_up(spot: Spot, talk: Talk) -> bool:
    """Whether its question has words of its own, as a quiz about the talk would."""
    if spot.is_claim or spot.utterance.judgement.public is None:
        return False
    said = [each.text for each in (*talk.earlier, *talk.new)]
    return grounded(spot.question, said, spot.utterance.text, is_question=True) is None


def _only_asks(said: Utterance) -> bool:
    """ "He was Danish, wasn't he?" tells as well."""
    is_asked = all(each.endswith("?") for each in sentences(said.text))
    return is_asked and not _TAG.search(said.text)


def _may_ask(said: Utterance) -> bool:
    return said.judgement.public is None or said.judgement.is_inquiry or "?" in said.text
