"""Spotting in a debate: all that the table's rules pass, and the speakers' records besides."""

from dataclasses import replace
from itertools import groupby
from threading import Event

from carl_kiosk.core.facts import Fact, Spot, Talk
from carl_kiosk.core.talk import Utterance
from carl_kiosk.modes.debate import politics
from carl_kiosk.spot.local import claim, sincerity, split, tidy
from carl_kiosk.spot.local.spotter import LocalSpotter, Reader
from carl_kiosk.spot.local.words import capitalised, pattern

_THAT = pattern(r"^(?:\w+,? ){0,2}(?:that|this|it|which) ")
#: With its comma, it would be cut off as a clause, and the claim would lose its time or place.
_SETTING = pattern(r"""
    ^((?:\w+, )?(?:in|since|under|over|between|during|across|from|after|before|last|this year)
    \b(?! fact| short| my (?:view|opinion))(?:[^,]|,(?=\d))*),(?= )
""")


class _DebateReader(Reader):
    def read(self, utterance: Utterance) -> None:
        """A turn is long, so "that is not true" disowns only the sentence before it."""
        self._grow_older()
        sentences = split.sentences(utterance.text)
        written = [tidy.written(sentence).rstrip(".") for sentence in sentences]
        in_story = False
        for sentence, text, after in zip(sentences, written, [*written[1:], ""], strict=False):
            in_story |= sincerity.is_make_believe(text)
            is_mocked = _THAT.match(after) and sincerity.is_disowned(after)
            sincere = not (in_story or is_mocked or sincerity.is_disowned(text))
            self._read_sentence(_SETTING.sub(r"\1", sentence), utterance, sincere=sincere)

    def _state(self, clause: str, utterance: Utterance, *, sincere: bool, rambling: bool) -> None:
        text = tidy.trimmed(clause)
        # Where the grammar finds no verb, as in "One in five lives in poverty", a figure will do.
        if sincere and claim.statement(clause) is None and politics.is_statistic(text):
            if stated := self._standing_alone(text, 1):
                self._keep(Spot.claim(stated, utterance))
        else:
            super()._state(clause, utterance, sincere=sincere, rambling=rambling)

    def _standing_alone(self, clause: str, likely: float) -> str | None:
        if politics.is_by_a_party(clause) and self._is_public(clause, likely):
            return capitalised(clause)
        return super()._standing_alone(clause, likely)

    def _is_public(self, text: str, likely: float) -> bool:
        if politics.is_opinion(text) or politics.is_beside_the_point(text):
            return False
        return politics.is_on_the_record(text) or super()._is_public(text, likely)


class DebateSpotter(LocalSpotter):
    def spot(self, talk: Talk, cancelled: Event) -> list[Spot]:
        """Each turn is read by itself, so that nobody takes back or corrects another's words."""
        spots: list[Spot] = []
        for _, utterances in groupby(talk.new, lambda utterance: utterance.voice):
            talk = replace(talk, new=tuple(utterances))
            spots += super().spot(talk, cancelled)
            talk = replace(talk, earlier=(*talk.earlier, *talk.new))
        return spots

    def _reader(self, facts: tuple[Fact, ...]) -> Reader:
        return _DebateReader(self._judge, facts)
