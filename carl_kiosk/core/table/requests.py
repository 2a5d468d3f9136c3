"""Waiting on whoever speaks to Carl."""

import math
import re
from collections.abc import Callable
from dataclasses import replace

from carl_kiosk.core.commands import Erase
from carl_kiosk.core.facts import Fact, Outcome, Spot, Talk, Verdict
from carl_kiosk.core.policy import Forgetting, Route, Ruling, ToCheck, ToScreen, ToSpotter
from carl_kiosk.core.scene import Banner, BannerKind
from carl_kiosk.core.table import phrases
from carl_kiosk.core.table.address import Request, addressed, is_impersonal
from carl_kiosk.core.table.orders import Order, is_personal_remark, order_in
from carl_kiosk.core.table.voice_commands import VoiceCommand, asks_if_true, wish_in
from carl_kiosk.core.talk import Audience, Utterance

#: People pause after a name, and the pause ends the utterance.
_ATTENTIVE_SECONDS = 8.0
#: How far back "is that true?" reaches, over the exclamations that follow a claim.
_CLAIM_UTTERANCES = 4
_SHORTEST_CLAIM_WORDS = _LONGEST_REPLY_WORDS = 2
_REACTION = re.compile(
    r"(?i)\?$|^(?:\W*(?:no|oh|well|but|yes|come on)\b)*\W*(?:$|way|rubbish|nonsense|really"
    r"|surely not|no idea|dunno|not sure|never\W*$"
    r"|i (?:don't|do not|doubt|never|didn't|think (?:so|not))|you're|are you"
    r"|(?:that|it|they)(?:'s|'re)?(?: (?:is|are|was|does|do|has|can|sounds?|be)(?:n?'t)?| not)*"
    r"(?: (?:so |really )?(?:right|true|wrong|rubbish|nonsense|mad|crazy|amazing|a myth))?\W*$)"
)
#: Reactions that claim nothing themselves, so that "that" still means the claim.
_DOUBT = re.compile(
    r"(?i)(?:\W*(?:no|oh|wow|way|really|seriously|never|surely not|are you sure"
    r"|that can't be (?:right|true)|i (?:don't believe|doubt) (?:it|that|you))\b){1,4}(?<!^no)\W*"
)
_SET_PHRASES = {
    VoiceCommand.ATTENTION: phrases.YES,
    VoiceCommand.THANKS: phrases.WELCOME,
    VoiceCommand.HELP: phrases.HELP,
    VoiceCommand.AGAIN: phrases.NO_BANNER,
    VoiceCommand.VERIFY: phrases.NO_CLAIM,
    VoiceCommand.ANSWER: phrases.NO_CLAIM,
}


def as_said(talk: Talk) -> Spot:
    """The simplest way to interpret: the words as they are."""
    (utterance,) = talk.new
    if utterance.text.endswith("?"):
        return Spot(utterance.text, None, utterance)
    return Spot.claim(utterance.text, utterance)


