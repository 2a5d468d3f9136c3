"""The local spotter: what the gate takes for a fact is rewritten, and tied to the facts before."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from threading import Event

from carl_kiosk.core.facts import Fact, Spot, Talk
from carl_kiosk.core.judgement import LIKELY, VoiceCommand
from carl_kiosk.core.talk import Utterance
from carl_kiosk.english.faithful import SECOND_THOUGHT
from carl_kiosk.english.words import FUNCTION_WORDS, WORD, is_english, sentences
from carl_kiosk.models.gate import GateModel
from carl_kiosk.spot import Rewriter
from carl_kiosk.spot.address import TRAINED_NAME
from carl_kiosk.spot.errands import errand_in
from carl_kiosk.spot.voice_commands import is_mere_doubt

#: More than anyone says in a breath. The rest of a longer text is not looked at.
_MOST_CHARACTERS = 2000
#: A longer utterance is read a sentence at a time.
_WHOLE_WORDS = 45
#: How many utterances later a question can still be answered.
_REACH = 3
#: Overheard, a crossword clue is too like these. The writer finds what is to be defined.
_ONLY_ASKED = (VoiceCommand.SPELL, VoiceCommand.DEFINE)
_RETRACTION = re.compile(rf"(?i)\W*(?:\w+, )?(?:no|{SECOND_THOUGHT})\b")
_PUTTING_RIGHT = re.compile(r"(?i)\byou mean\b")


class LocalSpotter:
    def __init__(self, gate: GateModel, rewriter: Rewriter) -> None:
        self._gate = gate
        self._rewriter = rewriter

    def spot(self, talk: Talk, cancelled: Event) -> list[Spot]:
        said = list(talk.earlier)
        spots: list[Spot] = []
        for utterance in talk.new:
            for spot in () if cancelled.is_set() else self._spots(utterance, said):
                amended = {each.amends for each in spots if each.is_claim}
                facts = [fact for fact in talk.facts if fact.number not in amended]
                spots.append(_with_its_own_doubt(_linked(spot, spots, facts), said))
            said.append(utterance)
        return spots

    def _spots(self, utterance: Utterance, said: Sequence[Utterance]) -> Iterator[Spot]:
        earlier = [each.text for each in said]
        pieces = self._pieces(utterance.text[:_MOST_CHARACTERS])
        for piece in pieces:
            public = utterance.judgement.public if len(pieces) == 1 else None
            if public is None:
                public = self._gate.odds(earlier, piece)["matter"]["fact"]
            if public >= LIKELY and not is_mere_doubt(piece):
                # A fact in the same turn must not vouch for a private sentence.
                judgement = replace(utterance.judgement, public=public)
                own = replace(utterance, judgement=judgement) if pieces[1:] else utterance
                for spot in self._rewriter.rewrite(earlier, piece, own):
                    if spot.answer is not None or not self._is_statement(earlier, piece):
                        yield self._with_errand(spot)
            earlier.append(piece)

    def _with_errand(self, spot: Spot) -> Spot:
        """An overheard question is the errand that it would be if it were put to Carl."""
        if spot.answer is not None:
            return spot
        text = f"{TRAINED_NAME}, {spot.question}"
        errand = errand_in(self._gate, self._gate.odds((), text)["wish"], (), text)
        # "What's the time?" is for whoever has a watch.
        is_of_fact = errand and errand.term and errand.command not in _ONLY_ASKED
        return replace(spot, errand=errand) if is_of_fact else spot

    def _is_statement(self, earlier: Sequence[str], words: str) -> bool:
        """The rewriter may make a question of one, which Carl would then answer unasked."""
        return "?" not in words and self._gate.odds(earlier, words)["form"]["claim"] >= LIKELY

    def _pieces(self, text: str) -> list[str]:
        return sentences(text) if len(text.split()) > _WHOLE_WORDS else [text] if text else []


def _linked(spot: Spot, found: Sequence[Spot], facts: Sequence[Fact]) -> Spot:
    """A reply takes its question's very words, and a second thought replaces the first."""
    if spot.answer is None:
        return spot
    before: list[Spot | Fact] = [*facts, *found]
    for known in reversed(before):
        is_recent = 0 < spot.utterance.number - known.utterance.number <= _REACH
        if is_recent and _continues(spot, known):
            number = known.number if isinstance(known, Fact) else None
            question = spot.question if spot.is_claim else known.question
            return replace(spot, question=question, amends=number)
    return spot


def _continues(spot: Spot, known: Spot | Fact) -> bool:
    if spot.is_claim != known.is_claim:
        return False
    if not spot.is_claim:
        # "The capital of Chile" is much like "the capital of Peru", so no word may be new.
        return set() < _content(spot.question) <= _content(known.question)
    said, ours = spot.utterance, _content(spot.wording)
    is_own = said.voice == known.utterance.voice and _RETRACTION.match(said.text)
    is_next = said.number - known.utterance.number == 1
    is_related = 2 * len(ours & _content(known.wording)) >= len(ours)
    return is_next and is_related and bool(is_own or _PUTTING_RIGHT.search(said.text))


def _with_its_own_doubt(spot: Spot, said: Sequence[Utterance]) -> Spot:
    """Doubt follows a word that a pronoun brings back, and leaves with a name that is left out."""
    worded, spoken = _content(spot.wording), _content(spot.utterance.text)
    borrowed, unused = worded - spoken, spoken - worded
    own = [
        word
        for word in spot.utterance.doubtful
        if not (word.istitle() and not is_english(word) and _content(word) & unused)
    ]
    doubted = [
        word
        for other in said
        # Of an utterance that is doubtful as a whole, every word is.
        for word in (
            other.text.split() if replace(other, doubtful=()).is_doubtful else other.doubtful
        )
        if _content(word) & borrowed
    ]
    doubtful = tuple(dict.fromkeys([*own, *doubted]))
    return replace(spot, utterance=replace(spot.utterance, doubtful=doubtful))


def _content(text: str) -> set[str]:
    words = set(WORD.findall(text[:_MOST_CHARACTERS].casefold())) - FUNCTION_WORDS
    return {word.removesuffix("s") for word in words}
