"""Carl's own few words to someone who has spoken to it."""

CHECKING = "Checking…"
UNKNOWN = "I don't know that one."
TOO_SLOW = "I ran out of time on that one."
RIGHT = "That's right."
YES = "Yes?"
NO_BANNER = "There is nothing to show again."
NO_CLAIM = "I heard nothing to check."
PAUSED = "I have stopped listening."
NO_CALLS = "I can't call for help. Call {number} now."
NOT_FOLLOWED = (
    "I didn't follow that. Tap to pause, or twice to erase. In an emergency, call {number}."
)
ANY_NUMBER = "your emergency number"
WELCOME = "You're welcome."
HELLO = "I'm listening. Ask me a matter of fact, or “is that true?”"

_TRANSLATED = (CHECKING, UNKNOWN, RIGHT, YES)
_TRANSLATIONS = {
    "de": ("Ich prüfe…", "Das weiß ich nicht.", "Das stimmt.", "Ja?"),
    "es": ("Comprobando…", "Esa no la sé.", "Así es.", "¿Sí?"),
    "fr": ("Je vérifie…", "Ça, je ne le sais pas.", "C'est exact.", "Oui ?"),
    "it": ("Sto controllando…", "Questa non la so.", "È vero.", "Sì?"),
    "nl": ("Even kijken…", "Dat weet ik niet.", "Dat klopt.", "Ja?"),
    "pt": ("A verificar…", "Essa eu não sei.", "É verdade.", "Sim?"),
}


def translated(phrase: str, language: str | None) -> str:
    if language in _TRANSLATIONS and phrase in _TRANSLATED:
        return _TRANSLATIONS[language][_TRANSLATED.index(phrase)]
    return phrase
