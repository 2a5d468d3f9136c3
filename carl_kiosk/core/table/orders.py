"""Orders to forget or to stop, and cries for help: obeyed whatever words stand around them.

To miss one is worse than to imagine one, so they are looked for before any other request.
"""

import re
import unicodedata
from collections.abc import Iterator
from enum import Flag, auto
from itertools import islice

from carl_kiosk.core.table import order_words as w
from carl_kiosk.core.table.address import MOST_MENTIONS, is_spoken_to
from carl_kiosk.core.table.names import Mention, mentions

#: More than anyone says in a breath. It bounds the search.
_MOST_CHARACTERS = 2000
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_CLAUSE_END = re.compile(r"[.!?,;:…—–]+|\s-+\s")
_FILLER = re.compile(r"\W+(?:um+|uh+|erm?|(?<=, )(?:like|you know|sort of|kind of|maybe)(?=,))\b,?")
#: With no name at all. Nobody says this to a person, and a recogniser often loses a first word.
_BARE_ORDER = re.compile(r"(?:please )?stop (?:listening|recording)(?: please| now)?")
#: "I don't want Carl to hear this", "Can Carl forget that?", "Carl needs to stop listening".
_WISH_BEFORE = re.compile(r"(?i)\b(?:want|like|make|tell|get|ask|have|let|can|could|stop)$")
_LETS = re.compile(r"(?i)\b(?:did|does|will|would|saw|heard|made|let|to)$")
_WISH_AFTER = re.compile(r"(?i)(?:should|must|needs? to|has to)")


class Order(Flag):
    FORGET = auto()
    #: With FORGET: the whole sitting, and not just its last minutes.
    EVERYTHING = auto()
    PAUSE = auto()
    SUMMON_HELP = auto()


_FORGET, _PAUSE = (w.FORGET, w.FORGET_ALONE), (w.PAUSE, w.PAUSE_ALONE)
_HINTS = (
    (w.PERSONAL, w.HINT_TO_FORGET, Order.FORGET),
    (w.PERSONAL, w.HINT_TO_PAUSE, Order.PAUSE),
    (w.SOMEBODY, w.HINT_OF_A_CRY, Order.SUMMON_HELP),
)


def order_in(text: str, name: str, *, is_for_carl: bool) -> Order:
    """`is_for_carl` says that the words need no name: they were typed, or follow a call."""
    text = text[-_MOST_CHARACTERS:]
    order = (_order(text, text, is_sure=True) or _hinted(text)) if is_for_carl else Order(0)
    for mention in islice(mentions(text, name), MOST_MENTIONS):
        order |= _order_around(mention) | _order_about(mention)
    if _BARE_ORDER.fullmatch(" ".join(_clauses(text))):
        order |= Order.PAUSE
    # Carl must not be deaf to what follows a cry, and an order may have been part of it.
    return Order.SUMMON_HELP if Order.SUMMON_HELP in order else order


def is_personal_remark(words: str) -> bool:
    """Whether words put to Carl might be an order or a cry in a form that no list has."""
    remark = " ".join(_clauses(words))
    is_personal = w.PERSONAL.search(remark) or w.SOMEBODY.search(remark)
    return bool(is_personal) and not (_enquires(words) or w.HEARSAY.search(remark))


def _order_around(mention: Mention) -> Order:
    *earlier, lead = _SENTENCE_END.split(f"{mention.before} ")
    if is_spoken_to(mention):
        # "Stop it, Leo. Carl, what's a quark?" is no order, but "Forget that. Carl!" is.
        words = f"{lead}, {mention.after}" if lead or mention.after else "".join(earlier[-1:])
        order = _order(words, f"{mention.before}, {mention.after}", is_sure=mention.is_exact)
        is_set_off = bool(mention.mark) or not (lead.strip() and mention.after)
        return order or (_hinted(words) if mention.is_exact and is_set_off else order)
    # With no commas to go by, "about my salary carl erase it" is an order all the same.
    after = " ".join(_clauses(mention.after))
    starts_order = w.FORGET.match(after) or w.PAUSE.match(after)
    is_told = mention.is_exact and starts_order and not _LETS.search(mention.before)
    return _order(after, "", is_sure=True) if is_told else Order(0)


def _order_about(mention: Mention) -> Order:
    is_wish = _WISH_BEFORE.search(mention.before) or _WISH_AFTER.match(mention.after)
    if not (mention.is_exact and is_wish):
        return Order(0)
    lead = _SENTENCE_END.split(mention.before)[-1]
    you = "" if lead.lower().endswith("stop") else "you"
    return _order(f"{lead} {you} {mention.after}", "", is_sure=False)


def _order(words: str, whole: str, *, is_sure: bool) -> Order:
    """Unless it is sure that Carl is the one spoken to, only the plainest forms count."""
    cries = [w.PLAIN_CRY, w.CRY] if is_sure else [w.PLAIN_CRY]
    if any(cry.search(each) for each in _statements(whole) for cry in cries):
        return Order.SUMMON_HELP
    # Beside a question, "forget it" and "hang on, stop" are about the question.
    is_sure &= not _enquires(words)
    order = Order(0)
    for clause in _statements(words):
        if _is_ordered(clause, w.PLAINLY_FORGET) or (is_sure and _says(clause, *_FORGET)):
            order |= Order.FORGET | (Order.EVERYTHING if w.EVERYTHING.search(clause) else Order(0))
        if _is_ordered(clause, w.PLAINLY_PAUSE) or (is_sure and _says(clause, *_PAUSE)):
            order |= Order.PAUSE
    return order


def _hinted(words: str) -> Order:
    remark = " ".join(_clauses(words))
    for about, hint, order in () if _enquires(words) or w.HEARSAY.search(remark) else _HINTS:
        if about.search(remark) and hint.search(remark):
            return order
    return Order(0)


def _says(clause: str, anywhere: re.Pattern[str], at_head: re.Pattern[str]) -> bool:
    return _is_ordered(clause, anywhere) or any(map(w.LEAD_UP.search, _leads(clause, at_head)))


def _is_ordered(clause: str, forms: re.Pattern[str]) -> bool:
    return bool(_leads(clause, forms))


def _leads(clause: str, forms: re.Pattern[str]) -> list[str]:
    """For each of the forms that is used as an order, the words before it."""
    leads = (clause[: found.start()].rstrip() for found in forms.finditer(clause))
    return [lead for lead in leads if not w.NO_ORDER.search(lead)]


def _enquires(text: str) -> bool:
    return any(map(w.ENQUIRY.search, _clauses(text)))


def _statements(text: str) -> Iterator[str]:
    return (clause for clause in _clauses(text) if not w.ENQUIRY.search(clause))


def _clauses(text: str) -> list[str]:
    letters = re.sub(r"\bwe['’]re\b", "we are", unicodedata.normalize("NFKD", text.casefold()))
    letters = re.sub(r"['’\u0300-\u036f]", "", letters)
    letters = _FILLER.sub(" ", letters)
    clauses = (" ".join(re.findall(r"\w{1,40}", each)) for each in _CLAUSE_END.split(letters))
    return list(filter(None, clauses))
