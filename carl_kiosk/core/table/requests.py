"""Serving whoever speaks to Carl."""

import math
from dataclasses import replace

from carl_kiosk.core.commands import Command, Erase, ReportBanner, ReportVerdict
from carl_kiosk.core.facts import Call, Errand, Fact, Outcome, Spot, Verdict
from carl_kiosk.core.judgement import Matter, Request, VoiceCommand
from carl_kiosk.core.policy import Forgetting, Route, Ruling, ToCheck, ToScreen, ToSpotter
from carl_kiosk.core.scene import Banner, BannerKind
from carl_kiosk.core.table import phrases
from carl_kiosk.core.table.orders import Order, means_everything, order_in
from carl_kiosk.core.talk import Audience, Utterance

#: People pause after a name, and the pause ends the utterance.
_ATTENTIVE_SECONDS = 8.0
_CALLS = {VoiceCommand.ATTENTION: Call.SURE, VoiceCommand.NAME: Call.DOUBTFUL}
_ORDERS = {
    VoiceCommand.FORGET: Order.FORGET,
    VoiceCommand.PAUSE: Order.PAUSE,
    VoiceCommand.EMERGENCY: Order.SUMMON_HELP,
}
_SET_PHRASES = {
    VoiceCommand.ATTENTION: phrases.YES,
    VoiceCommand.THANKS: phrases.WELCOME,
    VoiceCommand.UNABLE: phrases.UNABLE,
    VoiceCommand.ABILITIES: phrases.ABILITIES,
    VoiceCommand.HELLO: phrases.HELLO,
    VoiceCommand.AGAIN: phrases.NO_BANNER,
    VoiceCommand.SOURCE: phrases.NOTHING_SHOWN,
    VoiceCommand.MORE: phrases.NOTHING_SHOWN,
}
_FOLLOW_UPS = {
    VoiceCommand.SOURCE: "Where is this from: {}?",
    VoiceCommand.MORE: "What else is known about this: {}?",
}
_PLAIN_CHECKS = (VoiceCommand.ASK, VoiceCommand.VERIFY, VoiceCommand.ANSWER)


