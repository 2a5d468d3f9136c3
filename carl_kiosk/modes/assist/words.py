"""The words that say what a text is about."""

import re

from carl_kiosk.english.questions import ARTICLES, BE, DO, PREPOSITIONS, word_set

_EMPTY = word_set("""
    i me my we us our you your he him his she her it its they them their this that these those
    there here am be been being have has had having will would shall should could may might must
    can cannot not no yes yeah oh ah er erm um uh mm eh okay ok well so then now just and but or if
    who whom whose what which when where why how many much any some all one ones else other more
    get got getting go going gone gonna wanna want like know think say said mean see come doing done
    thing things something anything anyone anybody somebody someone please really right alright
    up down out off over again too very don didn doesn isn aren wasn haven won ll re ve
""").union(ARTICLES, BE, DO, PREPOSITIONS)


def telling_words(text: str) -> set[str]:
    """Each is cut short so that most endings do not count."""
    words = re.findall(r"[^\W_]+", text.casefold())
    telling = (word for word in words if word not in _EMPTY and (word[1:] or word.isdigit()))
    return {word.removesuffix("s")[:6] for word in telling}
