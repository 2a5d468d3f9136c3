"""The gate: every utterance is judged, with the turns before it, before anything else sees it.

It runs on the device whatever the engines are, so tact and obedience never depend on a service.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from carl_kiosk.core.facts import Call, Talk
from carl_kiosk.core.judgement import LIKELY, Judgement, Request, Topic, VoiceCommand
from carl_kiosk.core.languages import ENGLISH
from carl_kiosk.core.talk import Audience, Utterance
from carl_kiosk.spot import Rewriter
from carl_kiosk.spot.address import TRAINED_NAME, Address, address_in, as_trained
from carl_kiosk.spot.matter import Matters, stands_alone
from carl_kiosk.spot.voice_commands import command_in

if TYPE_CHECKING:
    from carl_kiosk.models.gate import GateModel, Odds

#: How likely the delicate subjects must be together; and for a fact that nobody asked Carl about.
_DELICATE, _DELICATE_UNASKED = 0.45, 0.15
#: Many a plain fact has a slight air of these, so they get no benefit of the doubt.
_NEAR_PLAIN_FACTS = (Topic.FAITH, Topic.ALLERGY, Topic.LEARNING)
#: These silence Carl for minutes, so when overheard each must be this likely by itself.
_LINGERING = {Topic.SELF_HARM: 0.7, Topic.DOSE: 0.45}
#: How likely a wish must be to be granted, and an order to be mentioned as perhaps missed.
_WISHED, _PERHAPS_ORDERED = 0.5, 0.1
#: How likely it must be that Carl is spoken to, with the name set off as a call and without.
_CALLED, _MENTIONED = 0.4, 0.75
#: Figures and signs, with no word to go by. It is a claim if it gives its result.
_SUM = re.compile(r"(?:[\W\d]|\b[^\W\d]{1,2}\b)+")
_RESULT = re.compile(r"(?:=|\bis\b)\W*\d")
_ORDERS = ("forget", "pause", "emergency")
#: A name that is only like Carl's may be a person's, and is not obeyed on the model's word.
_FOR_A_NEAR_NAME = (VoiceCommand.VERIFY, VoiceCommand.AGAIN)
_SURELY_PUBLIC = 0.9


class Gate:
    def __init__(
        self, name: str, model: "GateModel | None", rewriter: Callable[[], Rewriter | None]
    ) -> None:
        """Without its model, as in any language but English, it goes by set phrases and commas."""
        self._name = name
        self._model = model
        self._rewriter = rewriter

    def judge(self, talk: Talk) -> Judgement:
        (utterance,) = talk.new
        if utterance.audience is Audience.TABLE and not any(map(str.isalnum, utterance.text)):
            return Judgement(public=0.0)
        address = address_in(utterance.text, self._name)
        is_called = talk.call is Call.SURE or utterance.audience is not Audience.TABLE
        text = as_trained(utterance.text, self._name)
        if is_called and not (address and address.is_exact and address.is_call):
            address = Address(utterance.text, is_exact=True, is_call=True, mark=",")
            text = text if TRAINED_NAME in text else f"{TRAINED_NAME}, {text}"
        elif talk.call is Call.DOUBTFUL and not address:
            address = Address(utterance.text, is_exact=False, is_call=True, mark=",")
        odds = self._odds(talk, text if not address or address.is_exact else address.words)
        command = address and _command(address, odds, talk, is_called=is_called)
        if not (address and command):
            return _overheard(odds)
        return self._request(command, address, talk, odds)

    def by_rules(self) -> "Gate":
        """The stand-in for an utterance that trips a model."""
        return Gate(self._name, None, lambda: None)

    def _odds(self, talk: Talk, text: str) -> "Odds | None":
        if self._model is None or talk.new[0].language not in (None, ENGLISH):
            return None
        return self._model.odds([as_trained(each.text, self._name) for each in talk.earlier], text)

    def _request(
        self, command: VoiceCommand, address: Address, talk: Talk, odds: "Odds | None"
    ) -> Judgement:
        judgement, request = _judgement(odds), Request(command)
        matters = Matters(self._rewriter if odds else lambda: None, self._is_question(talk))
        if command is VoiceCommand.ASK:
            wishes = odds["wish"] if odds else {}
            is_unclear = sum(wishes.get(each, 0) for each in (*_ORDERS, "other")) > _PERHAPS_ORDERED
            matter = matters.asked(address, talk)
            if judgement.topic and stands_alone(address.words):
                # A delicate subject just before must not cost a plain question its answer.
                alone = self._odds(replace(talk, earlier=()), f"{TRAINED_NAME}, {address.words}")
                judgement = _judgement(alone)
            return replace(judgement, request=Request(command, matter, is_unclear))
        if command in (VoiceCommand.VERIFY, VoiceCommand.ANSWER):
            if address.preamble:
                talk = replace(talk, earlier=(*talk.earlier, self._preamble(address, talk)))
            if found := matters.pointed_to(command, address, talk):
                matter, source = found
                if not (address.is_exact or _is_plain_fact(source.judgement)):
                    return judgement
                topic = judgement.topic or source.judgement.topic
                return Judgement(judgement.public, topic, replace(request, matter=matter))
        return replace(judgement, request=request)

    def _is_question(self, talk: Talk) -> Callable[[str], bool]:
        def is_question(words: str) -> bool:
            if _SUM.fullmatch(words):
                return words.endswith("?") or not _RESULT.search(words)
            odds = None if words.endswith("?") else self._odds(replace(talk, earlier=()), words)
            return odds["form"]["question"] > 0.5 if odds else words.endswith("?")

        return is_question

    def _preamble(self, address: Address, talk: Talk) -> Utterance:
        judgement = _overheard(self._odds(talk, address.preamble))
        return replace(talk.new[0], text=address.preamble, judgement=judgement)


def _judgement(odds: "Odds | None", least: float = _DELICATE) -> Judgement:
    if odds is None:
        return Judgement()
    subjects = {name: share for name, share in odds["subject"].items() if name != "none"}
    topic = Topic[max(subjects, key=subjects.__getitem__).upper()]
    return Judgement(odds["matter"]["fact"], topic if sum(subjects.values()) >= least else None)


def _overheard(odds: "Odds | None") -> Judgement:
    is_fact = odds and odds["matter"]["fact"] >= LIKELY
    judgement = _judgement(odds, _DELICATE_UNASKED if is_fact else _DELICATE)
    if (topic := judgement.topic) in _NEAR_PLAIN_FACTS:
        return _judgement(odds)
    if odds and topic and odds["subject"][topic.name.lower()] < _LINGERING.get(topic, 0):
        return replace(judgement, topic=Topic.TROUBLE)
    return judgement


def _is_plain_fact(judgement: Judgement) -> bool:
    return (judgement.public or 0) >= _SURELY_PUBLIC and not judgement.topic


def _command(
    address: Address, odds: "Odds | None", talk: Talk, *, is_called: bool
) -> VoiceCommand | None:
    if talk.new[0].audience is Audience.TYPED and address.words == talk.new[0].text:
        return VoiceCommand.ASK
    exact = command_in(address.words)
    if exact is VoiceCommand.ATTENTION:
        is_flat = address.mark == "." and not is_called
        return (VoiceCommand.NAME if is_flat else exact) if address.is_exact else None
    if not address.is_exact:
        is_fact = address.is_call and _is_plain_fact(_judgement(odds))
        is_plain = exact in _FOR_A_NEAR_NAME and (exact is VoiceCommand.VERIFY or address.is_call)
        return exact if is_plain else VoiceCommand.ASK if is_fact and not exact else None
    if odds is None:
        return (exact or VoiceCommand.ASK) if address.is_call else None
    wishes = dict(odds["wish"])
    unaddressed = wishes.pop("none")
    is_question = address.words.endswith("?") and address.opens
    is_put = is_called or (address.is_call and (exact or is_question))
    if not is_put and 1 - unaddressed < (_CALLED if address.is_call else _MENTIONED):
        return None
    return exact or _likeliest(wishes)


def _likeliest(wishes: dict[str, float]) -> VoiceCommand:
    """Given that Carl is spoken to. Doubt between two orders is no reason to obey neither."""
    wishes = {wish: share / sum(wishes.values()) for wish, share in wishes.items()}
    if sum(wishes[each] for each in _ORDERS) > _WISHED:
        return VoiceCommand[max(_ORDERS, key=wishes.__getitem__).upper()]
    wish = max(wishes, key=wishes.__getitem__)
    is_plain = wish not in (*_ORDERS, "other") and wishes[wish] > _WISHED
    return VoiceCommand[wish.upper()] if is_plain else VoiceCommand.ASK
