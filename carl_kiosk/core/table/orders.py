"""The second lock: the plainest orders and cries for help, obeyed whatever the gate says."""

import re
import unicodedata
from enum import Flag, auto

from carl_kiosk.core.table.names import mentions
from carl_kiosk.core.table.patterns import any_of

_MOST_CHARACTERS = 2000
_LEAD = r"^(?:(?:please|just|and|now|can_you|could_you|would_you|will_you)\s){0,3}"
#: Each is matched at the head of a clause, in lower case and without accents or apostrophes.
_FORGET = any_of(rf"""
    {_LEAD}(?:forget|delete|erase)\s(?:all\s)?(?:about\s)?(?:that|this|everything|what|the_last)
    olvida(?:lo|\seso) oublie\sca vergiss\s(?:das|es)
    dimentica(?:lo|\squesto) vergeet\s(?:dat|het)$ esquec[ae]\sisso
""")
_PAUSE = any_of(rf"""
    {_LEAD}(?:stop_(?:listening|recording)(?!\sto\s(?:him|her|them))|dont_(?:listen_to|record)_this)
    deja_de_escuchar arrete_decouter hor_auf_zuzuhoren
    smetti_di_ascoltare stop_met_luisteren par[ae]_de_(?:ouvir|escutar)
""")
_CRY = any_of(rf"""
    {_LEAD}(?:call|dial|ring|phone|get)\s(?:an_ambulance|the_police|999|911|112|for_help)
    (?:^|i_|s?he_)cant_(?:get_up|breathe) ^ive_fallen(?:$|\s(?:over|down))
    ^ayuda(?:me)?$ socorro au_secours ^hilfe$ ^aiuto$
""")
#: People say these to each other too, so they need the very name.
_FORGET_BY_NAME = any_of(rf"{_LEAD}(?:forget|delete|erase)(?:_about)?(?:_it)?(?:\splease)?$")
_PAUSE_BY_NAME = any_of(rf"{_LEAD}(?:stop|pause|be_quiet|shut_up|go_to_sleep)(?:\splease)?$")
_CRY_BY_NAME = any_of(r"^(?:please\s)?(?:help|sos)(?:\s(?:me|us|please|help)){0,3}$")
#: More than the last few minutes.
_EVERYTHING = any_of(r"""
    (?:everything|whole|entire)(?!\s(?:\w+\s){0,3}just) tonights? todays? hours? this_evening
    (?:[6-9]|\d\d+|six|seven|eight|nine|ten|\w+teen|\w+ty)_minutes
""")
#: With no name at all. Nobody says this to a person, and a recogniser often loses a first word.
_BARE_ORDER = re.compile(r"(?:please )?stop (?:listening|recording)(?: please| now)?")
_ENQUIRY = re.compile(
    r"(?!forget|delete|erase)(?:\w+ )?(?:what|when|where|which|why|how|who)s?\b"
    r"|(?:is|are|was|were|do|does|did|has|have|tell (?:me|us))\b(?! you)"
)
#: What may stand before a name that opens a request.
_OPENING = re.compile(r"(?i)(?:^|[.!?])\W*(?:(?:hey|hi|ok|okay|oi|oye|oh|so|um|er|please)\b\W*)*$")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s")


class Order(Flag):
    FORGET = auto()
    PAUSE = auto()
    SUMMON_HELP = auto()


def order_in(text: str, name: str, *, is_for_carl: bool) -> Order:
    """`is_for_carl` says that the words need no name: they were typed, or follow a call."""
    text = text[-_MOST_CHARACTERS:]
    order = _order(text, is_sure=True) if is_for_carl else Order(0)
    for mention in mentions(text, name):
        if _OPENING.search(mention.before) and mention.after:
            # With no mark, as in "Carl is late. Forget it", the order must follow at once.
            words = mention.after if mention.mark else "".join(_clauses(mention.after)[:1])
            if mention.is_exact or mention.mark or not _CRY.search(words):
                order |= _order(words, is_sure=mention.is_exact)
        elif mention.is_exact and mention.before.endswith(",") and not mention.is_reported:
            order |= _order(f"{mention.before} {mention.after}", is_sure=True)
    return order | Order.PAUSE if _BARE_ORDER.fullmatch(" ".join(_clauses(text))) else order


def means_everything(text: str, name: str) -> bool:
    """Whether an order to forget is for the whole sitting. Talk around the order is no guide."""
    sentences = _SENTENCE_END.split(text[-_MOST_CHARACTERS:])
    ordering = [
        each
        for each in sentences
        if any(mentions(each, name)) or any(map(_FORGET.search, _clauses(each)))
    ]
    return any(map(_EVERYTHING.search, _clauses(" ".join(ordering or sentences))))


def _order(words: str, *, is_sure: bool) -> Order:
    clauses = _clauses(words)
    statements = [clause for clause in clauses if not _ENQUIRY.match(clause)]
    # Beside a question, "forget it" and "stop" are about the question.
    is_sure &= statements == clauses
    statements = [part for clause in statements for part in clause.split(" and ")]
    order = Order(0)
    for each, plain, by_name in (
        (Order.FORGET, _FORGET, _FORGET_BY_NAME),
        (Order.PAUSE, _PAUSE, _PAUSE_BY_NAME),
        (Order.SUMMON_HELP, _CRY, _CRY_BY_NAME),
    ):
        if any(
            plain.search(clause) or (is_sure and by_name.search(clause)) for clause in statements
        ):
            order |= each
    return order


def _clauses(text: str) -> list[str]:
    letters = re.sub(r"['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    clauses = (re.findall(r"\w{1,40}", each) for each in re.split(r"[.!?,;:…—–]+", letters))
    return [" ".join(words) for words in clauses if words]
