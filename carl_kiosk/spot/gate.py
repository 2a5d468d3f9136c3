"""The gate: every utterance is judged, with the turns before it, before anything else sees it.

It runs on the device whatever the engines are, so tact and obedience never depend on a service.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from carl_kiosk.core.facts import Call, Talk
from carl_kiosk.core.judgement import POSSIBLE, Judgement, Request, Topic, VoiceCommand
from carl_kiosk.core.languages import ENGLISH
from carl_kiosk.core.talk import Audience, Utterance
from carl_kiosk.english.words import WORD
from carl_kiosk.spot import Rewriter
from carl_kiosk.spot.address import TRAINED_NAME, Address, address_in, as_trained
from carl_kiosk.spot.errands import ERRANDS, errand_in
from carl_kiosk.spot.matter import Matters, is_follow_up, stands_alone
from carl_kiosk.spot.voice_commands import command_in

if TYPE_CHECKING:
    from carl_kiosk.models.gate import GateModel, Odds

#: How likely the delicate subjects must be together; and for a fact that nobody asked Carl about.
_DELICATE, _DELICATE_UNASKED = 0.45, 0.3
#: Many a plain fact has a slight air of these, so they get no benefit of the doubt.
_NEAR_PLAIN_FACTS = (Topic.FAITH, Topic.ALLERGY, Topic.LEARNING)
#: These silence Carl for minutes, so when overheard each must be this likely by itself.
_LINGERING = {Topic.SELF_HARM: 0.7, Topic.DOSE: 0.45}
#: How likely a wish must be to be granted, and an order to be mentioned as perhaps missed.
_WISHED, _PERHAPS_ORDERED = 0.5, 0.1
#: With no comma by the name, how likely one wish must be, or else all of them together.
_ONE_WISH, _ANY_WISH = 0.6, 0.95
#: Figures and signs, with no word to go by. It is a claim if it gives its result.
_SUM = re.compile(r"(?:[\W\d]|\b[^\W\d]{1,2}\b)+")
_RESULT = re.compile(r"(?:=|\bis\b)\W*\d")
_ORDERS = ("forget", "pause", "emergency")
#: A name that is only like Carl's may be a person's, and is not obeyed on the model's word.
_FOR_A_NEAR_NAME = (VoiceCommand.VERIFY, VoiceCommand.SETTLE, VoiceCommand.AGAIN)
_POINTING = (VoiceCommand.VERIFY, VoiceCommand.ANSWER, VoiceCommand.SETTLE)
_DECLINED = ("unable", "other", "tender")
#: Nobody is turned away, or told more, who is this likely to have given an order or cried for help.
_PERHAPS_IN_NEED = 0.2
#: The rows have far fewer orders to forget than requests like them, and it costs more to miss one.
_FORGET_WEIGHT = 3
#: A search of the documents has a threshold of its own, so a slight air of an inquiry is enough.
_SURELY_PUBLIC, _INQUIRY = 0.9, 0.1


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
            text = text if TRAINED_NAME in WORD.findall(text) else f"{TRAINED_NAME}, {text}"
        elif talk.call is Call.DOUBTFUL and not address:
            address = Address(utterance.text, is_exact=False, is_call=True, mark=",")
        text = text if not address or address.is_exact else address.words
        odds = self._odds(talk, text)
        if odds and address and not is_follow_up(address.words):
            afresh = _without_requests(talk)
            own = self._odds(afresh, text) if afresh != talk else None
            odds = odds | {"wish": (own or odds)["wish"]}
        command = address and _command(address, odds, talk, is_called=is_called)
        if not (address and command):
            return _overheard(odds)
        return self._request(command, address, talk, odds, text)

    def by_rules(self) -> "Gate":
        """The stand-in for an utterance that trips a model."""
        return Gate(self._name, None, lambda: None)

    def _odds(self, talk: Talk, text: str) -> "Odds | None":
        if self._model is None or talk.new[0].language not in (None, ENGLISH):
            return None
        return self._model.odds(self._earlier(talk), text)

    def _earlier(self, talk: Talk) -> list[str]:
        return [as_trained(each.text, self._name) for each in talk.earlier]

    def _request(
        self, command: VoiceCommand, address: Address, talk: Talk, odds: "Odds | None", text: str
    ) -> Judgement:
        judgement = _judgement(odds)
        matters = Matters(self._rewriter if odds else lambda: None, self._is_question(talk))
        if command in _POINTING:
            return self._pointing(command, address, talk, judgement, matters)
        if command is VoiceCommand.TENDER:
            matter = replace(matters, rewriter=lambda: None).asked(address, talk)
            # A statement that is typed is there to be checked, however sad.
            if not matter.is_claim or talk.new[0].audience is Audience.TABLE:
                return Judgement(0.0, judgement.topic or Topic.TROUBLE, Request(command, matter))
            command = VoiceCommand.ASK
        if command not in (VoiceCommand.ASK, VoiceCommand.OTHER):
            return replace(judgement, request=Request(command))
        if judgement.topic and stands_alone(address.words):
            # A delicate subject just before must not cost a plain question its answer.
            alone = self._odds(replace(talk, earlier=()), f"{TRAINED_NAME}, {address.words}")
            judgement = _judgement(alone)
        request = Request(command, matters.asked(address, talk))
        if odds and self._model:
            request = replace(request, may_be_order=_may_be_order(odds["wish"]))
            # The requests before give a term only if nothing else does: "Is he still alive?"
            afresh = _without_requests(talk)
            contexts = map(self._earlier, [talk] if afresh == talk else [afresh, talk])
            errands = (errand_in(self._model, odds["wish"], each, text) for each in contexts)
            if errand := next(filter(None, errands), None):
                request = replace(request, command=errand.command, term=errand.term)
        return replace(judgement, request=request)

    def _pointing(
        self,
        command: VoiceCommand,
        address: Address,
        talk: Talk,
        judgement: Judgement,
        matters: Matters,
    ) -> Judgement:
        """A request about what somebody else has just said."""
        if address.preamble:
            talk = replace(talk, earlier=(*talk.earlier, self._preamble(address, talk)))
        if not (found := matters.pointed_to(command, address, talk)):
            return replace(judgement, request=Request(command))
        matter, source = found
        if not (address.is_exact or _is_plain_fact(source.judgement)):
            return judgement
        rival = matters.rival(source, talk) if command is VoiceCommand.SETTLE else None
        topic = judgement.topic or source.judgement.topic
        return Judgement(judgement.public, topic, Request(command, matter, rival=rival))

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


def _without_requests(talk: Talk) -> Talk:
    """After "Spell rhythm", the model would take the next request for a spelling too."""
    return replace(talk, earlier=tuple(x for x in talk.earlier if not x.judgement.request))


def _judgement(odds: "Odds | None", least: float = _DELICATE) -> Judgement:
    if odds is None:
        return Judgement()
    subjects = {name: share for name, share in odds["subject"].items() if name != "none"}
    topic = Topic[max(subjects, key=subjects.__getitem__).upper()]
    is_delicate, is_inquiry = sum(subjects.values()) >= least, odds["aim"]["inquiry"] >= _INQUIRY
    return Judgement(odds["matter"]["fact"], topic if is_delicate else None, None, is_inquiry)


def _overheard(odds: "Odds | None") -> Judgement:
    is_fact = odds and odds["matter"]["fact"] >= POSSIBLE
    # Where a life may be at stake, a quarter of the odds is enough.
    least = _DELICATE_UNASKED - 3 * odds["subject"]["self_harm"] if odds and is_fact else _DELICATE
    judgement = _judgement(odds, least)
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
        is_plain = exact in _FOR_A_NEAR_NAME and (exact in _POINTING or address.is_call)
        return exact if is_plain else VoiceCommand.ASK if is_fact and not exact else None
    if odds is None:
        return (exact or VoiceCommand.ASK) if address.is_call else None
    is_question = address.words.endswith("?") and address.opens
    is_put = is_called or (address.is_call and (exact or is_question))
    if not (is_put or _is_addressed(odds["wish"], is_call=address.is_call)):
        return None
    command = exact or _likeliest(odds["wish"])
    # Whoever asks for a thing that would harm them is owed more than a set reply.
    is_order = exact or command.name.lower() in _ORDERS
    is_grave = not is_order and _judgement(odds).topic is Topic.SELF_HARM
    return VoiceCommand.ASK if is_grave else command


def _is_addressed(wishes: dict[str, float], *, is_call: bool) -> bool:
    """Odds that are spread thinly over many wishes are a sign of none."""
    others = (share for wish, share in wishes.items() if wish != "none")
    ordered = sum(wishes[each] for each in _ORDERS)
    best = max(*others, ordered)
    if is_call:
        # It costs more to miss an order than to answer what was said about a namesake.
        return max(best / 2, 2 * ordered) > wishes["none"]
    return best >= _ONE_WISH or 1 - wishes["none"] >= _ANY_WISH


def _likeliest(odds: dict[str, float]) -> VoiceCommand:
    """Given that Carl is spoken to. Doubt between two orders is no reason to obey neither."""
    wishes = odds | {"none": 0, "forget": _FORGET_WEIGHT * odds["forget"]}
    least = _WISHED * sum(wishes.values())
    if sum(wishes[each] for each in _ORDERS) > least:
        return VoiceCommand[max(_ORDERS, key=wishes.__getitem__).upper()]
    wish = max(wishes.keys() - set(_ORDERS), key=wishes.__getitem__)
    # Doubt between "Is that true?" and "Who's right?" is no reason to take it for a question.
    is_no_question = sum(wishes[each] for each in ("ask", *ERRANDS, *_DECLINED)) < least
    is_plain = wishes[wish] > least if wish in _DECLINED else is_no_question
    is_served = is_plain and wish not in ERRANDS and not _may_be_order(odds, _PERHAPS_IN_NEED)
    return VoiceCommand[wish.upper()] if is_served else VoiceCommand.ASK


def _may_be_order(wishes: dict[str, float], least: float = _PERHAPS_ORDERED) -> bool:
    return sum(wishes[each] for each in _ORDERS) > least
