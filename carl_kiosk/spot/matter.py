"""What a request wants checked. It always is checked, so the only doubt is what it means."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from carl_kiosk.core.facts import Spot, Talk
from carl_kiosk.core.judgement import LIKELY, Matter, VoiceCommand
from carl_kiosk.core.talk import Audience, Utterance
from carl_kiosk.english.prose import capitalised
from carl_kiosk.spot import Rewriter
from carl_kiosk.spot.address import Address
from carl_kiosk.spot.voice_commands import asks_if_true, is_mere_doubt

#: How far back "is that true?" reaches, over the exclamations that follow a claim.
_REACH = 4
#: An utterance of no more words than this may be such an exclamation.
_REACTION_WORDS = 7
_MAY_BE_PUBLIC = 0.5
_MOVING_ON = "and|what about|how about"
#: Signs that the words lean on earlier talk, or wrap the question in courtesy. Without one, the
#: speaker's own words are checked, and the rewriter need not even be loaded.
_INDIRECT = re.compile(
    r"\b(?:he|she|it|they|him|her|his|its|their|them|that|there|one|you|i|we|us|please|no|sorry)\b"
    rf"|^(?:{_MOVING_ON}|tell|remind)\b|[.:,] "
    r"|^(?!wh|how).*\s(?:who|what|when|where|which|how)\b",
    re.IGNORECASE,
)


def is_follow_up(words: str) -> bool:
    """Whether they ask the same again, of something else: "And in Paris?"."""
    return bool(re.match(rf"(?i)(?:{_MOVING_ON})\b", words))


def stands_alone(words: str) -> bool:
    return not _INDIRECT.search(words[:2000])


@dataclass(frozen=True, slots=True)
class Matters:
    rewriter: Callable[[], Rewriter | None]
    is_question: Callable[[str], bool]

    def asked(self, address: Address, talk: Talk) -> Matter:
        """The request's own question or claim."""
        (utterance,) = talk.new
        words, earlier = address.words, [each.text for each in talk.earlier]
        is_indirect = utterance.audience is not Audience.TYPED and not stands_alone(words)
        rewritten = is_indirect and self._rewritten([*earlier, address.preamble], words, utterance)
        spot = rewritten or self._as_said(words, utterance)
        return Matter(spot.question, spot.answer, words, asks_if_true=True, is_claim=spot.is_claim)

    def pointed_to(
        self, command: VoiceCommand, address: Address, talk: Talk
    ) -> tuple[Matter, Utterance] | None:
        """What "that" stands for, and the utterance that it is in."""
        if (at := _last_matter(talk)) is None:
            return None
        # After "No it isn't", or to "Am I right?", a yes could be taken either way.
        is_asked = command is VoiceCommand.VERIFY and asks_if_true(address.words)
        is_asked &= all(is_mere_doubt(each.text) for each in talk.earlier[at + 1 :])
        return replace(self._matter_at(at, talk), asks_if_true=is_asked), talk.earlier[at]

    def rival(self, source: Utterance, talk: Talk) -> Matter | None:
        """The other side of a disagreement: the plainest fact just before this one."""
        end = talk.earlier.index(source)
        places = (at for at in range(end)[-_REACH:] if not talk.earlier[at].judgement.topic)
        publics = {at: talk.earlier[at].judgement.public or 0 for at in places}
        at = max(publics, key=publics.__getitem__, default=None)
        return self._matter_at(at, talk) if at is not None and publics[at] >= LIKELY else None

    def _matter_at(self, at: int, talk: Talk) -> Matter:
        source, earlier = talk.earlier[at], [each.text for each in talk.earlier[:at]]
        known = (fact for fact in reversed(talk.facts) if fact.utterance.number == source.number)
        spot = (
            next(known, None)
            or self._rewritten(earlier, source.text, source)
            or self._as_said(source.text, source)
        )
        return Matter(spot.question, spot.answer, source.text, False, spot.is_claim)

    def _rewritten(self, earlier: list[str], words: str, utterance: Utterance) -> Spot | None:
        rewriter = self.rewriter()
        spots = rewriter.rewrite(earlier, words, utterance) if rewriter else []
        return spots[-1] if spots else None

    def _as_said(self, words: str, utterance: Utterance) -> Spot:
        text = capitalised(" ".join(words.split()))
        if self.is_question(text):
            return Spot(f"{text.rstrip('.!? ')}?", None, utterance)
        return Spot.claim(text, utterance)


def _last_matter(talk: Talk) -> int | None:
    """The place of the latest utterance that is no mere reaction, or else of the longest."""
    raised = {fact.utterance.number for fact in talk.facts}
    recent = [
        (at, each)
        for at, each in list(enumerate(talk.earlier))[: -_REACH - 1 : -1]
        if not is_mere_doubt(each.text) and (each.number in raised or not each.judgement.request)
    ]
    for at, each in recent:
        is_public = each.number in raised or (each.judgement.public or 0) >= _MAY_BE_PUBLIC
        if is_public or len(each.text.split()) > _REACTION_WORDS:
            return at
    return next((at for at, each in recent if " " in each.text.strip()), None)
