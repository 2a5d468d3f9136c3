"""The assist mode's policy: no spotter, and a card for the owner whenever one would help."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from carl_kiosk.core import commands
from carl_kiosk.core.facts import Fact, Outcome, Spot, Verdict
from carl_kiosk.core.judgement import Topic
from carl_kiosk.core.policy import Limits, Policy, Route, Ruling, ToCheck, ToSpotter
from carl_kiosk.core.scene import Banner, BannerKind, Scene, State
from carl_kiosk.core.suggestions import SuggestionType, Turn
from carl_kiosk.core.table import phrases
from carl_kiosk.core.table.policy import MannerlyPolicy, Manners
from carl_kiosk.core.talk import Audience, Utterance
from carl_kiosk.modes.assist.owner import is_own, turn_of
from carl_kiosk.modes.assist.timeline import Timeline

#: A card is there to be spoken from, not only read.
LINGER_SECONDS = 120.0
#: After a language model's silence, a remark waits this long, so that small talk spends no quota.
_PACE_SECONDS = 5.0
#: The engine that a verdict names unless a service gave it.
_ON_DEVICE = Verdict(Outcome.SKIP).engine
#: An utterance that has waited this long, while the talk went on, has missed its moment.
_MOMENT_SECONDS = 8.0
#: Japanese and Chinese put no spaces between words, most of which are two signs long.
_WORD = re.compile(r"[\u3041-\u30ff\u3400-\u9fff]{1,2}|\w\S*")


class AssistPolicy(MannerlyPolicy):
    def __init__(
        self, limits: Limits, manners: Manners, cooldown_seconds: float, own_voice: str | None
    ) -> None:
        """The cooldown is from a card to the next request. `own_voice` is context only."""
        super().__init__(limits, replace(manners, politics=True))
        self._cooldown_seconds = cooldown_seconds
        self._own_voice = own_voice
        self._timeline = Timeline()
        self._cools_at = self._paced_until = -math.inf
        self._latest_utterance = 0
        self._waiting_since: dict[int, float] = {}

    def inherit(self, earlier: Policy) -> None:
        super().inherit(earlier)
        if isinstance(earlier, AssistPolicy):
            self._timeline = earlier._timeline

    def hear(self, utterance: Utterance, now: float) -> None:
        saying = None if utterance.final else turn_of(utterance, self._own_voice)
        self._timeline.saying(utterance.channel, saying, now)

    def route(self, utterance: Utterance, now: float) -> Route:
        route = self._requests.route(utterance, now)
        if isinstance(route, ToCheck):
            spot = route.spot
            return ToCheck(Spot(spot.wording, None, spot.utterance, errand=spot.errand))
        if not isinstance(route, ToSpotter):
            return route
        if len(_WORD.findall(utterance.text)) < 2 or is_own(utterance, self._own_voice):
            return None
        return ToCheck(Spot(utterance.text, None, utterance))

    def may_amend(self, spot: Spot, fact: Fact) -> bool:
        return False

    def excuse(self, fact: Fact) -> Ruling | None:
        return self._refusal(fact) or self._requests.excuse(fact)

    def annotate(self, fact: Fact) -> Fact:
        return replace(fact, context=self._timeline.context())

    def overtaken(self, waiting: Sequence[Fact], now: float) -> Iterator[Fact]:
        """The newest utterance takes an older one's place, but a remark never a question's."""
        since = self._waiting_since
        self._waiting_since = {fact.number: since.get(fact.number, now) for fact in waiting}
        overheard = [fact for fact in waiting if fact.audience is Audience.TABLE]
        for at, fact in enumerate(overheard, 1):
            is_replaced = any(_asks(newer) or not _asks(fact) for newer in overheard[at:])
            has_waited = now - self._waiting_since[fact.number] > _MOMENT_SECONDS
            if is_replaced or (has_waited and fact.utterance.number < self._latest_utterance):
                yield fact

    def next_up(self, waiting: Sequence[Fact], now: float) -> Fact | None:
        fact = min(waiting, key=lambda each: each.audience is Audience.TABLE)
        if fact.audience is not Audience.TABLE:
            return fact
        is_due = now >= self._cools_at and (_asks(fact) or now >= self._paced_until)
        return fact if is_due else None

    def placeholder(self, fact: Fact) -> Banner | None:
        checking = Banner(0, BannerKind.REPLY, phrases.CHECKING)
        return checking if fact.audience is Audience.CARL else None

    def draft(self, fact: Fact, text: str, now: float) -> Banner | None:
        is_shown = text and not self._discretion.is_near_self_harm(text)
        return Banner(0, BannerKind.SUGGESTION, text) if is_shown else None

    def rule(self, fact: Fact, verdict: Verdict, now: float) -> Ruling:
        if refusal := self._refusal(fact, verdict):
            return refusal
        if verdict.outcome is Outcome.ANSWER:
            card = Banner.of(verdict, BannerKind.SUGGESTION)
            card = replace(card, type=verdict.type or SuggestionType.INFO)
            return Ruling(verdict, card, may_keep=not self._discretion.is_tactless(fact, card.text))
        is_owed = fact.audience is Audience.CARL
        return self._requests.apology(fact, verdict) if is_owed else Ruling(verdict)

    def observe(self, command: commands.Command, now: float) -> None:
        cooldown = self._cooldown_seconds
        super().observe(command, now)
        match command:
            case commands.ReportHeard(utterance) if utterance.text:
                self._latest_utterance = utterance.number
                if not command.is_private:
                    self._timeline.add(turn_of(utterance, self._own_voice))
            case commands.ReportVerdict(fact, verdict):
                if verdict.engine not in (None, _ON_DEVICE):
                    self._paced_until = now + min(cooldown, _PACE_SECONDS)
                # What was refused must not reach a service as the context of later talk.
                if verdict.outcome is Outcome.SKIP and not command.may_keep:
                    self._timeline.withhold(fact.utterance.number)
            case commands.ReportBanner(fact, banner) if fact and banner.type:
                self._cools_at = now + cooldown
                self._timeline.add(
                    Turn(banner.text, type=banner.type, utterance=fact.utterance.number)
                )
            case commands.Erase(utterances=utterances) if utterances:
                self._timeline.erase(utterances)

    def dress(self, scene: Scene, open_facts: Sequence[Fact], now: float) -> Scene:
        # The card that is large is not small as well, and the one before it is in the timeline.
        large = scene.banner and Turn(scene.banner.text, type=scene.banner.type)
        turns = tuple(turn for turn in self._timeline.visible(now) if turn != large)
        timeline = turns if scene.state is State.LISTENING else ()
        return replace(scene, timeline=timeline, unread=None, captions=())

    def clear(self) -> None:
        super().clear()
        self._timeline = Timeline()
        self._cools_at = self._paced_until = -math.inf

    def _refusal(self, fact: Fact, verdict: Verdict | None = None) -> Ruling | None:
        """A call may well be about health, from the owner's own documents, but not about this."""
        topic = self._discretion.forbidden(fact, verdict.text if verdict else "")
        return self._discretion.refusal(fact, verdict) if topic is Topic.SELF_HARM_MEANS else None


def _asks(fact: Fact) -> bool:
    is_inquiry = fact.utterance.judgement.is_inquiry
    return is_inquiry or any(mark in fact.question for mark in "?？؟")
