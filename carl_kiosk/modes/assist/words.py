"""The words that say what a text is about."""

from carl_kiosk.english.keywords import keywords

#: Talk is full of these, and documents are not about them.
_IDLE = """
    having ah er erm um uh mm eh well now ones else get got getting go going gone gonna wanna want
    like know think say said mean see come doing done thing things something anything anyone anybody
    somebody someone please really right alright again haven won
"""


def telling_words(text: str) -> set[str]:
    """Each is cut short so that most endings do not count."""
    words = set(keywords(text)).difference(_IDLE.split())
    return {word.removesuffix("s")[:6] for word in words if word[1:] or word.isdigit()}