class Requests:
    def __init__(
        self, name: str, emergency_number: str | None, interpret: Callable[[Talk], Spot]
    ) -> None:
        self._name = name
        self._emergency_number = emergency_number or phrases.ANY_NUMBER
        self._interpret = interpret
        self._called_at = -math.inf
        self._was_surely_called = False
        self._last_banner: Banner | None = None
        #: The number of the last request that was about the speaker or Carl, and no question.
        self._personal_remark: int | None = None

    def route(self, utterance: Utterance, talk: Talk, now: float) -> Route:
        text = utterance.text
        was_called = now - self._called_at < _ATTENTIVE_SECONDS
        is_for_carl = was_called or utterance.audience is not Audience.TABLE
        if order := order_in(text, self._name, is_for_carl=is_for_carl):
            self._called_at = -math.inf
            return self._obey(order)
        request = addressed(text, self._name)
        # A name that was said flatly might have been somebody's.
        is_attended = was_called and (
            self._was_surely_called or is_impersonal(text) or wish_in(text) is VoiceCommand.VERIFY
        )
        if request is None and (is_attended or utterance.audience is Audience.CARL):
            request = Request(wish_in(text), text, is_sure=True)
        if request is None and utterance.audience is Audience.TYPED:
            return ToCheck(self._interpret(Talk((utterance,))))
        if request is None:
            return ToSpotter(utterance)
        is_call = request.wish is VoiceCommand.ATTENTION
        self._called_at, self._was_surely_called = now if is_call else -math.inf, request.is_sure
        if is_call and not request.is_sure:
            return ToSpotter(utterance)
        return self._serve(request, replace(utterance, audience=Audience.CARL), talk)

    def apology(self, fact: Fact) -> Ruling | None:
        """For a request that no check could settle, if Carl may have missed an order in it."""
        if fact.utterance.number != self._personal_remark:
            return None
        reply = phrases.NOT_FOLLOWED.format(number=self._emergency_number)
        ruling = Ruling(Verdict(Outcome.SKIP, engine=None), may_keep=False)
        return ruling.with_banner(Banner(0, BannerKind.REPLY, reply))

    def served(self, banner: Banner) -> None:
        if not banner.is_set_phrase:
            self._last_banner = banner

    def clear(self) -> None:
        self._called_at, self._last_banner = -math.inf, None

    def erase(self, erased: Erase) -> None:
        if self._last_banner and self._last_banner.origin in erased.checks:
            self._last_banner = None

    def _obey(self, order: Order) -> ToScreen | Forgetting:
        pause = Order.PAUSE in order
        if Order.FORGET in order:
            return Forgetting(everything=Order.EVERYTHING in order, pause=pause)
        text = phrases.PAUSED if pause else phrases.NO_CALLS.format(number=self._emergency_number)
        return ToScreen(Banner(0, BannerKind.REPLY, text), pause=pause, is_private=True)

    def _serve(self, request: Request, utterance: Utterance, talk: Talk) -> Route:
        wish = request.wish
        if wish is VoiceCommand.ASK:
            words = replace(utterance, text=request.words)
            if not request.is_sure:
                # It may be Carol who is asked. If it is a matter of fact, Carl may answer too.
                return ToSpotter(words)
            if is_personal_remark(words.text):
                self._personal_remark = utterance.number
            return ToCheck(replace(self._interpret(replace(talk, new=(words,))), asks_if_true=True))
        if request.preamble:
            talk = replace(talk, earlier=(*talk.earlier, replace(utterance, text=request.preamble)))
        if wish in (VoiceCommand.VERIFY, VoiceCommand.ANSWER) and (
            claim := self._last_matter(talk, wish)
        ):
            said = replace(utterance, text=claim.utterance.text, language=claim.utterance.language)
            # After "No it isn't", or to "Am I right?", a yes could be taken either way.
            since = (each for each in talk.earlier if each.number > claim.utterance.number)
            is_asked = asks_if_true(request.words) and all(_DOUBT.fullmatch(e.text) for e in since)
            return ToCheck(replace(claim, utterance=said, asks_if_true=is_asked))
        if wish is VoiceCommand.AGAIN and self._last_banner:
            return ToScreen(replace(self._last_banner, repeats=self._last_banner.origin))
        text = phrases.translated(_SET_PHRASES[wish], utterance.language)
        return ToScreen(Banner(0, BannerKind.REPLY, text))

    def _last_matter(self, talk: Talk, wish: VoiceCommand) -> Spot | None:
        """The spotter's reading of it, if it had one; it may have passed, or be behind."""
        facts = {fact.utterance.number: fact for fact in talk.facts}
        recent = list(enumerate(talk.earlier))[: -_CLAIM_UTTERANCES - 1 : -1]
        for at, utterance in recent:
            if fact := facts.get(utterance.number):
                return Spot(fact.question, fact.answer, fact.utterance)
            text, before = utterance.text, talk.earlier[at - 1].text if at else ""
            is_reaction = _REACTION.search(text)
            is_long = len(text.split()) >= _SHORTEST_CLAIM_WORDS
            if (
                not is_reaction
                and len(text.split()) <= _LONGEST_REPLY_WORDS
                and is_impersonal(before)
            ):
                return Spot(before, text, utterance)
            if (is_long and not is_reaction) or (
                wish is VoiceCommand.ANSWER and is_impersonal(text)
            ):
                return self._interpret(Talk((utterance,), talk.earlier[:at], talk.facts))
        return None