class Requests:
    def __init__(self, name: str, emergency_number: str | None) -> None:
        self._name = name
        self._emergency_number = emergency_number or phrases.ANY_NUMBER
        self._call, self._called_at = Call.NONE, -math.inf
        self._last_banner: Banner | None = None
        #: By their checks' ids: the last banner's verdict, and those that told more of it.
        self._shown: dict[int, Verdict] = {}
        self._latest: Verdict | None = None
        #: The question of the first of them.
        self._answered = ""

    def call(self, now: float) -> Call:
        return self._call if now - self._called_at < _ATTENTIVE_SECONDS else Call.NONE

    def route(self, utterance: Utterance, now: float) -> Route:
        request = utterance.judgement.request
        is_for_carl = self.call(now) is not Call.NONE or utterance.audience is not Audience.TABLE
        order = order_in(utterance.text, self._name, is_for_carl=is_for_carl)
        if request:
            order |= _ORDERS.get(request.command, Order(0))
            self._call, self._called_at = _CALLS.get(request.command, Call.NONE), now
        if order:
            return self._obey(order, utterance)
        if request is None or request.command is VoiceCommand.NAME:
            return ToSpotter(utterance)
        return self._serve(request, utterance)

    def excuse(self, fact: Fact) -> Ruling | None:
        """What belongs to the family is neither checked nor kept."""
        if fact.command is not VoiceCommand.TENDER:
            return None
        ruling = Ruling.delicate(Verdict(Outcome.SKIP, engine=None), "it is for the family")
        return ruling.with_banner(Banner(0, BannerKind.REPLY, phrases.TENDER))

    def apology(self, fact: Fact, verdict: Verdict, heard: str | None = None) -> Ruling:
        """For a request that no check could settle."""
        request = fact.utterance.judgement.request
        if verdict.outcome is Outcome.DROPPED:
            phrase = phrases.TOO_SLOW
        elif request and request.may_be_order and verdict.outcome is not Outcome.ERROR:
            reply = phrases.NOT_FOLLOWED.format(number=self._emergency_number)
            ruling = Ruling(Verdict(Outcome.SKIP, engine=None), may_keep=False)
            return ruling.with_banner(Banner(0, BannerKind.REPLY, reply))
        elif fact.command is VoiceCommand.CURRENT:
            phrase = phrases.NO_NEWS
        else:
            phrase = phrases.GAPS[verdict.gap] if verdict.gap else phrases.UNKNOWN
        return Ruling(verdict, Banner(0, BannerKind.REPLY, phrase, heard=heard))

    def observe(self, command: Command) -> None:
        match command:
            case ReportVerdict(_, verdict):
                self._latest = verdict
            case ReportBanner(fact, banner) if fact and self._latest and not banner.is_set_phrase:
                self._last_banner = banner
                if fact.command not in _FOLLOW_UPS:
                    self._shown, self._answered = {}, fact.question
                if fact.command is not VoiceCommand.SOURCE:
                    text = self._latest.text or fact.wording
                    self._shown[banner.check] = replace(self._latest, text=text, reasons=())
            case Erase(checks=checks) if checks:
                self._latest = None
                if checks & {*self._shown, self._last_banner and self._last_banner.origin}:
                    self._forget_banner()

    def clear(self) -> None:
        self._call = Call.NONE
        self._forget_banner()

    def _forget_banner(self) -> None:
        self._last_banner, self._latest, self._shown, self._answered = None, None, {}, ""

    def _has_answered(self, matter: Matter) -> bool:
        """If so, the doubt is of Carl, unless it is asked outright whether the claim is true."""
        is_of_the_claim = matter.answer is not None and matter.asks_if_true
        return bool(self._shown) and matter.question == self._answered and not is_of_the_claim

    def _obey(self, order: Order, said: Utterance) -> ToScreen | Forgetting:
        # Carl must not go deaf on someone who needs help.
        if Order.SUMMON_HELP in order:
            reply = phrases.NO_CALLS.format(number=self._emergency_number)
            return ToScreen(Banner(0, BannerKind.REPLY, reply), is_private=True)
        if Order.FORGET in order:
            return Forgetting(said, means_everything(said.text, self._name), Order.PAUSE in order)
        return ToScreen(Banner(0, BannerKind.REPLY, phrases.PAUSED), pause=True, is_private=True)

    def _serve(self, request: Request, utterance: Utterance) -> Route:
        command, matter = request.command, request.matter
        if command is VoiceCommand.VERIFY and matter and self._has_answered(matter):
            command, matter = VoiceCommand.SOURCE, None
        if matter:
            return ToCheck(_spot(request, matter, utterance))
        if command in _FOLLOW_UPS and (shown := tuple(self._shown.values())):
            question = _FOLLOW_UPS[command].format(shown[0].text.rstrip("."))
            said = replace(utterance, audience=Audience.CARL)
            return ToCheck(Spot(question, None, said, errand=Errand(command, shown=shown)))
        if command is VoiceCommand.AGAIN and self._last_banner:
            return ToScreen(replace(self._last_banner, repeats=self._last_banner.origin))
        # On the screen, a reply to thanks would only push aside the banner that earned them.
        if command is VoiceCommand.THANKS and utterance.audience is Audience.TABLE:
            return None
        return ToScreen(Banner(0, BannerKind.REPLY, _SET_PHRASES.get(command, phrases.NO_CLAIM)))


def _spot(request: Request, matter: Matter, utterance: Utterance) -> Spot:
    # Only `carl ask` without the name may go unanswered.
    is_plain = utterance.audience is Audience.TYPED and matter.said == utterance.text
    audience = Audience.TYPED if is_plain else Audience.CARL
    said = replace(utterance, text=matter.said, audience=audience)
    spot = Spot(matter.question, matter.answer, said, None, matter.asks_if_true, matter.is_claim)
    if request.command in _PLAIN_CHECKS:
        return spot
    return replace(spot, errand=Errand(request.command, request.term, rival=request.rival))
